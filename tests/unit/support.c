#include "support.h"

#include <stdlib.h>

msd_error problem;
text warnings;

static struct {
    void *object;
    void (*release)(void *);
} * kept;
static slong kept_count;

void *keep(void *object, void (*release)(void *))
{
    APPEND(kept, kept_count)->object = object;
    kept[kept_count - 1].release = release;
    return object;
}

/* Oldest first, which also shows that objects can outlive what they were made from. */
static void release_kept(void)
{
    for (slong i = 0; i < kept_count; i++)
        kept[i].release(kept[i].object);
    memory_free(kept);
    kept = NULL;
    kept_count = 0;
    text_clear(&warnings);
}

void assert_within(double got, double want, double allowed, const char *what, const char *file,
                   int line)
{
    if (!(fabs(got - want) <= allowed) && got != want)
        ck_abort_msg("%s:%d: %s is %.17g, not within %g of %.17g", file, line, what, got, allowed,
                     want);
}

const char *string_of(const char *format, ...)
{
    text t = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&t, format, arguments);
    va_end(arguments);
    return keep(text_release(&t), memory_free);
}

static void collect(const msd_error *warning, void *data)
{
    text_printf(data, "%s\n", warning->message);
}

msd_model *model_of(const char *contents)
{
    msd_model *model;
    OK(msd_model_parse(&model, contents, "test", &problem));
    msd_model_on_warning(model, collect, &warnings);
    return KEEP(model, model);
}

static msd_system *numeric(const msd_model *model)
{
    msd_system *system;
    OK(msd_system_new(&system, model, &problem));
    return KEEP(system, system);
}

msd_system *system_of(const char *contents)
{
    return numeric(model_of(contents));
}

msd_system *example(const char *name)
{
    msd_model *model;
    OK(msd_model_read(&model, string_of("%s/%s.msd", EXAMPLES, name), &problem));
    return numeric(KEEP(model, model));
}

msd_transfer *transfer_of(const msd_system *system, size_t input, size_t output)
{
    msd_transfer *transfer;
    OK(msd_transfer_new(&transfer, system, input, output, &problem));
    return KEEP(transfer, transfer);
}

msd_poles *poles_of(const msd_system *system)
{
    msd_poles *poles;
    OK(msd_poles_new(&poles, system, &problem));
    return KEEP(poles, poles);
}

msd_drive *drive_of(const char *signal)
{
    msd_drive *drive = KEEP(drive, msd_drive_new());
    if (signal)
        OK(msd_drive_add_signal(drive, NULL, signal, &problem));
    return drive;
}

msd_log *log_of(const char *contents)
{
    msd_log *log;
    OK(msd_log_parse(&log, contents, "log", NULL, &problem));
    return KEEP(log, log);
}

msd_response *response_of(const msd_system *system, const char *signal)
{
    msd_response *response;
    OK(msd_response_new(&response, system, drive_of(signal), 0, MSD_FROM_INIT, &problem));
    return KEEP(response, response);
}

const char *formula_of(const char *contents)
{
    msd_system *system;
    OK(msd_system_new_symbolic(&system, model_of(contents), NULL, &problem));
    return keep(msd_transfer_formula(transfer_of(KEEP(system, system), 0, 0)), memory_free);
}

const double *rows_of(msd_table *table)
{
    const size_t width = msd_table_column_count(table), count = msd_table_row_count(table);
    double *rows = keep(NEW(double, count *width), memory_free);
    for (size_t i = 0; i < count; i++) {
        const double *row;
        if (msd_table_next(&row, table, &problem) || !row)
            ck_abort_msg("row %zu: %s", i, problem.message);
        memcpy(rows + i * width, row, width * sizeof *row);
    }
    msd_table_free(table);
    return rows;
}

void runge_kutta(double *y, int n, rate_function *rates, const void *data, double until, int steps)
{
    static const double offsets[] = {0, 0.5, 0.5, 1}, weights[] = {1, 2, 2, 1};
    const double h = until / steps;
    for (int step = 0; step < steps; step++) {
        double rate[4] = {0}, at[4] = {0}, sum[4] = {0};
        for (int stage = 0; stage < 4; stage++) {
            for (int i = 0; i < n; i++)
                at[i] = y[i] + offsets[stage] * h * rate[i];
            rates(rate, at, (step + offsets[stage]) * h, data);
            for (int i = 0; i < n; i++)
                sum[i] += weights[stage] * rate[i];
        }
        for (int i = 0; i < n; i++)
            y[i] += h * sum[i] / 6;
    }
}

int draw(uint64_t *state, int low, int high)
{
    return low + (int)(random_next(state) % (uint64_t)(high - low + 1));
}

static void add_link(text *t, uint64_t *state, const char *kind, int from, int to)
{
    text_printf(t, "%s %d/8 from x%d to ", kind, draw(state, 1, 80), from);
    text_printf(t, to ? "x%d\n" : "ground\n", to);
}

const char *random_network(uint64_t seed, bool damped)
{
    text t = {0};
    const int n = draw(&seed, 2, 7);
    for (int i = 1; i <= n; i++) {
        if (i == 1 || draw(&seed, 0, 3))
            text_printf(&t, "mass %d/4 at x%d\n", draw(&seed, 1, 20), i);
        else
            text_printf(&t, "node x%d\n", i);
        add_link(&t, &seed, "spring", i, draw(&seed, 0, i - 1));
        if (damped && (i == 1 || draw(&seed, 0, 2)))
            add_link(&t, &seed, "damper", i, draw(&seed, 0, i - 1));
        if (!draw(&seed, 0, 4))
            add_link(&t, &seed, "inerter", i, draw(&seed, 0, i - 1));
    }
    text_printf(&t,
                "spring 3 from x1/2 to x%d\ninput fa, fb\nforce fa on x1; force fb on x%d\noutput "
                "x1, x%d\n",
                n, n, n);
    return keep(text_release(&t), memory_free);
}

const char *random_stable_ratio(uint64_t seed)
{
    text t = {0};
    text_printf(&t, "%d", draw(&seed, 0, 1) ? 3 : -2);
    for (int factors = draw(&seed, 1, 3); factors > 0; factors--) {
        text_printf(&t, "/(s^2 + %d/10*s", draw(&seed, 2, 60));
        text_printf(&t, " + %d/2)", draw(&seed, 1, 60));
        if (draw(&seed, 0, 1))
            text_printf(&t, "*(s + %d/4 + 1/8)", draw(&seed, -20, 20));
        if (!draw(&seed, 0, 2))
            text_printf(&t, "/(s + %d/3)", draw(&seed, 1, 12));
    }
    return keep(text_release(&t), memory_free);
}

int main(void)
{
    Suite *suite = suite_create("msd");
    TCase *tests = tcase_create("unit");
    tcase_set_timeout(tests, 120);
    tcase_add_checked_fixture(tests, NULL, release_kept);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
