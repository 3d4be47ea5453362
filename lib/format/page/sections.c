/* The parts of a page. Each adds its main figures to the summary. */
#include "format/page/page.h"

#include "signal/drive.h"

#include <math.h>

static const char *unit_after(page *p, size_t output)
{
    return math_words(&p->summary.pool, "%s", output_unit_suffix(p->model->definition, output).text)
        ->text;
}

static void add_check(page *p, msd_check *compared, double tolerance)
{
    page_worked(p, msd_report_check(p->report, compared, tolerance, &p->trouble));
    p->checks_passed &= msd_check_max_error(compared) <= tolerance;
}

static void tell_drive(page *p, const msd_system *system)
{
    document d = {0};
    const msd_drive *drive = p->asked->drive;
    FOR_EACH (const drive_entry, e, drive ? drive->entries : NULL, drive->count)
        if (entry_drives(e))
            document_say(&d, "The drive is %s = %s%s.",
                         e->input                         ? e->input
                         : msd_system_input_count(system) ? msd_system_input_name(system, 0)
                                                          : "u",
                         e->log ? "the log " : "",
                         e->log    ? e->log->file
                         : e->road ? e->road
                                   : e->signal->sources->text);
    if (!drive && msd_system_input_count(system))
        document_say(&d, "No drive was given, so the first input is a unit step.");
    report_add(p->report, &d);
}

static void add_events(page *p, msd_plot *plot, const msd_simulation *simulation)
{
    enum { MOST_LISTED = 200 };
    msd_events *events;
    const size_t start = p->report->body.length;
    if (msd_events_new(&events, simulation, NULL))
        return;
    if (msd_events_count(events))
        document_fact(&p->summary, "Contacts", "%zu events, the first at t = %.4g s",
                      msd_events_count(events), msd_events_get(events, 0)->t);
    if (msd_events_count(events) && msd_events_count(events) <= MOST_LISTED)
        page_worked(p, msd_report_events(p->report, events, &p->trouble));
    report_fold(p->report, start, "What the contacts do");
    msd_plot_events(plot, events);
    msd_events_free(events);
}

static void add_motion(page *p, const msd_system *system, msd_simulation *simulation)
{
    msd_summary *summary;
    msd_table *table;
    msd_check *compared = NULL;
    if (!page_worked(p, msd_summary_new(&summary, simulation, 0, &p->trouble)))
        return;
    page_worked(p, msd_report_summary(p->report, summary, &p->trouble));
    for (slong k = 0; k < FLINT_MIN(p->output_count, 6); k++)
        document_fact(
            &p->summary,
            math_words(&p->summary.pool, "Motion of %s", msd_summary_name(summary, (size_t)k))
                ->text,
            "from %.4g to %.4g%s", msd_summary_get(summary, (size_t)k)->min,
            msd_summary_get(summary, (size_t)k)->max, unit_after(p, p->outputs[k]));
    msd_summary_free(summary);
    if (!msd_system_is_dense(system) &&
        page_worked(p, msd_check_new_simulation(&compared, simulation, &p->trouble)))
        add_check(p, compared, 1e-6);
    msd_check_free(compared);
    if (!page_worked(p, msd_simulation_run(&table, simulation, &p->trouble)))
        return;
    msd_plot *plot = page_new_plot(p);
    if (!msd_system_is_linear(system))
        add_events(p, plot, simulation);
    msd_status status = msd_plot_table(plot, table, &p->trouble);
    for (const double *row = &(double){0}; !status && row;)
        status = msd_table_next(&row, table, &p->trouble);
    msd_table_free(table);
    if (page_worked(p, status))
        page_plot(p, plot, "The simulated motion");
    else
        msd_plot_free(plot);
}

void page_simulation(page *p, const msd_system *system)
{
    msd_simulation *simulation;
    if (!page_worked(p, msd_simulation_new(&simulation, system, p->asked->drive, &p->trouble)))
        return;
    msd_status status = p->asked->until != 0
                            ? msd_simulation_set_end(simulation, p->asked->until, &p->trouble)
                            : MSD_OK;
    for (slong k = 0; k < p->output_count && !status; k++)
        status = msd_simulation_show_output(simulation, p->outputs[k], &p->trouble);
    tell_drive(p, system);
    if (page_worked(p, status))
        add_motion(p, system, simulation);
    msd_simulation_free(simulation);
}

static void summarise_response(page *p, msd_response *response, const char *name, size_t output)
{
    const msd_metrics *m;
    AUTO(text) words = {0};
    if (msd_response_metrics(&m, response, 2, NULL) || !isfinite(m->peak))
        return;
    text_printf(&words, "peak %.4g%s", m->peak, unit_after(p, output));
    if (isfinite(m->final))
        text_printf(&words, ", final value %.4g%s", m->final, unit_after(p, output));
    if (isfinite(m->overshoot))
        text_printf(&words, ", overshoot %.3g%%", m->overshoot);
    if (isfinite(m->settling_time))
        text_printf(&words, ", settled in %.3g s", m->settling_time);
    document_fact(&p->summary, math_words(&p->summary.pool, "Response of %s", name)->text, "%s",
                  words.data);
}

void page_response(page *p, const msd_system *system, size_t input, size_t output)
{
    msd_response *response;
    msd_check *compared = NULL;
    const size_t start = p->report->body.length;
    if (!page_worked(p, p->asked->drive || !msd_system_input_count(system)
                            ? msd_response_new(&response, system, p->asked->drive, output,
                                               MSD_FROM_INIT, &p->trouble)
                            : msd_response_new_step(&response, system, input, output, MSD_FROM_INIT,
                                                    &p->trouble)))
        return;
    if (page_worked(p, msd_report_response(p->report, response, 2, &p->trouble))) {
        const double until = p->asked->until != 0 ? p->asked->until : msd_response_span(response);
        report_fold(p->report, start, "The response as formulas, with its metrics");
        if (p->input_count == 0 || input == *p->inputs)
            summarise_response(p, response, msd_system_output_name(system, output), output);
        if (page_worked(p, msd_check_new(&compared, response, until, &p->trouble)))
            add_check(p, compared, 1e-8);
        msd_plot *plot = page_new_plot(p);
        if (page_worked(p, msd_plot_response(plot, response, until, 2, compared, &p->trouble)))
            page_plot(p, plot, "The response, in closed form and simulated");
        else
            msd_plot_free(plot);
    }
    msd_check_free(compared);
    msd_response_free(response);
}

void page_transfer(page *p, const msd_system *system, size_t input, size_t output)
{
    AUTO_RELEASE(msd_transfer) *transfer = NULL;
    const size_t start = p->report->body.length;
    if (msd_system_input_count(system) == 0)
        page_worked(p, msd_report_unforced(p->report, system, output, &p->trouble));
    else if (page_worked(p, msd_transfer_new(&transfer, system, input, output, &p->trouble)))
        page_worked(p, msd_report_transfer(p->report, transfer, &p->trouble));
    report_fold(p->report, start,
                math_words(&p->summary.pool, "The transfer function of %s",
                           msd_system_output_name(system, output))
                    ->text);
}

void page_bode(page *p, const msd_system *system, size_t input, size_t output)
{
    msd_frequency *frequency;
    double from = NAN, to = NAN;
    const size_t start = p->report->body.length;
    if (!page_worked(p, msd_frequency_new(&frequency, system, input, output,
                                          msd_system_is_dense(system) ? MSD_SOLVE_DIRECTLY : 0,
                                          &p->trouble)))
        return;
    page_worked(p, msd_report_frequency(p->report, frequency, NULL, 0, &p->trouble));
    const msd_gains *gains = msd_frequency_gains(frequency);
    if (input == *p->inputs && output == *p->outputs && gains->peak_omega > 0 &&
        isfinite(gains->peak_omega + gains->peak_gain))
        document_fact(
            &p->summary,
            math_words(&p->summary.pool, "Resonance of %s", msd_system_output_name(system, output))
                ->text,
            "a gain of %.4g%s at %s", gains->peak_gain,
            gain_unit_suffix(p->model->definition, (slong)input, output).text,
            inline_frequency(&p->summary, p->report, gains->peak_omega));
    msd_frequency_choose_range(&from, &to, frequency);
    msd_plot *plot = page_new_plot(p);
    if (page_worked(p, msd_plot_bode(plot, frequency, from, to, &p->trouble)))
        page_plot(p, plot, "The Bode diagram");
    else
        msd_plot_free(plot);
    report_keep_together(p->report, start);
    msd_frequency_free(frequency);
}

void page_poles(page *p, const msd_system *system)
{
    msd_poles *poles;
    if (msd_system_is_dense(system)) {
        msd_report_remark(p->report, "Left out: certified poles, which are slow for so many "
                                     "coupled unknowns; msd-poles gives them.");
        return;
    }
    if (!page_worked(p, msd_poles_new(&poles, system, &p->trouble)))
        return;
    document_fact(&p->summary, "Stability", "%s: %s", msd_verdict_name(msd_poles_verdict(poles)),
                  msd_poles_reason(poles));
    page_worked(p, msd_report_poles(p->report, poles, &p->trouble));
    msd_plot *plot = page_new_plot(p);
    msd_plot_poles(plot, poles);
    page_plot(p, plot, "The poles");
    msd_poles_free(poles);
}

void page_modes(page *p, const msd_system *system)
{
    enum { MOST_SUMMARISED = 3 };
    msd_modes *modes;
    if (!page_worked(p, msd_modes_new(&modes, system, &p->trouble)))
        return;
    page_worked(p, msd_report_modes(p->report, modes, &p->trouble));
    for (size_t k = 0; k < FLINT_MIN(msd_modes_count(modes), MOST_SUMMARISED); k++) {
        const msd_mode *mode = msd_modes_get(modes, k);
        const char *label = math_words(&p->summary.pool, "Mode %zu", k + 1)->text;
        if (mode->is_rigid)
            document_fact(&p->summary, label, "a rigid body");
        else
            document_fact(&p->summary, label, "%s, with a damping ratio of %.3g",
                          inline_frequency(&p->summary, p->report, mode->omega), mode->zeta);
    }
    if (msd_modes_node_count(modes) > 1) {
        msd_plot *plot = page_new_plot(p);
        msd_plot_modes(plot, modes);
        page_plot(p, plot, "The mode shapes");
    }
    msd_modes_free(modes);
}
