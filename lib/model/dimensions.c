/* Follows units from the parameters to the elements, and from those to the signals. Every value
 * times its position, or the square of that, is an energy; that tells translation from rotation. */
#include "model/dimensions.h"

#include <string.h>

/* A plain value that is set keeps the unit of the one that it replaces. */
static msd_status infer_parameter(inference *in, const settings *set, int name)
{
    const symbol *s = &in->d->symbols[name];
    const override *o = settings_find(set, name_of(in->d, name));
    o = o && o->has_dimension ? o : NULL;
    measure_of m = in->names[name];
    if (s->expression)
        TRY(infer(&m, in, s->expression));
    if (o && m.how == STATED && !dimension_equal(m.of, o->dimension))
        return FAIL_AT(in->src, s->offset, in->error, "'%s' must be %s, but the value set is %s",
                       name_of(in->d, name), dimension_phrase(m.of).text,
                       dimension_phrase(o->dimension).text);
    if (o || m.how == STATED)
        in->names[name] = stated(o ? o->dimension : m.of);
    else if (in->numbers_are_pure)
        in->names[name] = m;
    return MSD_OK;
}

static dimension value_for(dimension position, int power, int order)
{
    return dimension_times(dimension_times(DIMENSION_ENERGY, position, -power), DIMENSION_TIME,
                           order);
}

/* A value that acts on a position whose dimension is open decides it. */
static msd_status choose_motion(inference *in, const expr *e, const char *what, measure_of position,
                                int power, int order)
{
    const dimension along = value_for(DIMENSION_LENGTH, power, order);
    const dimension about = value_for(DIMENSION_ANGLE, power > 1 && order < 2, order);
    measure_of m;
    TRY(infer(&m, in, e));
    if (m.how != STATED || m.base != NO_BASE)
        return MSD_OK;
    inference_note_checked(in, e);
    const bool turns = dimension_equal(m.of, about);
    if (!turns && !dimension_equal(m.of, along)) {
        AUTO(text) other = {0};
        text_printf(&other, ", or %s for rotation", dimension_name(about).text);
        return inference_refuse(in, e, what, along, other.data, m.of);
    }
    if (position.how != FITS_ANYTHING)
        inference_unify(in, position, stated(turns ? DIMENSION_ANGLE : DIMENSION_LENGTH));
    return MSD_OK;
}

static msd_status check_action(inference *in, const statement *s, const expr *value, int power,
                               int order)
{
    measure_of position;
    TRY(infer_stretch(&position, in, s->from, s->to));
    const bool known = position.how != FITS_ANYTHING && position.base == NO_BASE;
    const bool turns = known && dimension_is_pure(position.of);
    const dimension wanted = turns ? value_for(DIMENSION_ANGLE, power > 1 && order < 2, order)
                                   : value_for(position.of, power, order);
    AUTO(text) what = {0};
    text_printf(&what, "%sthis %s", turns ? "on an angle, " : "",
                s->element ? s->element->keyword : "force");
    const msd_status status = known ? inference_require(in, value, what.data, stated(wanted))
                                    : choose_motion(in, value, what.data, position, power, order);
    if (!status && known && value->kind == EXPR_NAME && expr_has_signal(value))
        inference_unify(in, in->names[value->value], stated(wanted));
    return status;
}

/* A mass moves along a line, and an inertia turns. */
static msd_status check_body(inference *in, const statement *s)
{
    const bool turns = !s->element->has_weight;
    const dimension moves = turns ? DIMENSION_ANGLE : DIMENSION_LENGTH;
    TRY(inference_require(in, s->value, turns ? "an inertia" : "a mass",
                          stated(DIMENSION(1, turns ? 2 : 0))));
    measure_of position;
    TRY(infer_stretch(&position, in, s->from, NULL));
    if (position.how != FITS_ANYTHING)
        inference_unify(in, position, stated(moves));
    return check_action(in, s, s->value, 2, 2);
}

/* Each entry of the diagonal acts on its own coordinate, which may slide or turn. */
static msd_status check_written_matrix(inference *in, const statement *s)
{
    const expr *coordinate = s->from->first;
    int k = 0;
    for (const expr *e = s->clause->first; e && coordinate; e = e->next, k++) {
        expr entry = *e, factor = *s->value, place = *coordinate;
        const expr product = {&entry, .offset = e->offset, .kind = EXPR_PRODUCT};
        measure_of m;
        entry.next = &factor;
        place.next = NULL;
        if (k % (s->size + 1) != 0) {
            TRY(infer(&m, in, e));
            continue;
        }
        TRY(check_action(in, &(statement){.from = &place, .element = s->element}, &product, 2,
                         s->element->order));
        coordinate = coordinate->next ? coordinate->next : coordinate;
    }
    return MSD_OK;
}

static msd_status check_contact(inference *in, const statement *s)
{
    const contact_kind kind = s->element->contact;
    const bool rubs = kind == CONTACT_FRICTION;
    if (kind == CONTACT_RIGID)
        TRY(inference_require(in, s->clause, "a restitution", stated(DIMENSION(0))));
    else
        TRY(check_action(in, s, s->value, rubs ? 1 : 2, 0));
    if (kind != CONTACT_RIGID && s->clause)
        TRY(check_action(in, s, s->clause, rubs ? 1 : 2, !rubs));
    measure_of position;
    TRY(infer_stretch(&position, in, s->from, s->to));
    return s->gap && position.how != FITS_ANYTHING
               ? inference_require(in, s->gap, "this gap", position)
               : MSD_OK;
}

static msd_status check_connection(inference *in, const statement *s)
{
    if (s->extras[EXTRA_LOSS])
        TRY(inference_require(in, s->extras[EXTRA_LOSS], "a loss factor", stated(DIMENSION(0))));
    if (s->extras[EXTRA_HARDENING])
        TRY(inference_require(in, s->extras[EXTRA_HARDENING], "a ratio of hardening",
                              stated(DIMENSION(0))));
    TRY(check_action(in, s, s->value, 2, s->element->order));
    return s->extras[EXTRA_YIELD] ? check_action(in, s, s->extras[EXTRA_YIELD], 1, 0) : MSD_OK;
}

static msd_status check_ratios(inference *in, const statement *s)
{
    for (const expr *ratio = s->clause ? s->clause->first : s->value; ratio; ratio = ratio->next)
        TRY(inference_require(in, ratio,
                              s->kind == STATEMENT_MODAL ? "a damping ratio" : "a loss factor",
                              stated(DIMENSION(0))));
    return MSD_OK;
}

static measure_of derivative_of(inference *in, int name, int order)
{
    measure_of m = inference_resolve(in, in->names[name]);
    m.of = dimension_times(m.of, DIMENSION_TIME, -order);
    return m;
}

/* What fixes the signals' dimensions most surely goes first. */
enum { BODIES, CONNECTIONS, OUTPUTS, THE_REST };

static int stage_of(const statement *s)
{
    if (s->element)
        return s->element->two_ended ? CONNECTIONS : BODIES;
    return s->kind == STATEMENT_LINK ? CONNECTIONS : THE_REST;
}

static msd_status check_statement(inference *in, const statement *s)
{
    measure_of m;
    if (s->geometry == ALONG_LINE)
        TRY(inference_require(in, s->to, "a length", stated(DIMENSION_LENGTH)));
    if (s->geometry == OF_TENSOR)
        for (const expr *angle = s->from->first; angle; angle = angle->next)
            inference_unify(in, in->names[angle->value], stated(DIMENSION_ANGLE));
    switch (s->kind) {
    case STATEMENT_ELEMENT:
        if (s->size)
            return s->matrix ? MSD_OK : check_written_matrix(in, s);
        if (s->element->contact)
            return check_contact(in, s);
        return s->element->two_ended ? check_connection(in, s) : check_body(in, s);
    case STATEMENT_FORCE:
        return check_action(in, s, s->value, 1, 0);
    case STATEMENT_LINK:
        return infer_stretch(&m, in, s->from, s->to);
    case STATEMENT_GRAVITY:
        if (inference_is_customary_gravity(in, s->value))
            return FAIL_AT(in->src, s->value->offset, in->error,
                           "this looks like gravity in US units");
        return inference_require(in, s->value, "gravity", stated(DIMENSION(0, 1, -2)));
    case STATEMENT_INIT:
        return inference_require(in, s->value, "this init",
                                 derivative_of(in, s->from->value, s->order));
    case STATEMENT_RAYLEIGH:
        return inference_require(in, s->value, "this factor",
                                 stated(DIMENSION(0, 0, 1 - s->order)));
    case STATEMENT_MODAL:
    case STATEMENT_STRUCTURAL:
        return check_ratios(in, s);
    case STATEMENT_ENERGY:
        return inference_require(
            in, s->value, s->order == 1 ? "Rayleigh's function" : "an energy",
            stated(dimension_times(DIMENSION_ENERGY, DIMENSION_TIME, -(s->order == 1))));
    default:
        return infer(&m, in, s->value);
    }
}

static msd_status infer_output(inference *in, int name)
{
    measure_of m;
    TRY(infer_stretch(&m, in, in->d->symbols[name].expression, NULL));
    if (m.how != FITS_ANYTHING)
        inference_unify(in, in->names[name], m);
    return MSD_OK;
}

static msd_status check_set_init(inference *in, const override *o, const char *typed)
{
    const int name = source_find(in->src, typed);
    if (name < 0 || o->order == OVERRIDE_PARAMETER || !o->has_dimension)
        return MSD_OK;
    const measure_of wanted = derivative_of(in, name, o->order);
    if (inference_unify(in, wanted, stated(o->dimension)))
        return MSD_OK;
    return FAIL(in->error, MSD_INVALID, "this init of '%s' must be %s, but the value set is %s",
                typed, dimension_phrase(wanted.of).text, dimension_phrase(o->dimension).text);
}

/* Where faults are counted, one does not end the check. */
static msd_status tally(slong *faults, msd_status status)
{
    if (!faults)
        return status;
    *faults += status != MSD_OK;
    return MSD_OK;
}

msd_status dimensions_follow(slong *faults, inference *in, const settings *set)
{
    const definition *d = in->d;
    FOR_EACH (const int, name, d->parameters.names, d->parameters.count)
        if (!d->symbols[*name].expression)
            TRY(tally(faults, infer_parameter(in, set, *name)));
    FOR_EACH (const int, name, d->defined.names, d->defined.count)
        if (d->symbols[*name].kind == NAME_PARAMETER)
            TRY(tally(faults, infer_parameter(in, set, *name)));
    for (int stage = BODIES; stage <= THE_REST; stage++) {
        FOR_EACH (const statement, s, d->statements, d->statement_count)
            if (stage_of(s) == stage)
                TRY(tally(faults, check_statement(in, s)));
        FOR_EACH (const int, name, d->defined.names, d->defined.count)
            if (stage == OUTPUTS && d->symbols[*name].kind == NAME_OUTPUT)
                TRY(tally(faults, infer_output(in, *name)));
    }
    FOR_EACH (const override, o, set->items, set->count)
        TRY(tally(faults, check_set_init(in, o, set->src->names[o->name])));
    for (slong i = d->defined.count - 1; i >= 0; i--)
        if (in->followed[d->defined.names[i]])
            inference_note_checked(in, d->symbols[d->defined.names[i]].expression);
    return MSD_OK;
}

/* A plain 386.4 is taken as SI, which beside inches and pounds it never is. */
static msd_status refuse_plain_number(msd_error *error)
{
    if (!error)
        return MSD_INVALID;
    const msd_error place = *error;
    error_set(error, MSD_INVALID,
              "%s; a plain number is SI, so beside US units it needs its own unit, as in "
              "386.4 [in/s^2], or 1 [gn] for gravity",
              place.message);
    error_place(error, place.file, place.line);
    error->column = place.column;
    error->caret = place.caret;
    memcpy(error->excerpt, place.excerpt, sizeof place.excerpt);
    return MSD_INVALID;
}

/* If the dimensions also agree with every plain number pure, that checks more of the units. */
static msd_status check_with_pure_numbers(inference *in, const settings *set)
{
    bool customary = false;
    FOR_EACH (const written_unit, u, in->src->units, in->src->unit_count)
        customary |= u->unit.customary;
    AUTO(inference) pure;
    inference_init(&pure, in->d, in->src, customary ? in->error : NULL);
    pure.numbers_are_pure = true;
    const bool agree = dimensions_follow(NULL, &pure, set) == MSD_OK;
    for (slong u = 0; u < in->src->unit_count && agree; u++)
        in->checked[u] |= pure.checked[u];
    for (slong name = 0; name < in->d->symbol_count && agree; name++)
        in->followed[name] |= pure.followed[name];
    return customary && !agree ? refuse_plain_number(in->error) : MSD_OK;
}

/* The inference does not tell radians from no unit, so this does, for what is shown. */
static void name_angles(definition *d, const expr *e)
{
    for (const expr *operand = e->first; operand; operand = operand->next)
        name_angles(d, operand);
    const expr *alone = e->kind == EXPR_CALL && e->first && function_get(e->value)->periodic
                            ? expr_without_sign(e->first)
                            : NULL;
    symbol *s = alone && alone->kind == EXPR_NAME ? &d->symbols[alone->value] : NULL;
    if (s && (s->kind == NAME_VAR || s->kind == NAME_NODE) && s->has_dimension &&
        !*dimension_name(s->dimension).text)
        s->dimension = DIMENSION_ANGLE;
}

static void record(definition *d, inference *in, const settings *set)
{
    bool drive_is_checked = false;
    for (int name = 0; name < d->symbol_count; name++) {
        symbol *s = &d->symbols[name];
        const measure_of m = inference_resolve(in, in->names[name]);
        s->has_dimension = m.how != FITS_ANYTHING && m.base == NO_BASE;
        s->dimension = m.of;
        s->unit_checked = in->followed[name];
        drive_is_checked |= s->kind == NAME_INPUT && s->has_dimension;
    }
    FOR_EACH (const statement, st, d->statements, d->statement_count)
        if (st->value)
            name_angles(d, st->value);
    FOR_EACH (const int, name, d->outputs.names, d->outputs.count) {
        symbol *s = &d->symbols[*name];
        const expr *of = s->expression && s->expression->kind == EXPR_PRIME ? s->expression->first
                                                                            : s->expression;
        if (of && of->kind == EXPR_NAME && s->has_dimension)
            s->dimension.powers[RADIAN] = d->symbols[of->value].dimension.powers[RADIAN];
    }
    /* Each input that stands for a derivative takes its dimension from that var. */
    FOR_EACH (const int, input, d->inputs.names, d->added.integrated_count ? d->inputs.count : 0) {
        const char *primed = name_of(d, *input);
        const size_t length = strcspn(primed, "'");
        FOR_EACH (const int, name, d->unknowns.names, primed[length] ? d->unknowns.count : 0)
            if (!strncmp(name_of(d, *name), primed, length) && !name_of(d, *name)[length]) {
                d->symbols[*input].has_dimension = d->symbols[*name].has_dimension;
                d->symbols[*input].dimension = dimension_times(
                    d->symbols[*name].dimension, DIMENSION_TIME, -(int)strlen(primed + length));
            }
    }
    FOR_EACH (const int, name, d->defined.names, d->defined.count)
        if ((d->symbols[*name].in_drive && drive_is_checked) ||
            settings_find(set, name_of(d, *name)))
            inference_note_checked(in, d->symbols[*name].expression);
    for (int u = 0; u < d->src.unit_count; u++)
        if (inference_doubts(in, u))
            *APPEND(d->doubtful_units.names, d->doubtful_units.count) = u;
}

msd_status definition_dimensions(definition *d, const settings *set, msd_error *error)
{
    d->has_units = d->src.unit_count > 0;
    FOR_EACH (const override, o, set->items, set->count)
        d->has_units |= o->has_unit;
    if (!d->has_units)
        return MSD_OK;
    dimensions_choose_readings(d, set);
    AUTO(inference) in;
    inference_init(&in, d, &d->src, error);
    TRY(dimensions_follow(NULL, &in, set));
    TRY(check_with_pure_numbers(&in, set));
    record(d, &in, set);
    return MSD_OK;
}
