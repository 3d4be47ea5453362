#include "analysis/modes/structure.h"

static form *matrix_of_order(const structure *s, slong order)
{
    return order == 0 ? s->stiffness : order == 1 ? s->damping : s->mass;
}

/* Adds factor * position * value^T, placing each term of `value` by its order. */
static void add_outer(structure *s, const form *position, const form *value, const ratfn *factor,
                      slong raise)
{
    ratfn entry;
    ratfn_init(&entry, factor->ring);
    FOR_EACH (const term, row, position->terms, position->count)
        FOR_EACH (const term, t, value->terms, value->count) {
            if (row->signal < 0 || t->signal < 0)
                continue;
            ratfn_mul(&entry, &row->coefficient, &t->coefficient);
            ratfn_mul(&entry, &entry, factor);
            form_push(&matrix_of_order(s, t->order + raise)[row->signal], t->signal, 0, &entry);
        }
    ratfn_clear(&entry);
}

static void structure_blank(structure *s, slong n)
{
    *s = (structure){n, NEW(form, n), NEW(form, n), NEW(form, n)};
}

/* Tidies every row, and says whether all three matrices are symmetric. */
static bool tidy_symmetric(structure *s)
{
    bool symmetric = true;
    for (slong order = 0; order <= 2; order++) {
        form *rows = matrix_of_order(s, order);
        for (slong i = 0; i < s->size; i++)
            form_tidy(&rows[i]);
        for (slong i = 0; i < s->size; i++)
            FOR_EACH (const term, t, rows[i].terms, rows[i].count) {
                const ratfn *mirror = form_find(&rows[t->signal], i, 0);
                const fmpz_mpoly_ctx_struct *ctx = t->coefficient.ring->ctx;
                symmetric &= mirror && fmpz_mpoly_equal(mirror->num, t->coefficient.num, ctx) &&
                             fmpz_mpoly_equal(mirror->den, t->coefficient.den, ctx);
            }
    }
    return symmetric;
}

/* Returns the first force that is not plain stiffness or damping, and leaves all such out. */
static const applied_force *add_forces(structure *s, const msd_system *system)
{
    const applied_force *left_out = NULL;
    ratfn minus_one;
    ratfn_init(&minus_one, system_ring(system));
    ratfn_set_si(&minus_one, -1);
    FOR_EACH (const applied_force, f, system->forces, system->force_count) {
        form value = {0};
        form_append_in_time(&value, &f->value);
        form_tidy(&value);
        bool plain = true;
        for (slong k = 0; k < value.count; k++)
            plain &= value.terms[k].signal < 0 ||
                     (value.terms[k].signal < s->size && value.terms[k].order <= 1);
        if (plain)
            add_outer(s, &f->position, &value, &minus_one, 0);
        else if (!left_out)
            left_out = f;
        form_clear(&value);
    }
    ratfn_clear(&minus_one);
    return left_out;
}

msd_status structure_init(structure *s, const msd_system *system, msd_error *error)
{
    const definition *d = system_definition(system);
    structure_blank(s, d->unknowns.count);

    for (slong i = 0; i < s->size; i++)
        if (d->symbols[d->unknowns.names[i]].kind == NAME_VAR)
            return FAIL_AT(&d->src, d->symbols[d->unknowns.names[i]].offset, error,
                           "modes need a model of elements (mass, spring, damper...), but '%s' is "
                           "defined by an equation; msd-poles works on any model",
                           name_of(d, d->unknowns.names[i]));
    const applied_force *left_out = add_forces(s, system);
    if (!tidy_symmetric(s)) {
        structure_clear(s);
        structure_blank(s, d->unknowns.count);
        model_warn(system->model, NOWHERE,
                   "the forces depend on the motion unsymmetrically, so the modes leave them out");
    } else if (left_out) {
        model_warn(system->model, left_out->offset,
                   "this force is not a plain stiffness or damping, so the modes leave it out");
    }
    FOR_EACH (const element, el, system->elements, system->element_count)
        add_outer(s, &el->stretch, &el->stretch, &el->value, el->order);
    tidy_symmetric(s);
    return MSD_OK;
}

void structure_clear(structure *s)
{
    for (slong order = 0; order <= 2; order++)
        form_vec_free(matrix_of_order(s, order), s->size);
}

void shear_clear_pivot(shear *sh, form *rows, slong pivot)
{
    ratfn diagonal, inverse;
    ratfn_init_copy(&diagonal, form_find(&rows[pivot], pivot, 0));
    ratfn_init(&inverse, diagonal.ring);
    ratfn_inv(&inverse, &diagonal);
    *sh = (shear){pivot, {0}};
    FOR_EACH (const term, t, rows[pivot].terms, rows[pivot].count)
        if (t->signal != pivot)
            form_push(&sh->multiples, t->signal, 0, &t->coefficient);
    form_scale(&sh->multiples, &inverse);
    FOR_EACH (const term, t, sh->multiples.terms, sh->multiples.count)
        form_subtract(&rows[t->signal], &rows[pivot], &t->coefficient, 0);
    form_clear(&rows[pivot]);
    form_push(&rows[pivot], pivot, 0, &diagonal);
    ratfn_clear(&diagonal);
    ratfn_clear(&inverse);
}

void shear_apply(form *rows, slong size, const shear *sh)
{
    FOR_EACH (const term, t, sh->multiples.terms, sh->multiples.count)
        form_subtract(&rows[t->signal], &rows[sh->pivot], &t->coefficient, 0);
    for (slong i = 0; i < size && sh->multiples.count; i++) {
        const ratfn *entry = form_find(&rows[i], sh->pivot, 0);
        if (entry)
            form_subtract(&rows[i], &sh->multiples, entry, 0);
    }
}
