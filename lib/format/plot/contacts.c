/* What contacts add to the plot of a motion: a line at each event, and one at each gap. */
#include "base/number.h"
#include "format/plot/plot.h"
#include "study/simulation/events.h"

/* An output that is a multiple of a stop's travel meets it at that multiple of the gap. */
static void find_gaps(msd_plot *plot, const msd_system *system, size_t output, const contact *c)
{
    const form *shown = &system->outputs[output].written;
    if (c->kind->contact == CONTACT_YIELD || c->kind->contact == CONTACT_FRICTION ||
        !c->stretch.count || shown->count != c->stretch.count)
        return;
    LOCAL_RATFN(multiple, system_ring(system));
    AUTO(form) scaled = {0};
    ratfn_div(&multiple, &shown->terms->coefficient, &c->stretch.terms->coefficient);
    form_append(&scaled, &c->stretch, &multiple, 0);
    form_tidy(&scaled);
    if (!ratfn_is_constant(&multiple) || !form_equal(&scaled, shown))
        return;
    const definition *d = system_definition(system);
    const int name = d->outputs.names[output];
    for (int way = 1; way >= (c->kind->contact == CONTACT_BACKLASH ? -1 : 1); way -= 2)
        *APPEND(plot->gaps, plot->gap_count) =
            (gap_mark){label_with_unit(name_of(d, name), definition_unit(d, name).text),
                       way * ratfn_get_double(&multiple) * ratfn_get_double(&c->gap)};
}

/* A gap that the motion never comes near is left out, and not given room. */
void panel_mark_gaps(panel *p, const char *label, const msd_plot *plot, double low, double high)
{
    FOR_EACH (const gap_mark, gap, plot->gaps, plot->gap_count) {
        const double margin = 0.04 * (high - low);
        if (strcmp(gap->label, label) != 0 ||
            !(gap->level >= low - margin && gap->level <= high + margin))
            continue;
        text_printf(
            &p->settings,
            "set arrow from graph 0, first %.15g to graph 1, first %.15g nohead dt 2 lc rgb "
            "'#444444'\n"
            "set label 'gap' at graph 1, first %.15g right offset -0.5,%g font ',11' front\n",
            gap->level, gap->level, gap->level, 2 * gap->level > low + high ? -0.4 : 0.4);
    }
}

void msd_plot_events(msd_plot *plot, const msd_events *events)
{
    enum { MOST_MARKED = 40 };
    const msd_system *system = events->system;
    FOR_EACH (const contact, c, system->laws.contacts,
              FLINT_MIN(system->laws.contact_count, MOST_MARKED))
        for (size_t output = 0; output < msd_system_output_count(system); output++)
            find_gaps(plot, system, output, c);
    bool named[MSD_ELASTIC + 1] = {false};
    int count = 0;
    FOR_EACH (const msd_event, e, events->items, FLINT_MIN(events->count, MOST_MARKED)) {
        text_printf(
            &plot->event_marks,
            "set arrow from first %.15g, graph 0 to first %.15g, graph 1 nohead dt 3 lw 2 %s\n",
            e->t, e->t,
            plot_colour(2 +
                        (e->state == MSD_FREE || e->state == MSD_SLIP || e->state == MSD_ELASTIC)));
        if (!named[e->state])
            text_printf(&plot->event_marks,
                        "set label '%s' at first %.15g, graph %g offset 0.3,0 font ',11' front\n",
                        msd_contact_state_name(e->state), e->t, 0.93 - 0.1 * count++);
        named[e->state] = true;
    }
}
