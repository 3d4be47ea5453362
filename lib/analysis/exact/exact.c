#include "analysis/exact/exact.h"

#include "analysis/response/response.h"
#include "base/limits.h"
#include "system/characteristic.h"

static slong symbol_count(const msd_system *system)
{
    return system_ring(system)->count - 1 - MOST_ATOMS;
}

bool exact_has_symbols(const msd_exact_form *x)
{
    return symbol_count(x->system) > 0;
}

const char *assumption_relation(const assumption *a)
{
    return a->signs == MAY_BE_ZERO       ? "="
           : a->signs == MAY_BE_POSITIVE ? ">"
           : a->signs == MAY_BE_NEGATIVE ? "<"
                                         : "!=";
}

const math *exact_delay_factor(math_pool *p, const msd_exact_form *x, slong part)
{
    return part ? math_call(p, "exp",
                            math_negate(p, math_scaled_within(p, &x->excitation.delays[part],
                                                              math_name(p, "s"))))
                : NULL;
}

const math *exact_fraction_formula(math_pool *p, const msd_exact_form *x, const fraction *f,
                                   const math *beside)
{
    fraction shown = {.power = f->power};
    ratfn_init_copy(&shown.numerator, &f->numerator);
    ratfn_init_copy(&shown.factor, &f->factor);
    atoms_reduce(&shown.numerator, x->atoms);
    atoms_reduce(&shown.factor, x->atoms);
    const math *m = ratfn_is_zero(&shown.numerator) ? NULL : fraction_formula(p, &shown, beside);
    ratfn_clear(&shown.numerator);
    ratfn_clear(&shown.factor);
    return m;
}

const math *exact_case_heading(math_pool *p, const exact_case *c)
{
    AUTO(text) words = {0};
    FOR_EACH (const assumption, a, c->assumptions, c->assumption_count)
        text_printf(&words, "%s %s", words.length ? " and" : "When",
                    math_inline(p, math_comparison(p, a->expression.num, a->expression.ring,
                                                   assumption_relation(a))));
    return math_words(p, c->title.length ? "%s (%s)" : "%s%s", text_string(&words),
                      text_string(&c->title));
}

static const char *lend(msd_exact_form *x, const math *m)
{
    return *APPEND(x->strings, x->string_count) = math_string(m, &DIALECT_MODEL);
}

static void show_case(msd_exact_form *x, exact_case *c)
{
    math_pool *p = &x->atoms->pool;
    msd_case_condition *conditions = NEW(msd_case_condition, c->assumption_count);
    msd_definition *definitions = NEW(msd_definition, c->named_count);
    for (slong k = 0; k < c->assumption_count; k++)
        conditions[k] = (msd_case_condition){lend(x, math_ratio(p, &c->assumptions[k].expression)),
                                             assumption_relation(&c->assumptions[k])};
    for (slong k = 0; k < c->named_count; k++)
        definitions[k] = (msd_definition){c->named[k]->left->text, lend(x, c->named[k]->right)};
    c->shown = (msd_case){conditions, (size_t)c->assumption_count, definitions,
                          (size_t)c->named_count, lend(x, math_or_zero(p, c->formula))};
}

static void show_part(msd_exact_form *x, slong part, const fraction_list *list)
{
    math_pool *p = &x->atoms->pool;
    FOR_EACH (const fraction, f, list->items, list->count) {
        const math *m = exact_fraction_formula(p, x, f, exact_delay_factor(p, x, part));
        slong count = x->fraction_count;
        if (m) {
            *APPEND(x->fractions, x->fraction_count) = m;
            *APPEND(x->fraction_strings, count) = lend(x, m);
        }
    }
}

/* They stay rational, where the inverse transform needs a surd to factor them further. */
static msd_status show_fractions(msd_exact_form *x, const ratfn *transforms, msd_error *error)
{
    for (slong k = 0; k < x->part_count; k++) {
        CLEARED_BY(fractions_clear) fraction_list whole = {0};
        TRY(x->splits_quartics ? fractions_init(&whole, &transforms[k], error) : MSD_OK);
        show_part(x, k, x->splits_quartics ? &whole : &x->cases->parts[k].fractions);
    }
    return MSD_OK;
}

/* Looks before eliminating, which is what takes the time. */
static msd_status check_size(const msd_system *system, msd_error *error)
{
    enum { MOST_SYMBOLS = 20 };
    const ratfn *det;
    if (symbol_count(system) > MOST_SYMBOLS)
        return FAIL(
            error, MSD_LIMIT,
            "an exact response is past the limit of %d symbols; " HINT_KEEP("leave fewer symbols"),
            MOST_SYMBOLS);
    if (system->size <= LIMIT_EXACT_DEGREE)
        TRY(system_determinant(&det, system, error));
    if (system->size > LIMIT_EXACT_DEGREE || poly_degree(det->num, det->ring) > LIMIT_EXACT_DEGREE)
        return FAIL(error, MSD_LIMIT, "an exact response is past the limit of order %d",
                    LIMIT_EXACT_DEGREE);
    return MSD_OK;
}

msd_status exact_build_system(msd_exact_form *x, const msd_system *like, msd_error *error)
{
    const system_request request = {
        {like->mode == BIND_NUMBERS ? BIND_KEPT : like->mode, like->kept, .with_atoms = true},
        DELAYS_BY_COPYING,
        .quiet = true};
    TRY(system_build(&x->system, like->model, &request, error));
    x->atoms = x->system->binding.atoms;
    x->atoms->pool.factors = true;
    return check_size(x->system, error);
}

msd_status exact_invert_all(msd_exact_form *x, const ratfn *transforms, msd_error *error)
{
    TRY(exact_find_cases(x, transforms, error));
    FOR_EACH (exact_case, c, x->cases, x->invertible ? x->case_count : 0) {
        exact_invert(x, c);
        show_case(x, c);
    }
    if (x->atoms->overflowed)
        return FAIL(error, MSD_LIMIT,
                    "an exact response is past the limit of %d irrational or named values",
                    MOST_ATOMS);
    return MSD_OK;
}

static msd_status solve(msd_exact_form *x, const msd_system *like, const msd_drive *drive,
                        msd_error *error)
{
    TRY(system_require_output(like, x->output, error));
    TRY(system_require_init(like, error));
    TRY(exact_build_system(x, like, error));
    TRY(excitation_init(&x->excitation, x->system, drive, error));
    x->part_count = x->excitation.delay_count;
    LOCAL_RATFNS(transforms, x->part_count, x->atoms->ring);
    for (slong k = 0; k < x->part_count; k++)
        TRY(part_transform(&transforms[k], x->system, &x->excitation, k, x->output, x->start,
                           error));
    TRY(exact_invert_all(x, transforms, error));
    return show_fractions(x, transforms, error);
}

const math *exact_free_name(math_pool *p, const msd_exact_form *x, const char *letter)
{
    const math *name = math_name(p, "%s", letter);
    for (int k = 0; source_find(&system_definition(x->system)->src, name->text) >= 0; k++)
        name = math_name(p, "%s_%d", letter, k);
    return name;
}

msd_status msd_exact_form_new(msd_exact_form **exact, const msd_system *system,
                              const msd_drive *drive, size_t output, msd_start start,
                              msd_error *error)
{
    msd_exact_form *x = NEW(msd_exact_form, 1);
    x->output = output;
    x->start = start;
    AUTO_RELEASE(msd_system) *suited = NULL;
    msd_status status = system_for_drive(&suited, system, drive, error);
    if (!status)
        status = solve(x, suited, drive, error);
    if (status)
        msd_exact_form_free(x);
    *exact = status ? NULL : x;
    return status;
}

msd_status msd_exact_form_new_step(msd_exact_form **exact, const msd_system *system, size_t input,
                                   size_t output, msd_start start, msd_error *error)
{
    *exact = NULL;
    TRY(system_require_input(system, input, error));
    msd_drive *step = drive_new_step(msd_system_input_name(system, input));
    msd_status status = msd_exact_form_new(exact, system, step, output, start, error);
    msd_drive_free(step);
    return status;
}

msd_exact_form *msd_response_short_form(const msd_response *response)
{
    enum { MOST_TERMS = 12, LONGEST = 220, LONGEST_NUMBER = 6 };
    msd_exact_form *x;
    if (response->term_count > MOST_TERMS || response->system->size > MOST_TERMS ||
        msd_exact_form_new(&x, response->system, response->drive, response->output, response->start,
                           NULL))
        return NULL;
    const char *formula = x->invertible ? x->cases->shown.formula : NULL;
    bool is_short = formula && strlen(formula) <= LONGEST && x->case_count == 1;
    for (; is_short && *formula; formula++)
        is_short = strspn(formula, "0123456789") <= LONGEST_NUMBER;
    if (!is_short)
        msd_exact_form_free(x);
    return is_short ? x : NULL;
}

static void case_clear(exact_case *c, slong part_count)
{
    FOR_EACH (assumption, a, c->assumptions, c->assumption_count)
        ratfn_clear(&a->expression);
    FOR_EACH (exact_part, part, c->parts, part_count) {
        ratfn_clear(&part->transform);
        fractions_clear(&part->fractions);
        FREE_ALL(part->discriminants, part->inverses);
    }
    text_clear(&c->title);
    FREE_ALL(c->assumptions, c->parts, c->definitions, c->named);
    memory_free((void *)c->shown.conditions);
    memory_free((void *)c->shown.definitions);
}

void msd_exact_form_free(msd_exact_form *exact)
{
    if (!exact)
        return;
    FOR_EACH (exact_case, c, exact->cases, exact->case_count)
        case_clear(c, exact->part_count);
    for (slong k = 0; k < exact->string_count; k++)
        memory_free(exact->strings[k]);
    excitation_clear(&exact->excitation);
    FREE_ALL(exact->cases, exact->strings, exact->fractions, exact->fraction_strings);
    msd_system_free(exact->system);
    memory_free(exact);
}

size_t msd_exact_form_fraction_count(const msd_exact_form *exact)
{
    return (size_t)exact->fraction_count;
}

const char *msd_exact_form_fraction(const msd_exact_form *exact, size_t index)
{
    return index < msd_exact_form_fraction_count(exact) ? exact->fraction_strings[index] : NULL;
}

size_t msd_exact_form_case_count(const msd_exact_form *exact)
{
    return exact->invertible ? (size_t)exact->case_count : 0;
}

const msd_case *msd_exact_form_case(const msd_exact_form *exact, size_t index)
{
    return index < msd_exact_form_case_count(exact) ? &exact->cases[index].shown : NULL;
}
