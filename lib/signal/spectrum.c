#include "signal/spectrum.h"

#include "base/number.h"
#include "log/log.h"
#include "model/constant.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

msd_spectrum *msd_spectrum_new(const char *formula)
{
    return memory_copy(&(msd_spectrum){string_copy(formula), .high = INFINITY}, 1,
                       sizeof(msd_spectrum));
}

msd_spectrum *spectrum_copy(const msd_spectrum *spectrum)
{
    const lookup *t = &spectrum->table;
    msd_spectrum *copy = memory_copy(spectrum, 1, sizeof *copy);
    copy->formula = spectrum->formula ? string_copy(spectrum->formula) : NULL;
    copy->table = (lookup){memory_copy(t->x, (size_t)t->count, sizeof *t->x),
                           memory_copy(t->y, (size_t)t->count, sizeof *t->y), t->count};
    return copy;
}

void msd_spectrum_free(msd_spectrum *spectrum)
{
    if (!spectrum)
        return;
    memory_free(spectrum->formula);
    lookup_clear(&spectrum->table);
    memory_free(spectrum);
}

/* The line at zero frequency, which an analyser gives, has no place on log axes. */
static msd_status take_rows(lookup *t, const double *omega, const double *levels, slong count,
                            const msd_log *log, msd_error *error)
{
    AUTO_FREE slong *order = frequency_order(omega, count);
    for (slong i = 0; i < count; i++)
        if (omega[i] < 0 || levels[i] < 0)
            return FAIL_IN_LINE(log, log_line(log, i), error,
                                "a spectrum has no negative frequency or density");
    *t = (lookup){NEW(double, count), NEW(double, count), 0};
    FOR_EACH (const slong, i, order, count)
        if (omega[*i] > 0 && isnan(levels[*i])) {
            return FAIL_IN_LINE(log, log_line(log, *i), error,
                                "this frequency has no density; give it one, or remove its row");
        } else if (omega[*i] > 0) {
            t->x[t->count] = omega[*i];
            t->y[t->count++] = levels[*i];
        }
    if (t->count < 2)
        return FAIL(error, MSD_INVALID,
                    "the spectrum '%s' needs two rows or more above zero frequency", log->file);
    return MSD_OK;
}

static msd_status read_table(msd_spectrum *s, const msd_log *log, const char *chosen,
                             const msd_model *model, msd_error *error)
{
    AUTO_FREE double *omega = NULL, *levels = NULL;
    column_scale scale;
    slong frequency, column, count;
    TRY(log_frequency_column(&frequency, log, NULL, error));
    if (chosen)
        TRY(log_chosen_column(&column, log, chosen, error));
    else if ((column = log_only_column(log, frequency)) == NO_COLUMN)
        return log_fail_missing(
            log, "one density alone",
            "; a spectrum has two columns, of Hz and density, or is chosen as in @psd.csv:2",
            error);
    TRY(log_frequencies(&omega, log, frequency, model, error));
    TRY(log_column_scale(&scale, log, column,
                         &(quantity_need){"a density", .counts = COUNTS_PER_CYCLE}, model, error));
    TRY(log_levels(&levels, log, column, &scale, 10, error));
    s->density = scale.quantity;
    s->in_gravities = is_standard_gravity(sqrt(scale.factor));
    TRY(log_shared_length(&count, log, frequency, column, model, error));
    if (log->remark)
        log_warn(log, model);
    return take_rows(&s->table, omega, levels, count, log, error);
}

msd_status msd_spectrum_new_column(msd_spectrum **spectrum, const msd_log *log, const char *column,
                                   const msd_model *model, msd_error *error)
{
    msd_spectrum *s = NEW(msd_spectrum, 1);
    s->high = INFINITY;
    const msd_status status = read_table(s, log, column, model, error);
    if (status)
        msd_spectrum_free(s);
    *spectrum = status ? NULL : s;
    return status;
}

msd_status msd_spectrum_new_table(msd_spectrum **spectrum, const msd_log *log,
                                  const msd_model *model, msd_error *error)
{
    return msd_spectrum_new_column(spectrum, log, NULL, model, error);
}

msd_status msd_spectrum_set_derivative(msd_spectrum *spectrum, size_t order, msd_error *error)
{
    if (order > 2)
        return FAIL(error, MSD_INVALID,
                    "a spectrum is of an input, or of its first or second derivative");
    spectrum->derivative = (int)order;
    return MSD_OK;
}

msd_status msd_spectrum_set_weighting(msd_spectrum *spectrum, const char *name, msd_error *error)
{
    if (!weighting_find(name))
        return FAIL(
            error, MSD_INVALID,
            "the weightings are Wk, for vertical motion, and Wd, for horizontal; there is no '%s'",
            name);
    spectrum->weighting = weighting_find(name);
    return MSD_OK;
}

msd_status msd_model_find_input(size_t *input, size_t *order, const msd_model *model,
                                const char *name, msd_error *error)
{
    int primes;
    TRY(find_primed_input(input, &primes, model->definition, name, error));
    *order = (size_t)primes;
    return MSD_OK;
}

void density_warn_of_weighting(const density *d, const msd_model *model, size_t output)
{
    const definition *def = model->definition;
    const symbol *s = &def->symbols[def->outputs.names[output]];
    if (d->weighting && s->has_dimension && !dimension_equal(s->dimension, DIMENSION(0, 1, -2)))
        model_warn(model, NOWHERE,
                   "the RMS of '%s' is weighted by %s too, although it is no acceleration",
                   listed_name(def, &def->outputs, output), d->weighting->name);
}

msd_status msd_spectrum_set_band(msd_spectrum *spectrum, double low, double high, msd_error *error)
{
    if (!(low >= 0 && low < high))
        return FAIL(error, MSD_INVALID, "a band needs two frequencies, the lower first");
    spectrum->low = low;
    spectrum->high = high;
    return MSD_OK;
}

/* G n0^2 speed/f^2, where G is 16e-6 m^3 for class A and n0 is 0.1 per metre. */
static msd_status read_road(density *d, const char *rest, const msd_model *model, msd_error *error)
{
    rest += strspn(rest, " ");
    const int class = toupper((unsigned char)*rest) - 'A';
    const char *comma = *rest ? rest + 1 + strspn(rest + 1, " ") : rest, *end = strrchr(rest, ')');
    if (class < 0 || class > 7 || *comma != ',' || !end || end[1 + strspn(end + 1, " ")])
        return FAIL(error, MSD_INVALID,
                    "a road has a class from A to H and a speed, as in road(C, 72 km/h)");
    AUTO(text) typed = {0};
    double speed;
    text_add_bytes(&typed, comma + 1, (size_t)(end - comma - 1));
    const msd_status status =
        msd_model_evaluate_in(&speed, model, text_string(&typed), "m/s", error);
    TRY(status);
    d->level = ldexp(16e-6, 2 * class) * 0.01 * speed * 4 * PI * PI;
    d->power = -2;
    return MSD_OK;
}

static msd_status check_dimension(const quantity *given, const definition *d, int input,
                                  int derivative, msd_error *error)
{
    const dimension wanted =
        dimension_times(d->symbols[input].dimension, DIMENSION_TIME, -derivative);
    const symbol *s = &d->symbols[input];
    const dimension squared = dimension_times(given->dimension, DIMENSION_TIME, -1);
    bool is_square = true;
    for (int k = 0; k < RADIAN; k++)
        is_square &= squared.powers[k] % 2 == 0;
    if (!given->has_dimension)
        return MSD_OK;
    if (!is_square)
        return FAIL(error, MSD_INVALID,
                    "a spectrum is in a unit squared per Hz, such as g^2/Hz, but this is %s",
                    dimension_phrase(given->dimension).text);
    if (!s->has_dimension || dimension_equal(squared, dimension_times(wanted, wanted, 1)))
        return MSD_OK;
    dimension root = {{0}};
    for (int k = 0; k < RADIAN; k++)
        root.powers[k] = squared.powers[k] / 2;
    return FAIL(error, MSD_INVALID,
                "this is the spectrum of a signal that is %s, but '%s%.*s' is %s; give a base's "
                "acceleration as %s''=SPECTRUM",
                dimension_phrase(root).text, name_of(d, input), derivative, "''",
                dimension_phrase(wanted).text, name_of(d, input));
}

static msd_status read_formula(density *d, quantity *given, const char *formula,
                               const msd_model *model, msd_error *error)
{
    const char *start = formula + strspn(formula, " ");
    *given = (quantity){true, .dimension = DIMENSION(0, 2, 1)};
    d->in_gravities = strstr(start, "g^2") || strstr(start, "g²");
    TRY(road_arguments(start)
            ? read_road(d, road_arguments(start), model, error)
            : quantity_read(&d->level, given, model, start,
                            &(quantity_need){"a density", .counts = COUNTS_PER_CYCLE}, error));
    if (!(d->level >= 0) || isinf(d->level))
        return FAIL(error, MSD_INVALID, "a density, or a speed, must be finite and not negative");
    return MSD_OK;
}

msd_status density_init(density *d, const msd_spectrum *spectrum, const msd_model *model,
                        size_t input, msd_error *error)
{
    const lookup *t = &spectrum->table;
    quantity given = spectrum->density;
    *d = (density){.low = spectrum->low, .high = spectrum->high};
    if (spectrum->formula)
        TRY(read_formula(d, &given, spectrum->formula, model, error));
    else
        *d = (density){t, .low = fmax(d->low, t->x[0]), .high = fmin(d->high, t->x[t->count - 1])};
    d->derivative = spectrum->derivative;
    d->weighting = spectrum->weighting;
    d->in_gravities |= spectrum->in_gravities;
    if (d->low >= d->high)
        return FAIL(error, MSD_INVALID,
                    "the spectrum runs from %g to %g Hz, so it has nothing in this band",
                    t->x[0] / (2 * PI), t->x[t->count - 1] / (2 * PI));
    return check_dimension(&given, model->definition, model->definition->inputs.names[input],
                           d->derivative, error);
}

static double given_density(const density *d, double omega)
{
    if (!d->table)
        return d->power == 0 ? d->level : d->level / (omega * omega);
    const slong k = lookup_stretch(d->table, omega);
    const double *x = d->table->x + k, *y = d->table->y + k;
    return y[0] > 0 && y[1] > 0 && x[1] > x[0]
               ? y[0] * pow(y[1] / y[0], log(omega / x[0]) / log(x[1] / x[0]))
               : 0;
}

double density_at(const density *d, double omega)
{
    double value =
        given_density(d, omega) * (d->weighting ? weighting_power(d->weighting, omega) : 1);
    for (int k = 0; k < d->derivative; k++)
        value /= omega * omega;
    return value;
}
