#include "sim/hybrid/nonlinear_state_space.h"

#include "base/limits.h"
#include "system/statespace.h"

#include <math.h>

static int find_probe(const nonlinear_state_space *m, const term *t)
{
    const form *probed = &m->system->laws.probed;
    const char *found = (const char *)form_find(probed, t->signal, t->order);
    return (int)((size_t)(found - (const char *)&probed->terms->coefficient) / sizeof(term));
}

/* Signals from 0 up are states, or in an `operand` unknowns. */
static void convert(sparse_row *b, nonlinear_state_space *m, const form *f, bool operand)
{
    FOR_EACH (const term, t, f->terms, f->count) {
        sparse_row_entry part = {ratfn_get_double(&t->coefficient), PART_STATE, (int)t->signal,
                                 (int)t->order};
        const slong k = signal_law(t->signal);
        if (t->signal == SIGNAL_LOAD && t->order == 0)
            b->constant = part.weight;
        if (t->signal == SIGNAL_LOAD || t->signal == SIGNAL_INITIAL)
            continue;
        if (t->signal >= 0 && operand) {
            part = (sparse_row_entry){part.weight, PART_PROBE, find_probe(m, t), 0};
        } else if (k >= 0 && !law_has_memory(&m->system->laws.laws[k])) {
            part.kind = PART_LAW;
            part.index = (int)k;
        } else if (t->signal < 0) {
            part.kind = PART_SOURCE;
            part.index = k >= 0 ? m->laws[k].slot : (int)signal_input(t->signal);
            m->shown_orders[part.index] = FLINT_MAX(m->shown_orders[part.index], part.order);
        }
        *APPEND(b->parts, b->count) = part;
    }
}

static void number_laws(nonlinear_state_space *m)
{
    m->slot_count = m->drivers + 2;
    for (int k = 0; k < m->law_count; k++) {
        const law *l = &m->system->laws.laws[k];
        m->laws[k].slot = law_has_memory(l) || l->kind == LAW_RIGID ? (int)m->slot_count++ : -1;
        m->laws[k].switch_index = law_is_switch(l) ? (int)m->switch_count : -1;
        if (law_is_switch(l))
            *APPEND(m->switched, m->switch_count) = k;
        if (l->kind == LAW_DELAY)
            *APPEND(m->delays, m->delay_count) = k;
        if (l->kind == LAW_SAMPLE)
            *APPEND(m->samples, m->sample_count) = k;
    }
    m->shown_orders = NEW(int, m->slot_count);
    m->felt_orders = NEW(int, m->slot_count);
}

static void note_felt(nonlinear_state_space *m, const sparse_row *b)
{
    FOR_EACH (const sparse_row_entry, part, b->parts, b->count)
        if (part->kind == PART_SOURCE)
            m->felt_orders[part->index] = FLINT_MAX(m->felt_orders[part->index], part->order);
}

/* The start was found with every law at zero before t = 0. That is right for a block, which starts
 * at rest, but not for a prime on a var. */
static msd_status refuse_hidden_prime(const msd_system *system, const state_space *ss,
                                      msd_error *error)
{
    bool in_block = false;
    FOR_EACH (const relation, equation, system->equations, system->size)
        FOR_EACH (const term, t, equation->written.terms, equation->written.count)
            in_block |= ratfn_has_s(&t->coefficient);
    FOR_EACH (const form, meaning, ss->meanings,
              in_block || !system->start.count ? 0 : ss->state_count)
        FOR_EACH (const term, t, meaning->terms, meaning->count) {
            const law *l =
                signal_law(t->signal) >= 0 ? &system->laws.laws[signal_law(t->signal)] : NULL;
            if (l && !law_has_memory(l))
                return FAIL_AT(&system_definition(system)->src, l->offset, error,
                               "a var that follows this takes a prime, which cannot start from an "
                               "init; put the prime on the expression itself, as in (sin(x))'");
        }
    return MSD_OK;
}

static void fill(nonlinear_state_space *m, const state_space *ss)
{
    const law_set *set = &m->system->laws;
    m->states = ss->state_count;
    m->output_count = ss->output_count;
    m->rates = NEW(sparse_row, m->states);
    m->outputs = NEW(sparse_row, m->output_count);
    m->start = NEW(double, m->states);
    m->probes = m->outputs + msd_system_output_count(m->system);
    for (slong i = 0; i < m->states; i++) {
        const ratfn *start = form_find(&ss->rates[i], SIGNAL_INITIAL, 0);
        m->start[i] = start ? ratfn_get_double(start) : 0;
        convert(&m->rates[i], m, &ss->rates[i], false);
    }
    for (slong i = 0; i < m->output_count; i++)
        convert(&m->outputs[i], m, &ss->outputs[i], false);
    for (slong k = 0; k < m->law_count; k++) {
        convert(&m->laws[k].a, m, &set->laws[k].a, true);
        convert(&m->laws[k].b, m, &set->laws[k].b, true);
        note_felt(m, &m->laws[k].a);
        note_felt(m, &m->laws[k].b);
    }
    for (slong k = 0; k < m->probe_count; k++)
        note_felt(m, &m->probes[k]);
    for (slong k = 0; k < set->contact_count; k++)
        convert(&m->engaged[k], m, &set->contacts[k].engaged, true);
}

msd_status nonlinear_state_space_init(nonlinear_state_space *m, const msd_system *system,
                                      msd_error *error)
{
    *m = (nonlinear_state_space){system_share(system),
                                 .probe_count = system->laws.probed.count,
                                 .law_count = system->laws.count,
                                 .engaged = NEW(sparse_row, system->laws.contact_count),
                                 .laws = NEW(nonlinear_law, system->laws.count),
                                 .drivers = system_driver_count(system)};
    number_laws(m);
    TRY(system_require_init(system, error));
    state_space ss;
    msd_status status = state_space_init(&ss, system, FOR_STEPPING, error);
    if (!status)
        status = refuse_hidden_prime(system, &ss, error);
    if (!status)
        fill(m, &ss);
    state_space_clear(&ss);
    for (slong slot = 0; slot < m->slot_count && !status; slot++)
        if (m->shown_orders[slot] > LIMIT_INPUT_DERIVATIVES)
            status = FAIL(error, MSD_LIMIT,
                          "the model needs derivative %d of an input, past the limit of %d",
                          m->shown_orders[slot], LIMIT_INPUT_DERIVATIVES);
    return status;
}

static void sparse_rows_free(sparse_row *sparse_rows, slong count)
{
    FOR_EACH (sparse_row, b, sparse_rows, count)
        memory_free(b->parts);
    memory_free(sparse_rows);
}

void nonlinear_state_space_clear(nonlinear_state_space *m)
{
    sparse_rows_free(m->rates, m->states);
    sparse_rows_free(m->outputs, m->output_count);
    sparse_rows_free(m->engaged, m->system->laws.contact_count);
    FOR_EACH (nonlinear_law, l, m->laws, m->law_count) {
        memory_free(l->a.parts);
        memory_free(l->b.parts);
    }
    memory_free(m->laws);
    memory_free(m->start);
    memory_free(m->switched);
    memory_free(m->delays);
    memory_free(m->samples);
    memory_free(m->shown_orders);
    memory_free(m->felt_orders);
    msd_system_free(m->system);
}
