#include "model/binding.h"

#include "base/limits.h"
#include "base/number.h"
#include "model/constant.h"

#include <math.h>
#include <stdlib.h>

/* What is known of each name before anything is evaluated. */
typedef struct {
    const override *set;
    bool kept, needed, symbolic;
} role;

static void mark_needed(role *roles, const expr *e)
{
    if (!e)
        return;
    if (e->kind == EXPR_NAME)
        roles[e->value].needed = true;
    for (const expr *operand = e->first; operand; operand = operand->next)
        mark_needed(roles, operand);
}

static role *find_roles(const msd_model *model, const name_list *kept, bool with_init)
{
    const definition *d = model->definition;
    role *roles = NEW(role, d->symbol_count);
    for (slong i = 0; i < model->override_count; i++)
        if (model->overrides[i].order == OVERRIDE_PARAMETER)
            roles[model->overrides[i].name].set = &model->overrides[i];
    for (slong name = 0; name < d->symbol_count; name++)
        roles[name].needed = d->symbols[name].in_drive;
    for (slong i = 0; kept && i < kept->count; i++)
        roles[kept->names[i]] = (role){.kept = true, .needed = true};
    for (slong i = 0; i < d->statement_count; i++) {
        const statement *s = &d->statements[i];
        if (s->kind != STATEMENT_INIT ||
            (with_init && !model_find_override(model, s->from->value, s->order)))
            mark_needed(roles, s->value);
        expr *const *parts[] = PARTS_OF(s);
        for (int k = 1; k < STATEMENT_PARTS; k++)
            mark_needed(roles, *parts[k]);
    }
    for (slong i = d->defined.count - 1; i >= 0; i--) {
        int name = d->defined.names[i];
        const role *r = &roles[name];
        if (d->symbols[name].kind == NAME_OUTPUT || (r->needed && !r->set && !r->kept))
            mark_needed(roles, d->symbols[name].expression);
    }
    return roles;
}

static bool has_no_value(const definition *d, const role *roles, int name)
{
    return d->symbols[name].kind == NAME_PARAMETER && !d->symbols[name].expression &&
           !roles[name].set;
}

msd_status model_require_values(const msd_model *model, const name_list *exempt, bool with_init,
                                msd_error *error)
{
    enum { LONGEST_LIST = 800 };
    const definition *d = model->definition;
    role *roles = find_roles(model, exempt, with_init);
    text list = {0};
    int first = 0;
    slong count = 0, unlisted = 0;
    for (int name = 0; name < d->symbol_count; name++) {
        if (!roles[name].needed || roles[name].kept || !has_no_value(d, roles, name))
            continue;
        if (count++ == 0)
            first = name;
        if (list.length < LONGEST_LIST)
            text_printf(&list, "%s'%s'", list.length ? ", " : "", name_of(d, name));
        else
            unlisted++;
    }
    msd_status status = MSD_OK;
    if (count) {
        suggestion near = {.word = name_of(d, first)};
        for (int name = 0; name < d->symbol_count && !d->symbols[first].declared; name++)
            if (d->symbols[name].declared ||
                (d->symbols[name].kind != NAME_UNUSED && d->symbols[name].kind != NAME_PARAMETER))
                suggestion_offer(&near, name_of(d, name));
        if (unlisted)
            text_printf(&list, " and %ld more", unlisted);
        status = FAIL_AT(&d->src, d->symbols[first].offset, error,
                         "no value for %s: give %s " HINT_PARAM("with param") "%s", list.data,
                         count > 1 ? "them" : "one", suggestion_phrase(&near));
    }
    text_clear(&list);
    memory_free(roles);
    return status;
}

bool msd_model_has_values(const msd_model *model)
{
    return model_require_values(model, NULL, false, NULL) == MSD_OK;
}

bool msd_model_has_all_values(const msd_model *model)
{
    return model_require_values(model, NULL, true, NULL) == MSD_OK;
}

static msd_status compute_numbers(binding *b, const msd_model *model, const role *roles,
                                  msd_error *error)
{
    const definition *d = model->definition;
    for (slong name = 0; name < d->symbol_count; name++)
        if (roles[name].set) {
            override_value(b->values[name].number, model, roles[name].set);
            b->values[name].rounded = roles[name].set->rounded;
            b->values[name].known = true;
        }
    ring numbers;
    ring_init(&numbers, NULL, 0);
    msd_status status = MSD_OK;
    for (slong i = 0; i < d->defined.count && !status; i++) {
        int name = d->defined.names[i];
        const expr *e = d->symbols[name].expression;
        parameter_value *value = &b->values[name];
        if (d->symbols[name].kind != NAME_PARAMETER || value->known || roles[name].kept ||
            find_numberless(b->values, e))
            continue;
        evaluator ev = {&d->src, &numbers, model, b->values, .error = error};
        status = evaluate_number(value->number, &ev, e);
        value->known = true;
        value->rounded = ev.rounded;
    }
    ring_clear(&numbers);
    return status;
}

/* The first name under a sqrt in `e` that has no number, or NULL. */
static const expr *find_numberless_root(const parameter_value *values, const expr *e)
{
    const expr *found = e->kind == EXPR_CALL ? find_numberless(values, e) : NULL;
    for (const expr *operand = e->first; operand && !found; operand = operand->next)
        found = find_numberless_root(values, operand);
    return found;
}

/* Follows definitions from a name with no number down to a kept one; -1 if none is the cause. */
static int kept_cause(const definition *d, const binding *b, const role *roles, const expr *name)
{
    while (name && !roles[name->value].kept) {
        const expr *e = d->symbols[name->value].expression;
        name = e ? find_numberless(b->values, e) : NULL;
    }
    return name ? name->value : -1;
}

static msd_status choose_symbols(role *roles, const definition *d, const binding *b,
                                 const binding_request *request, msd_error *error)
{
    const binding_mode mode = request->mode;
    for (int name = 0; name < d->symbol_count && mode != BIND_NUMBERS; name++) {
        role *r = &roles[name];
        const expr *e = d->symbols[name].expression;
        if (d->symbols[name].kind != NAME_PARAMETER || !r->needed || r->set)
            continue;
        if (d->symbols[name].shapes_model) {
            if (r->kept)
                return definition_fail_shape(d, name, error);
        } else if (r->kept || !e) {
            r->symbolic = true;
        } else if (mode == BIND_SYMBOLS) {
            r->symbolic =
                !expr_find(e, EXPR_NAME) || expr_find(e, EXPR_CALL) || expr_find(e, EXPR_PI);
        } else if (!request->derives_atoms) {
            const expr *blocked = find_numberless_root(b->values, e);
            int cause = kept_cause(d, b, roles, blocked);
            if (cause >= 0)
                return FAIL_AT(&d->src, blocked->offset, error,
                               "'%s' cannot be kept as a symbol, because '%s' needs it under sqrt; "
                               "give '%s' " HINT_SET("a value") ", or keep it too",
                               name_of(d, cause), name_of(d, name), name_of(d, name));
            r->symbolic = blocked != NULL;
        }
    }
    return MSD_OK;
}

typedef struct {
    const char *text;
    int name;
} sortable_name;

/* Alphabetical, but k2 before k10. */
static int by_spelling(const void *left, const void *right)
{
    const char *a = ((const sortable_name *)left)->text, *b = ((const sortable_name *)right)->text;
    size_t stem = strcspn(a, "0123456789");
    if (stem == strcspn(b, "0123456789") && !strncmp(a, b, stem)) {
        size_t digits_a = strspn(a + stem, "0123456789"), digits_b = strspn(b + stem, "0123456789");
        if (digits_a != digits_b)
            return digits_a < digits_b ? -1 : 1;
    }
    return strcmp(a, b);
}

static msd_status make_ring(binding *b, const definition *d, const role *roles,
                            const binding_request *request, msd_error *error)
{
    sortable_name *sorted = NEW(sortable_name, d->symbol_count);
    slong count = 0;
    for (int name = 0; name < d->symbol_count; name++)
        if (roles[name].symbolic)
            sorted[count++] = (sortable_name){name_of(d, name), name};
    const slong named = count + request->extra_count,
                total = named + (request->with_atoms ? MOST_ATOMS : 0);
    if (total > LIMIT_SYMBOLS) {
        memory_free(sorted);
        return FAIL(error, MSD_LIMIT,
                    "%ld symbols are past the limit of %d; " HINT_KEEP("leave fewer"), total,
                    LIMIT_SYMBOLS);
    }
    qsort(sorted, (size_t)count, sizeof *sorted, by_spelling);
    AUTO_FREE const char **names = NEW(const char *, total);
    for (slong i = 0; i < total; i++)
        names[i] = i < count ? sorted[i].text : i < named ? request->extra_symbols[i - count] : "?";
    ring_init(&b->ring, names, total);
    b->atoms = request->with_atoms ? atoms_new(&b->ring) : NULL;
    for (slong i = 0; i < count; i++) {
        ratfn *formula = &b->values[sorted[i].name].formula;
        ratfn_init(formula, &b->ring);
        ratfn_set_power(formula, i + 1, 1);
    }
    memory_free(sorted);
    return MSD_OK;
}

msd_status evaluate_override(ratfn *result, evaluator *ev, const override *o)
{
    if (ev->atoms && o->spelling)
        return constant_evaluate(result, ev, o->spelling, "<set>");
    LOCAL(fmpq, value);
    override_value(value, ev->model, o);
    ratfn_set_fmpq(result, value);
    ev->rounded |= o->rounded;
    return MSD_OK;
}

static msd_status compute_formulas(binding *b, const msd_model *model, const role *roles,
                                   binding_mode mode, msd_error *error)
{
    const definition *d = model->definition;
    for (slong name = 0; name < d->symbol_count && b->atoms; name++) {
        if (!roles[name].set || !roles[name].set->spelling)
            continue;
        evaluator ev = binding_evaluator(b, model, error);
        ratfn_init(&b->values[name].formula, &b->ring);
        TRY(evaluate_override(&b->values[name].formula, &ev, roles[name].set));
    }
    for (slong i = 0; i < d->defined.count && mode != BIND_NUMBERS; i++) {
        int name = d->defined.names[i];
        parameter_value *value = &b->values[name];
        const role *r = &roles[name];
        if (d->symbols[name].kind != NAME_PARAMETER || !r->needed || r->set || r->symbolic ||
            (value->known && mode != BIND_SYMBOLS && !(value->rounded && b->atoms)))
            continue;
        evaluator ev = binding_evaluator(b, model, error);
        ratfn_init(&value->formula, &b->ring);
        TRY(evaluate_scalar(&value->formula, &ev, d->symbols[name].expression));
        value->formula_rounded = ev.rounded;
    }
    return MSD_OK;
}

msd_status binding_init(binding *b, const msd_model *model, const binding_request *request,
                        bool with_init, msd_error *error)
{
    const definition *d = model->definition;
    *b = (binding){.derives_atoms = request->derives_atoms,
                   .values = NEW(parameter_value, d->symbol_count),
                   .value_count = d->symbol_count};
    for (slong i = 0; i < b->value_count; i++)
        fmpq_init(b->values[i].number);
    if (request->mode == BIND_NUMBERS || request->mode == BIND_KEPT_STRICTLY)
        TRY(model_require_values(model, &request->kept, false, error));

    AUTO_FREE role *roles = find_roles(model, &request->kept, with_init);
    TRY(compute_numbers(b, model, roles, error));
    TRY(choose_symbols(roles, d, b, request, error));
    TRY(make_ring(b, d, roles, request, error));
    b->ring.progress = progress_share(model->progress);
    return compute_formulas(b, model, roles, request->mode, error);
}

void binding_clear(binding *b)
{
    for (slong i = 0; i < b->value_count; i++) {
        fmpq_clear(b->values[i].number);
        ratfn_clear(&b->values[i].formula);
    }
    memory_free(b->values);
    ratfn_vec_free(b->divisors.items, b->divisors.count);
    ratfn_vec_free(b->divisors.positives, b->divisors.positive_count);
    atoms_free(b->atoms);
    ring_clear(&b->ring);
}

evaluator binding_evaluator(binding *b, const msd_model *model, msd_error *error)
{
    return (evaluator){&model->definition->src, &b->ring, model, b->values, &b->divisors, error,
                       .atoms = b->atoms};
}

double msd_model_parameter_value(const msd_model *model, size_t index)
{
    const name_list *parameters = &model->definition->parameters;
    if (index >= (size_t)parameters->count)
        return NAN;
    AUTO(binding) b;
    const bool bound = !binding_init(&b, model, &(binding_request){.mode = BIND_KEPT}, false, NULL);
    const parameter_value *found = &b.values[parameters->names[index]];
    return bound && found->known ? rational_to_double(found->number) : NAN;
}
