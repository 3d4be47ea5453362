/* Friction, stops and backlash, as laws. */
#include "system/assembly/nonlinear_laws.h"

msd_status evaluate_clause(ratfn *value, assembler *a, const expr *e, bool may_be_negative)
{
    TRY(evaluate_scalar(value, &a->ev, e));
    if (!may_be_negative && evaluator_is_negative(&a->ev, value))
        return FAIL_AT(&a->d->src, e->offset, a->ev.error, "this value cannot be negative");
    return MSD_OK;
}

static bool exceeds(const assembler *a, const ratfn *x, const ratfn *y)
{
    LOCAL_RATFN(gap, x->ring);
    ratfn_sub(&gap, y, x);
    return evaluator_is_negative(&a->ev, &gap);
}

/* way d - gap */
static form overlap_of(const contact *c, int way)
{
    form f = {0};
    form_append(&f, &c->stretch, NULL, 0);
    if (way > 0)
        form_negate(&f);
    form_push(&f, SIGNAL_LOAD, 0, &c->gap);
    form_negate(&f);
    form_tidy(&f);
    return f;
}

static void add_with_sign(form *sum, form *part, int way)
{
    if (way < 0)
        form_negate(part);
    form_append(sum, part, NULL, 0);
    form_tidy(sum);
}

enum { OVERLAP, PUSH, TOUCHES, PUSHES, PUSH_ONLY, DEPTH, ENGAGED, FORCE, PARTS };

/* It pushes with K (way d - gap) + C way d', but never pulls. */
static msd_status add_side(assembler *a, contact *c, form *parts, int way)
{
    form_append(&parts[PUSH], &c->stretch, &c->clause, 0);
    form_tidy(&parts[PUSH]);
    TRY(linear_differentiate(&parts[PUSH], a, 1));
    if (way < 0)
        form_negate(&parts[PUSH]);
    form_append(&parts[PUSH], &parts[OVERLAP], &c->value, 0);
    form_tidy(&parts[PUSH]);
    TRY(push_step(&parts[TOUCHES], a, LAW_CORNER, &parts[OVERLAP], c->offset));
    if (ratfn_is_zero(&c->clause))
        form_push_si(&parts[PUSHES], SIGNAL_LOAD, 0, 1, a->ev.ring);
    else
        TRY(push_step(&parts[PUSHES], a, LAW_CORNER, &parts[PUSH], c->offset));
    TRY(push_product(&parts[PUSH_ONLY], a, &parts[PUSHES], &parts[PUSH], false, c->offset));
    TRY(push_product(&parts[FORCE], a, &parts[TOUCHES], &parts[PUSH_ONLY], false, c->offset));
    TRY(push_product(&parts[DEPTH], a, &parts[TOUCHES], &parts[OVERLAP], false, c->offset));
    TRY(push_product(&parts[ENGAGED], a, &parts[PUSHES], &parts[TOUCHES], false, c->offset));
    add_with_sign(&c->force, &parts[FORCE], way);
    add_with_sign(&c->depth, &parts[DEPTH], way);
    add_with_sign(&c->engaged, &parts[ENGAGED], way);
    return MSD_OK;
}

static msd_status add_elastic(assembler *a, contact *c)
{
    msd_status status = MSD_OK;
    for (int way = 1; way >= (c->kind->contact == CONTACT_BACKLASH ? -1 : 1) && !status; way -= 2) {
        LOCAL_FORMS(parts, PARTS);
        parts[OVERLAP] = overlap_of(c, way);
        status = add_side(a, c, parts, way);
    }
    return status;
}

static msd_status add_law(assembler *a, contact *c, const statement *s)
{
    const contact_kind kind = c->kind->contact;
    TRY(evaluate_clause(&c->value, a, s->value, false));
    if (s->clause || kind == CONTACT_FRICTION)
        TRY(evaluate_clause(&c->clause, a, s->clause ? s->clause : s->value, false));
    if (s->gap)
        TRY(evaluate_clause(&c->gap, a, s->gap, kind != CONTACT_BACKLASH));
    if (kind == CONTACT_STOP || kind == CONTACT_BACKLASH)
        return add_elastic(a, c);
    if (kind == CONTACT_RIGID)
        ratfn_set_si(&c->value, 1);
    if (s->clause && (kind == CONTACT_RIGID ? exceeds(a, &c->clause, &c->value)
                                            : exceeds(a, &c->value, &c->clause)))
        return FAIL_AT(&a->d->src, s->clause->offset, a->ev.error, "%s",
                       kind == CONTACT_RIGID
                           ? "a restitution is from 0 to 1"
                           : "static friction cannot be less than sliding friction");
    if (kind == CONTACT_FRICTION && ratfn_is_zero(&c->clause))
        return MSD_OK;
    AUTO(form) operand = kind == CONTACT_RIGID ? overlap_of(c, 1) : (form){0};
    form_negate(&operand);
    if (kind == CONTACT_FRICTION) {
        form_append(&operand, &c->stretch, NULL, 0);
        TRY(linear_differentiate(&operand, a, 1));
    }
    const msd_status status =
        push_law(&c->force, a, kind == CONTACT_RIGID ? LAW_RIGID : LAW_FRICTION,
                 c - a->system->laws.contacts, &operand, NULL, c->offset);
    c->law = a->system->laws.count - 1;
    return status;
}

contact *assembler_new_contact(assembler *a, const element_row *kind, const statement *s)
{
    contact *c = APPEND(a->system->laws.contacts, a->system->laws.contact_count);
    *c = (contact){kind, s->offset, s->label ? s->label->value : -1, .law = -1};
    ratfn_init(&c->value, a->ev.ring);
    ratfn_init(&c->clause, a->ev.ring);
    ratfn_init(&c->gap, a->ev.ring);
    return c;
}

msd_status assembler_apply_contact(assembler *a, const contact *c, const form *position)
{
    if (c->label >= 0)
        form_append(&a->named[c->label], &c->force, NULL, 0);
    applied_force *force = APPEND(a->system->forces, a->system->force_count);
    *force = (applied_force){.contact = c->kind, .offset = c->offset};
    form_append(&force->value, &c->force, NULL, 0);
    form_negate(&force->value);
    form_append(&force->position, &c->stretch, NULL, 0);
    return assembler_resist(a, position, &c->force, c->offset);
}

msd_status assembler_add_contact(assembler *a, const statement *s)
{
    contact *c = assembler_new_contact(a, s->element, s);
    AUTO(form) unlinked = {0};
    TRY(assembler_stretch(&c->stretch, &unlinked, a, s));
    TRY(add_law(a, c, s));
    return assembler_apply_contact(a, c, &unlinked);
}
