/* Keeps the configurations that have been made, and runs their programs. */
#include "sim/hybrid/engine.h"

msd_status engine_fail(hybrid *h, msd_status status, int offset, const char *what)
{
    if (h->status)
        return h->status;
    error_set(&h->failure, status, "at t = %.9g %s", h->t, what);
    source_locate(&system_definition(h->m->system)->src, offset, &h->failure);
    return h->status = status;
}

static void drop_configuration(hybrid *h, slong k)
{
    h->cached_rows -= program_rows(&h->configurations[k]->motion);
    configuration_clear(h->configurations[k]);
    memory_free(h->configurations[k]);
    h->configurations[k] = h->configurations[--h->configuration_count];
    h->configuration = NULL;
}

void engine_forget_configuration(hybrid *h)
{
    for (slong k = h->configuration_count - 1; k >= 0 && h->configuration; k--)
        if (h->configurations[k] == h->configuration)
            drop_configuration(h, k);
}

void engine_forget_configurations(hybrid *h)
{
    while (h->configuration_count)
        drop_configuration(h, 0);
}

static void make_room(hybrid *h, const program *p)
{
    const slong rows = program_room(p) + h->configuration->guard_count + h->m->delay_count;
    if (rows < h->row_room)
        return;
    memory_free(h->series);
    h->row_room = 2 * rows + 1;
    h->series = NEW(power_series, 3 * h->row_room);
    h->scratch = h->series + h->row_room;
    h->sizes = h->scratch + h->row_room;
}

static bool fits(const hybrid *h, const configuration *m)
{
    return m && !memcmp(m->positions, h->positions, (size_t)h->m->switch_count * sizeof(int));
}

msd_status engine_choose_configuration(hybrid *h)
{
    enum { MOST_MODES = 256, MOST_ROWS = 1000000 };
    h->expanded = false;
    if (h->configuration && h->configuration->fleeting)
        engine_forget_configuration(h);
    for (slong k = 0; k < h->configuration_count && !fits(h, h->configuration); k++)
        h->configuration = h->configurations[k];
    if (h->status || fits(h, h->configuration))
        return h->status;
    if (h->configuration_count == MOST_MODES || h->cached_rows > MOST_ROWS)
        engine_forget_configurations(h);
    h->configuration = *APPEND(h->configurations, h->configuration_count) = NEW(configuration, 1);
    h->status = configuration_init(
        h->configuration,
        &(configuration_request){&h->sources, h->positions, h->x, h->t, &h->graph}, &h->failure);
    h->cached_rows += program_rows(&h->configuration->motion);
    make_room(h, &h->configuration->motion);
    make_room(h, &h->configuration->readings);
    make_room(h, &h->configuration->ties);
    if (h->status)
        engine_forget_configuration(h);
    return h->status;
}

static void evaluate_rest(hybrid *h, const program *p, double offset)
{
    if (p->variable_count)
        sources_load(h->scratch, &h->sources, p, h->t, offset, 0);
    program_run(h->scratch, p, 0);
}

void engine_evaluate(hybrid *h, const program *p, const double *states, double offset)
{
    for (slong i = 0; i < p->states; i++)
        h->scratch[i].c[0] = states[i];
    evaluate_rest(h, p, offset);
}

void engine_evaluate_step(hybrid *h, const program *p, double offset)
{
    for (slong i = 0; i < p->states; i++)
        h->scratch[i].c[0] = offset > 0 ? series_at(&h->series[i], h->degree, offset) : h->x[i];
    evaluate_rest(h, p, offset);
}

void engine_evaluate_readings(hybrid *h, double offset, bool with_sizes)
{
    const program *p = &h->configuration->readings;
    FOR_EACH (const int, i, p->read_states, p->read_count) {
        const double x = offset > 0 ? series_at(&h->series[*i], h->degree, offset) : h->x[*i];
        h->scratch[*i].c[0] = x;
        if (with_sizes)
            h->sizes[*i].c[0] = fabs(x) > h->rounding_scales[*i] ? fabs(x) : h->rounding_scales[*i];
    }
    evaluate_rest(h, p, offset);
    if (!with_sizes)
        return;
    for (slong i = p->states; i < p->states + p->variable_count; i++)
        h->sizes[i].c[0] = fabs(h->scratch[i].c[0]);
    program_run_sizes(h->sizes, h->scratch, p, 0);
    h->sized_order = 0;
}

void engine_evaluate_sizes(hybrid *h, const program *p)
{
    for (slong i = 0; i < p->states + p->variable_count; i++)
        h->sizes[i].c[0] =
            fmax(fabs(h->scratch[i].c[0]), i < p->states ? h->rounding_scales[i] : 0);
    program_run_sizes(h->sizes, h->scratch, p, 0);
    h->sized_order = 0;
}

void engine_expand_to(hybrid *h, int order)
{
    const program *p = &h->configuration->motion;
    power_series *rows = h->series;
    for (slong i = 0; i < p->states; i++)
        rows[i].c[0] = h->x[i];
    sources_load(rows, &h->sources, p, h->t, 0, h->order);
    for (int k = 0; k < order; k++) {
        const double inverse = 1.0 / (k + 1);
        program_run(rows, p, k);
        const int *rate = p->results;
        for (power_series *state = rows, *end = rows + p->states; state < end; state++)
            state->c[k + 1] = rows[*rate++].c[k] * inverse;
    }
    if (h->configuration->guard_count || h->m->delay_count)
        program_run(rows, p, order);
    h->expanded = order == h->order;
    h->sized_order = 0;
}

void engine_expand(hybrid *h)
{
    if (!h->expanded)
        engine_expand_to(h, h->order);
}

/* One column at a time, as the first coefficient of a series along that state. */
void engine_jacobian(double *matrix, hybrid *h)
{
    const program *p = &h->configuration->motion;
    const slong n = p->states;
    engine_evaluate(h, p, h->x, 0);
    for (slong i = 0; i < n + p->variable_count; i++)
        h->scratch[i].c[1] = 0;
    for (slong j = 0; j < n; j++) {
        h->scratch[j].c[1] = 1;
        program_run(h->scratch, p, 1);
        for (slong i = 0; i < n; i++) {
            const double slope = h->scratch[p->results[i]].c[1];
            matrix[i * n + j] = isfinite(slope) ? slope : 0;
        }
        h->scratch[j].c[1] = 0;
    }
}

void engine_apply_ties(hybrid *h)
{
    const configuration *m = h->configuration;
    if (m->tied_count == 0)
        return;
    engine_evaluate(h, &m->ties, h->x, 0);
    for (slong k = 0; k < m->tied_count; k++)
        h->x[m->tied[k]] = h->scratch[m->ties.results[k]].c[0];
    h->expanded = false;
}

void engine_hold_plastic_stretches(hybrid *h)
{
    const configuration *m = h->configuration;
    bool evaluated = false;
    for (slong k = 0; k < h->m->switch_count; k++) {
        const law *l = law_of_switch(h->m, k);
        if (l->kind != LAW_YIELD || m->positions[k] == LEVEL)
            continue;
        if (!evaluated)
            engine_evaluate(h, &m->readings, h->x, 0);
        evaluated = true;
        h->sources.slots[h->m->laws[h->m->switched[k]].slot].piece.s.c[0] =
            h->scratch[m->readings.results[h->m->output_count + h->m->sample_count + l->index]]
                .c[0];
    }
}

msd_status engine_report(const hybrid *h, msd_error *error)
{
    if (h->status && error)
        *error = h->failure;
    return h->status;
}
