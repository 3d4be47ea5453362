/* Takes steps, and deals with what happens at their ends. */
#include "base/limits.h"
#include "sim/hybrid/engine.h"

hybrid *hybrid_new(const bound_model *values, input_source *input_sources, bool live_inputs)
{
    hybrid *h = NEW(hybrid, 1);
    h->m = values->compiled;
    h->x = NEW(double, 4 * h->m->states);
    h->peaks = h->x + h->m->states;
    h->rounding_scales = h->peaks + h->m->states;
    h->start = h->rounding_scales + h->m->states;
    sparse_scatter(h->start, &values->rows, start_row(h->m));
    hybrid_read_start(h->x, h);
    h->positions = NEW(int, h->m->switch_count);
    h->switch_states = NEW(switch_state, h->m->switch_count);
    h->contact_states = NEW(int, h->m->contact_count);
    h->settings = (hybrid_settings){.tolerance = DEFAULT_TOLERANCE, .until = 1};
    sources_init(&h->sources, values, input_sources, live_inputs);
    sources_rewind(&h->sources, 0, 1, FINEST_PIECE_TOLERANCE);
    return h;
}

void hybrid_free(hybrid *h)
{
    if (!h)
        return;
    engine_forget_configurations(h);
    radau_free(h->radau);
    graph_clear(&h->graph);
    sources_clear(&h->sources);
    FREE_ALL(h->configurations, h->series, h->x, h->positions, h->switch_states, h->contact_states,
             h);
}

hybrid_settings *hybrid_get_settings(hybrid *h)
{
    return &h->settings;
}

/* For friction or a spring the way that it slips or yields, and for a stop the side that it pushes
 * on; else 0. */
static int contact_state(const hybrid *h, slong number)
{
    const contact *c = &h->m->system->laws.contacts[number];
    const int position = c->law >= 0 ? h->positions[h->m->laws[c->law].switch_index] : 0;
    if (c->kind->contact == CONTACT_FRICTION || c->kind->contact == CONTACT_YIELD)
        return position == ABOVE || position == BELOW ? position : 0;
    if (c->kind->contact == CONTACT_RIGID)
        return position == SLIDING;
    return (int)h
        ->scratch[h->configuration->readings
                      .results[h->m->output_count + h->m->sample_count + number]]
        .c[0];
}

static void note_contacts(hybrid *h, bool tell)
{
    if (!h->settings.listener)
        return;
    engine_evaluate(h, &h->configuration->readings, h->x, 0);
    for (slong k = 0; k < h->m->contact_count; k++) {
        const contact *c = &h->m->system->laws.contacts[k];
        const int state = contact_state(h, k);
        if (tell && state != h->contact_states[k])
            h->settings.listener(
                h->t, c,
                c->kind->contact == CONTACT_FRICTION ? (state ? MSD_SLIP : MSD_STICK)
                : c->kind->contact == CONTACT_YIELD  ? (state ? MSD_YIELD : MSD_ELASTIC)
                                                     : (state ? MSD_CONTACT : MSD_FREE),
                h->settings.listener_data);
        h->contact_states[k] = state;
    }
}

/* All that are due see each other as they were before. */
static void take_samples(hybrid *h)
{
    bool taken = false;
    for (slong k = 0; k < h->m->sample_count; k++) {
        const int number = h->m->laws[h->m->samples[k]].slot;
        time_source *slot = &h->sources.slots[number];
        if (slot->piece.to > just_after(h->t))
            continue;
        if (!taken)
            engine_evaluate(h, &h->configuration->readings, h->x, 0);
        taken = true;
        slot->before = slot->piece.s.c[0];
        sources_hold(&h->sources, number, h->t,
                     h->scratch[h->configuration->readings.results[h->m->output_count + k]].c[0]);
        slot->piece.to = ++slot->taken * slot->period;
    }
}

static bool sample_is_due(const hybrid *h)
{
    bool due = false;
    FOR_EACH (const int, k, h->m->samples, h->m->sample_count)
        due |= h->sources.slots[h->m->laws[*k].slot].piece.to <= just_after(h->t);
    return due;
}

/* Friction does not break away under a force that a sample replaces in the same instant. */
static msd_status solve_contacts_and_sample(hybrid *h)
{
    TRY(engine_kick(h));
    if (!sample_is_due(h))
        return engine_solve_contacts(h);
    AUTO_FREE int *kept = memory_copy(h->positions, (size_t)h->m->switch_count, sizeof *kept);
    if (!engine_solve_contacts(h))
        take_samples(h);
    for (slong k = 0; k < h->m->switch_count; k++)
        if (law_of_switch(h->m, k)->kind == LAW_FRICTION && kept[k] == SLIDING)
            h->positions[k] = SLIDING;
    TRY(h->status);
    TRY(engine_kick(h));
    return engine_solve_contacts(h);
}

static msd_status arrive(hybrid *h, bool discontinuous, bool tell)
{
    h->planned = h->expanded = false;
    TRY(h->status =
            sources_enter(&discontinuous, &h->sources, h->t, 10 * local_tolerance(h), &h->failure));
    if (!discontinuous && !h->sources.has_impulses && !sample_is_due(h))
        return MSD_OK;
    /* A jump may have unloaded a spring that was yielding. */
    for (slong k = 0; k < h->m->switch_count; k++)
        h->positions[k] = law_of_switch(h->m, k)->kind == LAW_YIELD ? LEVEL : h->positions[k];
    TRY(solve_contacts_and_sample(h));
    for (slong i = 0; i < h->m->states; i++)
        h->peaks[i] = fmax(h->peaks[i], fabs(h->x[i]));
    note_contacts(h, tell);
    h->news.discontinuous = true;
    h->last_event = h->t;
    h->last_length = h->stiff || h->settings.checking ? h->last_length : 0;
    return MSD_OK;
}

/* Each sample ends a step, and no step is longer than a delay. */
static msd_status check_periods(hybrid *h)
{
    for (slong k = 0; k < h->m->law_count && !h->settings.endless; k++) {
        const law *l = &h->m->system->laws.laws[k];
        const double period = law_has_memory(l) ? h->sources.slots[h->m->laws[k].slot].period : NAN;
        if (h->settings.until - h->t > LIMIT_STEPS * period)
            return engine_fail(
                h, MSD_LIMIT, l->offset,
                l->kind == LAW_DELAY
                    ? "this delay is so short that the run would pass its limit of steps"
                    : "these samples are so close that the run would pass its limit of steps");
    }
    return MSD_OK;
}

msd_status hybrid_start(hybrid *h, const double *states, double t, msd_error *error)
{
    const slong n = h->m->states;
    h->status = MSD_OK;
    h->t = h->now = t;
    /* Each term of a short series costs about as much as the first, so a low order saves nothing.
     */
    enum { LEAST_ORDER = 17 };
    h->order = (int)fmin(fmax(ceil(-0.56 * log(local_tolerance(h))), LEAST_ORDER), MOST_ORDER - 1);
    h->stiff = h->wants_radau = h->overloaded = false;
    h->last_length = h->step_count = h->event_count = 0;
    h->patience = h->slivers = h->stalls = h->collapses = 0;
    h->last_pivot = h->pivot_gap = t;
    h->news = (hybrid_news){0};
    for (slong i = 0; i < n; i++) {
        h->x[i] = (states ? states : h->start)[i];
        h->peaks[i] = h->rounding_scales[i] = 0;
    }
    for (slong k = 0; k < h->m->switch_count; k++) {
        const law_kind kind = law_of_switch(h->m, k)->kind;
        h->switch_states[k] = (switch_state){0};
        h->positions[k] = kind == LAW_FRICTION                     ? SLIDING
                          : kind == LAW_TABLE || kind == LAW_YIELD ? LEVEL
                                                                   : ABOVE;
    }
    sources_rewind(&h->sources, t, h->settings.until, local_tolerance(h));
    if (!check_periods(h))
        arrive(h, true, false);
    return engine_report(h, error);
}

static msd_status check_pace(hybrid *h)
{
    enum { FAIR_SAMPLE = 1000000, MOST_STALLS = 5000 };
    if (h->stalls > MOST_STALLS)
        return engine_fail(h, MSD_INVALID,
                           h->event && h->event->kind <= GUARD_FORCE
                               ? law_of_switch(h->m, h->event->switch_index)->offset
                               : NOWHERE,
                           "the motion has no unique next state: events come without end");
    if (h->settings.most_steps > 0 && h->step_count > h->settings.most_steps)
        return engine_fail(h, MSD_LIMIT, NOWHERE, "the steps are past their limit");
    const double share_done = h->settings.endless ? 1 : h->t / h->settings.until;
    TRY(h->status = model_progress(h->m->system->model, "simulating",
                                   h->settings.endless ? NAN : share_done, &h->failure));
    const bool events = h->event_count > FAIR_SAMPLE && h->event_count > LIMIT_EVENTS * share_done;
    if (events || (h->step_count > FAIR_SAMPLE && h->step_count > LIMIT_STEPS * share_done))
        h->status = FAIL(&h->failure, MSD_LIMIT,
                         "by t = %g the motion has changed so quickly that following it to t = %g "
                         "would pass the limit of %d %s",
                         h->t, h->settings.until, events ? LIMIT_EVENTS : LIMIT_STEPS,
                         events ? "events" : "steps");
    return h->status;
}

static msd_status record_delays(hybrid *h)
{
    for (slong k = 0; k < h->m->delay_count && h->end > h->t; k++) {
        time_piece piece = {h->t, h->end, h->degree, {{0}}};
        memcpy(piece.s.c,
               h->series[h->configuration->motion
                             .results[h->m->states + h->configuration->guard_count + k]]
                   .c,
               (size_t)(h->degree + 1) * sizeof(double));
        TRY(h->status =
                sources_record(&h->sources, h->m->laws[h->m->delays[k]].slot, &piece, &h->failure));
    }
    return MSD_OK;
}

static void move_states(hybrid *h)
{
    for (slong i = 0; i < h->m->states && h->length > 0; i++) {
        const double *c = h->series[i].c, x = series_at(&h->series[i], h->degree, h->length);
        h->rounding_scales[i] = fabs(c[0]) + h->length * (fabs(c[1]) + h->length * fabs(c[2]));
        h->peaks[i] = fabs(x) > h->peaks[i] ? fabs(x) : h->peaks[i];
        h->x[i] = x;
    }
}

/* Each such event is a fall to 3%. Seven in ever shorter times leave 2e-11, and end in a zero. */
static bool pivot_collapses(hybrid *h)
{
    enum { MOST_COLLAPSES = 6 };
    const double gap = h->t - h->last_pivot;
    if (gap > 0) {
        h->collapses = gap < 0.7 * h->pivot_gap ? h->collapses + 1 : 0;
        h->last_pivot = h->t;
        h->pivot_gap = gap;
    }
    return h->collapses >= MOST_COLLAPSES;
}

static msd_status finish_step(hybrid *h)
{
    const guard *event = h->event;
    const guard_kind kind = event ? event->kind : GUARD_LANDMARK;
    TRY(record_delays(h));
    move_states(h);
    h->stalls = h->end > h->t ? 0 : h->stalls + 1;
    h->t = h->end;
    h->step_count++;
    h->event_count += event != NULL;
    h->news.steps++;
    h->news.events += event != NULL;
    h->run++;
    TRY(check_pace(h));
    engine_apply_ties(h);
    engine_hold_plastic_stretches(h);
    h->wants_radau = kind == GUARD_ROOT;
    h->overloaded = event && guard_is_grip(h, event);
    if (event && kind == GUARD_LANDMARK) {
        h->stiff = false;
        h->last_length = 0;
    }
    if (kind == GUARD_DOMAIN)
        return engine_fail(
            h, MSD_INVALID, event->offset,
            "the motion leaves this function's domain: it takes a root of a negative number");
    if (kind == GUARD_APART)
        return engine_fail(h, MSD_INVALID, event->offset, ENDS_MEET);
    if (kind == GUARD_PIVOT && pivot_collapses(h) && h->m->system->by_lagrange)
        return engine_fail(h, MSD_INVALID, event->offset, MASS_IS_SINGULAR);
    if (kind == GUARD_PIVOT)
        engine_forget_configuration(h);
    return arrive(h, kind <= GUARD_PIVOT, true);
}

double hybrid_step_end(hybrid *h)
{
    engine_plan(h);
    return h->end;
}

void hybrid_set_end(hybrid *h, double until)
{
    h->planned &= h->length > 0;
    h->settings.until = until;
}

msd_status hybrid_advance(hybrid *h, double to, bool stop, msd_error *error)
{
    if (h->settings.endless)
        h->step_count = h->event_count = 0;
    if (stop || to > h->settings.until)
        hybrid_set_end(h, to);
    while (!h->status && hybrid_step_end(h) <= just_after(to) && !h->status &&
           (h->length > 0 || h->event))
        finish_step(h);
    h->now = fmax(to, h->t);
    return engine_report(h, error);
}

void hybrid_read_states(double *states, hybrid *h, double offset)
{
    offset += h->now - h->t;
    for (slong i = 0; i < h->m->states; i++)
        states[i] =
            offset > 0 && h->length > 0 ? series_at(&h->series[i], h->degree, offset) : h->x[i];
}

void hybrid_read_outputs(double *outputs, double *sizes, hybrid *h, double offset)
{
    const program *p = h->status ? NULL : &h->configuration->readings;
    if (p)
        engine_evaluate_readings(h, h->planned && h->length > 0 ? offset + (h->now - h->t) : 0,
                                 sizes);
    for (slong k = 0; k < h->m->output_count; k++) {
        outputs[k] = p ? h->scratch[p->results[k]].c[0] : NAN;
        if (sizes)
            sizes[k] = p && isfinite(outputs[k]) ? h->sizes[p->results[k]].c[0] : 0;
    }
}

double hybrid_read_driver(hybrid *h, slong driver, double offset)
{
    const time_source *slot = &h->sources.slots[driver];
    double value = source_value(&h->sources, source_column(h->m, (int)driver, 0), h->now, offset);
    if (slot->is_wave)
        input_source_read(&value, slot->input_source, h->now + offset, 0);
    return value;
}

hybrid_news hybrid_take_news(hybrid *h)
{
    const hybrid_news news = h->news;
    h->news = (hybrid_news){0};
    return news;
}

bool hybrid_is_near_event(hybrid *h, double margin)
{
    return h->now - h->last_event < margin ||
           (hybrid_step_end(h) - h->now < margin && (h->event || h->end < h->settings.until));
}

msd_status hybrid_set_input(hybrid *h, slong input, double value, msd_error *error)
{
    if (h->status || h->sources.slots[input].piece.s.c[0] == value)
        return engine_report(h, error);
    sources_hold(&h->sources, (int)input, h->t, value);
    /* A sample of this instant is taken again, so that it sees the new value. */
    FOR_EACH (const int, k, h->m->samples, h->m->sample_count) {
        time_source *slot = &h->sources.slots[h->m->laws[*k].slot];
        if (slot->taken > 0 && just_after((slot->taken - 1) * slot->period) >= h->t) {
            sources_hold(&h->sources, h->m->laws[*k].slot, h->t, slot->before);
            slot->piece.to = --slot->taken * slot->period;
        }
    }
    arrive(h, true, true);
    return engine_report(h, error);
}

msd_status hybrid_take_past(hybrid *h, hybrid *other, msd_error *error)
{
    const slong first = frequency_slot(h->m) + 1;
    bool match = h->m->slot_count == other->m->slot_count && h->m->drivers == other->m->drivers;
    for (slong i = first; i < h->m->slot_count && match; i++)
        match = h->sources.slots[i].period == other->sources.slots[i].period;
    if (!match)
        return FAIL(error, MSD_INVALID,
                    "a delay or the time between samples cannot change in a run");
    for (slong i = first; i < h->m->slot_count; i++) {
        const time_source *slot = &other->sources.slots[i];
        time_source *own = &h->sources.slots[i];
        memory_free(own->history);
        *own = *slot;
        own->history = NULL;
        for (own->oldest = own->history_count = 0;
             slot->oldest + own->history_count < slot->history_count;) {
            const time_piece *next = &slot->history[slot->oldest + own->history_count];
            *APPEND(own->history, own->history_count) = *next;
        }
    }
    arrive(h, true, false);
    return engine_report(h, error);
}

void hybrid_shake(hybrid *h, slong input, double amplitude, double frequency)
{
    h->sources.shaken = (int)input;
    h->sources.amplitude = amplitude;
    h->sources.slots[frequency_slot(h->m)].piece.s.c[0] = frequency;
}
