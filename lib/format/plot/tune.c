/* What a tuning measures, before and after. */
#include "study/tune/tune.h"

#include "analysis/frequency/frequency.h"
#include "base/scope.h"
#include "base/table.h"
#include "format/plot/plot.h"
#include "study/simulation/simulation.h"

static void begin_curve(panel *p, const msd_tune *t, bool after)
{
    AUTO(text) title = {0};
    text_add(&title, after ? "after" : "before");
    for (slong k = 0; k < t->scenario.range_count && k < 3; k++)
        text_printf(&title, "%s %s = %.4g", k ? "," : ":",
                    name_of(t->scenario.model->definition, t->scenario.ranges[k].name),
                    (after ? &t->best : &t->before)->values[k]);
    panel_series(p, title.data, "with lines lw 2 dt %d %s", 2 - after, plot_colour(!after));
}

/* A limit on the overshoot, as a level above the step that the tuned design makes. */
static void mark_overshoot(panel *p, const msd_tune *t, const msd_system *system, size_t output)
{
    FOR_EACH (const msd_constraint, c, t->outcomes, t->scenario.drive ? 0 : t->constraint_count) {
        msd_response *step = NULL;
        const msd_metrics *m;
        const char *typed = t->constraints[c - t->outcomes].typed;
        if (!strncmp(typed, "overshoot", 9) && typed[9 + strspn(typed + 9, " ")] == '<' &&
            output == t->scenario.output &&
            !msd_response_new_step(&step, system, t->scenario.input, output, 0, NULL) &&
            !msd_response_metrics(&m, step, 2, NULL) && isfinite(m->final)) {
            const double level = m->final + c->limit / 100 * (m->final - m->initial);
            panel_rule(p, 'y', level);
            text_printf(&p->settings,
                        "set label 'limit of %g%% overshoot' at graph 0.98, first %.15g right "
                        "offset 0,0.6 front\n",
                        c->limit, level);
        }
        msd_response_free(step);
    }
}

/* `range` is that of the first curve drawn, which the second shares. */
static void draw_gain(panel *p, const msd_plot *plot, const msd_tune *t, const msd_system *system,
                      size_t output, double *range)
{
    enum { STEPS = 400 };
    msd_frequency *f;
    if (msd_frequency_new(
            &f, system, t->scenario.spectrum_count ? t->scenario.spectra->input : t->scenario.input,
            output, 0, NULL))
        return;
    begin_curve(p, t, isnan(range[0]));
    msd_frequency_choose_range(&range[0], &range[1], f);
    for (slong k = 0, own = 0; k <= STEPS;) {
        const double even = range[0] * pow(range[1] / range[0], (double)k / STEPS);
        const double omega =
            own < f->grid_count && f->grid[own] < even ? f->grid[own++] : (k++, even);
        double gain;
        msd_frequency_at(f, omega, NULL, NULL, &gain, NULL);
        if (omega >= range[0])
            panel_point(p, frequency_in(plot->frequencies, omega), gain > 0 ? gain : NAN);
    }
    msd_frequency_free(f);
}

static void draw_motion(panel *p, const msd_tune *t, const msd_system *system, size_t output,
                        double *until)
{
    msd_simulation *simulation;
    msd_table *table = NULL;
    if (!scenario_simulation(&simulation, &t->scenario, system, NULL) &&
        !msd_simulation_show_output(simulation, output, NULL)) {
        simulation->until = isnan(*until) ? simulation->until : *until;
        simulation->dt = NAN;
        msd_simulation_run(&table, simulation, NULL);
    }
    if (table) {
        AUTO_FREE bucket *buckets = NEW(bucket, BUCKETS);
        const double *row;
        begin_curve(p, t, isnan(*until));
        while (!msd_table_next(&row, table, NULL) && row)
            bucket_add(buckets, table->next_row - 1, table->row_count, *until = row[0], row[1]);
        panel_buckets(p, buckets);
    }
    msd_table_free(table);
    msd_simulation_free(simulation);
}

static void draw_output(msd_plot *plot, const msd_tune *t, msd_system *const *systems,
                        size_t output, bool in_time)
{
    const definition *d = t->scenario.model->definition;
    const char *name = listed_name(d, &d->outputs, output);
    AUTO_FREE char *across =
        in_time ? label_with_unit("time", "s")
                : label_with_unit("frequency", frequency_unit_name(plot->frequencies));
    AUTO(text) gain = {0};
    text_printf(&gain, "gain to %s", name);
    AUTO_FREE char *up =
        in_time ? label_with_unit(name, definition_unit(d, d->outputs.names[output]).text)
                : text_release(&gain);
    panel *p = plot_add_panel(plot, across, up);
    double range[] = {NAN, NAN};
    text_add(&p->settings, in_time
                               ? "set autoscale xfix\n"
                               : "set logscale xy\nset autoscale xfix\nset offsets 0, 0, 0, 0\n");
    if (in_time)
        mark_overshoot(p, t, systems[0], output);
    for (int k = 0; k < 2 && systems[k]; k++)
        if (in_time)
            draw_motion(p, t, systems[k], output, range);
        else
            draw_gain(p, plot, t, systems[k], output, range);
}

msd_status msd_plot_tune(msd_plot *plot, const msd_tune *tune, msd_error *error)
{
    const unsigned of_time = 1U << FROM_STEP | 1U << FROM_MOTION;
    if (!tune->solved)
        return FAIL(error, MSD_INVALID, "the tuning has not been solved");
    msd_system *systems[2] = {NULL, NULL};
    for (int k = 0; k < 1 + (tune->has_before && !tune->before.unstable); k++) {
        AUTO_RELEASE(msd_model) *model = NULL;
        if (!candidate_model(&model, tune, k ? &tune->before : &tune->best, NULL))
            msd_system_new(&systems[k], model, NULL);
    }
    FOR_EACH (const probe_group, group, tune->measure_set.groups,
              systems[0] ? tune->measure_set.group_count : 0) {
        if (group->wanted & of_time || !group->wanted)
            draw_output(plot, tune, systems, group->wanted ? group->output : tune->scenario.output,
                        true);
        if (group->wanted & ~of_time)
            draw_output(plot, tune, systems, group->output, false);
    }
    msd_system_free(systems[0]);
    msd_system_free(systems[1]);
    return MSD_OK;
}
