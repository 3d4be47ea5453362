/* The cross-check and sweeps. */
#include "support.h"

#include "analysis/response/response.h"
#include "study/sweep/sweep.h"

static double check_error(msd_response *response)
{
    msd_check *check;
    OK(msd_check_new(&check, response, msd_response_span(response), &problem));
    return msd_check_max_error(KEEP(check, check));
}

START_TEST(closed_form_equals_simulation)
{
    static const char *const signals[] = {"1", "t*exp(-t)", "cos(2*t) + impulse(t)"};
    const char *extras[] = {"gravity 2; init x1 = 1",
                            "input r; damper 1 from r to x1; force -2/(s + 1)*x1 on x1", ""};
    const char *model =
        string_of("%s\n%s", extras[_i / 3 % 3], random_network((uint64_t)_i, _i % 5));
    WITHIN(check_error(response_of(system_of(string_of("output a = x1'' + x2/s; %s", model)),
                                   signals[_i % 3])),
           0, 1e-14);
}
END_TEST

/* More than 64 states take the exponential in pairs of doubles. */
START_TEST(a_large_model_passes_the_check)
{
    text t = {0};
    text_add(&t, "input f; force f on x1; output x40; spring 50 from x1 to ground\n");
    for (int i = 1; i <= 40; i++)
        text_printf(&t, "mass 1.%d at x%d; spring %d from x%d to x%d; damper 0.1 from x%d to x%d\n",
                    i, i, 100 + i, i, i % 40 + 1, i, i % 40 + 1);
    WITHIN(check_error(response_of(system_of(keep(t.data, memory_free)), "1")), 0, 1e-12);
}
END_TEST

/* The second model's fast term is over long before the first even step. */
START_TEST(a_wrong_residue_fails_the_check)
{
    msd_response *response =
        response_of(_i ? system_of("(s + 2e-3)/((s + 1e-3)*(s + 1e6))") : example("one-mass"), "1");
    partial_fractions *f = &response->parts->own;
    ck_assert(check_error(response) < 1e-14);
    partial_refine(f, 2000);
    acb_ptr residue = f->residues[f->poles.count - 1];
    acb_mul_ui(residue, residue, 1000001, 2000);
    acb_div_ui(residue, residue, 1000000, 2000);
    ck_assert(check_error(response) > 1e-8);
}
END_TEST

static const char *const MEASURED[] = {
    "verdict",    "max_real", "min_zeta",  "dc_gain",   "peak_gain",     "initial",
    "final",      "peak",     "peak_time", "rise_time", "settling_time", "overshoot",
    "undershoot", "max",      "max_time",  "min",       "min_time"};

static msd_sweep *sweep_of(const char *model, const char *from, const char *to, size_t count)
{
    msd_sweep *sweep = KEEP(sweep, msd_sweep_new(model_of(model)));
    OK(msd_sweep_vary(sweep, "K", from, to, count, MSD_LINEAR, &problem));
    for (int m = 0; m < COUNT_OF(MEASURED); m++)
        OK(msd_sweep_measure(sweep, MEASURED[m], &problem));
    return sweep;
}

enum { WIDTH = 1 + COUNT_OF(MEASURED) };

static const double *run(const msd_sweep *sweep)
{
    msd_table *table;
    OK(msd_sweep_run(&table, sweep, &problem));
    return rows_of(table);
}

/* K runs from -2 to 8 in quarters, through zeros, cancellations, repeated roots and boundaries. */
static const char *const SWEPT[] = {
    "1/(s^2 + K*s + 1)",
    "input r; var y; y = K/(s + 1)^3*(r - y)",
    "(s - K)/((s - 1)*(s + 2))",
    "(K*s + 1)/(K*s^2 + 3*s + 1)",
    "input r; mass 1 at x; damper 2 from x to ground; force (3 + K/s)*(r - x) on x; init x = 1/2",
    "input r; mass K at x; spring 2 from r to x; damper 1 from r to x; gravity 1; output e = x - r",
    "1/(s + 1/(K - 1))",
    "param w = 2*pi*sqrt(K); (s + w)/(s^2 + sqrt(K + 3)*s + w^2)",
};

static void measure_at(double *results, bool *quickly, const msd_sweep *sweep, slong quarters,
                       bool planned)
{
    measure_set g = {.scenario = &sweep->scenario};
    for (slong m = 0; m < sweep->measure_count; m++)
        OK(measure_set_add(&g, sweep->measures[m], &problem));
    OK(measure_set_prepare(&g, &problem));
    if (!planned) {
        formula_plan_free(g.groups->plan);
        g.groups->plan = NULL;
    }
    fmpq_t k;
    fmpq_init(k);
    fmpq_set_si(k, quarters, 4);
    design d = {k, .values = (long double[]){(long double)quarters / 4}};
    measure_set_try_formulas(&d, &g, (warm_start[MOST_PLANNED_OUTPUTS]){0});
    *quickly = true;
    for (slong p = 0; p < g.probe_count; p++)
        *quickly &= d.done[p];
    measure_set_finish(results, &d, &g, NULL);
    fmpq_clear(k);
    measure_set_clear(&g);
}

START_TEST(the_quick_way_equals_the_exact_way)
{
    const msd_sweep *sweep = sweep_of(SWEPT[_i], "-2", "8", 41);
    const double *rows = run(sweep);
    for (slong i = 0; i < 41; i++) {
        double want[COUNT_OF(MEASURED)];
        bool quickly;
        measure_at(want, &quickly, sweep, i - 8, false);
        for (int m = 0; m < COUNT_OF(MEASURED); m++) {
            const double got = rows[i * WIDTH + 1 + m];
            ck_assert_msg(isnan(got) == isnan(want[m]), "%s at point %ld", MEASURED[m], i);
            if (!isnan(got) && got != want[m])
                NEAR(got, want[m], 1e-10);
        }
    }
}
END_TEST

START_TEST(the_quick_way_is_taken_at_an_ordinary_point)
{
    double results[COUNT_OF(MEASURED)];
    bool quickly;
    measure_at(results, &quickly, sweep_of(SWEPT[1], "1", "2", 2), 12, true);
    ck_assert(quickly);
    measure_at(results, &quickly, sweep_of(SWEPT[1], "1", "2", 2), 32, true);
    ck_assert(!quickly);
    measure_at(results, &quickly, sweep_of(SWEPT[7], "1", "2", 2), 12, true);
    ck_assert(quickly);
}
END_TEST

START_TEST(threads_and_shards_change_no_bit)
{
    enum { COUNT = 5003, SHARDS = 7 };
    msd_sweep *sweep = sweep_of(SWEPT[1], "0.1", "9", COUNT);
    msd_sweep_set_jobs(sweep, 1);
    const unsigned char *whole = (const void *)run(sweep);
    msd_sweep_set_jobs(sweep, 3);
    for (size_t shard = 0; shard < SHARDS; shard++) {
        const size_t first = shard * COUNT / SHARDS, end = (shard + 1) * COUNT / SHARDS,
                     row = WIDTH * sizeof(double);
        OK(msd_sweep_set_shard(sweep, shard, SHARDS, &problem));
        ck_assert(!memcmp(run(sweep), whole + first * row, (end - first) * row));
    }
}
END_TEST

START_TEST(failed_points_get_one_warning)
{
    const double *rows = run(sweep_of(SWEPT[5], "-2", "1", 4));
    ck_assert(rows[0] == -2 && isnan(rows[1]) && rows[3 * WIDTH + 1] == MSD_STABLE);
    CONTAINS(text_string(&warnings), "2 of 4 points failed");
    ck_assert(strchr(warnings.data, '\n') == warnings.data + warnings.length - 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, closed_form_equals_simulation, 0, 27);
    tcase_add_test(tests, a_large_model_passes_the_check);
    tcase_add_loop_test(tests, a_wrong_residue_fails_the_check, 0, 2);
    tcase_add_loop_test(tests, the_quick_way_equals_the_exact_way, 0, COUNT_OF(SWEPT));
    tcase_add_test(tests, the_quick_way_is_taken_at_an_ordinary_point);
    tcase_add_test(tests, threads_and_shards_change_no_bit);
    tcase_add_test(tests, failed_points_get_one_warning);
}
