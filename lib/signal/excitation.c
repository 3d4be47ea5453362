#include "signal/excitation.h"

#include "base/limits.h"

#include <math.h>

static bool comes_before(const ratfn *a, const ratfn *b)
{
    LOCAL_RATFN(gap, a->ring);
    ratfn_sub(&gap, b, a);
    return ratfn_plain_sign(&gap) > 0;
}

static void add_delay(excitation *x, const ratfn *delay)
{
    FOR_EACH (const ratfn, other, x->delays, x->delay_count)
        if (ratfn_equal(other, delay))
            return;
    ratfn_init_copy(APPEND(x->delays, x->delay_count), delay);
    for (ratfn *d = x->delays + x->delay_count - 1; d > x->delays + 1 && comes_before(d, d - 1);
         d--)
        ratfn_swap(d, d - 1);
}

static void write_caption(excitation *x, const msd_system *system, const input_drive *inputs)
{
    text caption = {0};
    for (size_t i = 0; i < msd_system_input_count(system); i++) {
        if (!inputs[i].signal.root)
            continue;
        const char *name = msd_system_input_name(system, i), *signal = inputs[i].signal.src->text;
        x->only_input = caption.length ? -1 : (slong)i;
        text_add(&caption, caption.length ? " and " : "");
        if (strcmp(signal, "1") != 0)
            text_printf(&caption, "%s = %s", name, signal);
        else
            text_printf(&caption, "a unit step in %s", name);
    }
    for (slong i = 0; i < system->hidden_count && !caption.length; i++)
        text_add(&caption, system->hidden[i].load ? "its load" : "");
    x->caption = text_release(&caption);
}

static msd_status add_driver(excitation *x, const msd_system *system, const input_drive *drive,
                             slong driver, msd_error *error)
{
    if (isfinite(drive->limit) || (drive->entry && !drive->entry->signal))
        return FAIL(error, MSD_INVALID,
                    "a logged, random or clamped input has no closed form; use msd-sim");
    if (!drive->signal.root)
        return MSD_OK;
    const hidden_driver *h = system_hidden_driver(system, driver);
    waveform *w = &x->waveforms[driver];
    TRY(waveform_from_signal(w, &drive->signal, h ? &h->delay : NULL, system, error));
    x->rounded |= w->rounded;
    FOR_EACH (const wave, v, w->waves, w->count)
        add_delay(x, &v->delay);
    if (x->delay_count > LIMIT_SIGNAL_TERMS)
        return FAIL(error, MSD_LIMIT, "the times at which signals switch are past the limit of %d",
                    LIMIT_SIGNAL_TERMS);
    return MSD_OK;
}

msd_status excitation_init(excitation *x, const msd_system *system, const msd_drive *drive,
                           msd_error *error)
{
    const slong count = system_driver_count(system);
    *x = (excitation){NEW(waveform, count), count, .only_input = -1};
    ratfn_init(APPEND(x->delays, x->delay_count), system_ring(system));
    input_drive *inputs;
    TRY(drive_match(&inputs, drive, system, error));
    write_caption(x, system, inputs);
    msd_status status = MSD_OK;
    for (slong i = 0; i < count && !status; i++)
        status = add_driver(x, system, &inputs[i], i, error);
    memory_free(inputs);
    return status;
}

void excitation_clear(excitation *x)
{
    for (slong i = 0; i < x->driver_count; i++)
        waveform_clear(&x->waveforms[i]);
    memory_free(x->waveforms);
    ratfn_vec_free(x->delays, x->delay_count);
    memory_free(x->caption);
}

msd_status excitation_drivers(form *drivers, const excitation *x, slong part, msd_error *error)
{
    for (slong i = 0; i < x->driver_count; i++) {
        form_push_si(drivers, input_signal(i), 0, 0, x->delays->ring);
        TRY(waveform_add_transform(&drivers->terms[drivers->count - 1].coefficient,
                                   &x->waveforms[i], &x->delays[part], error));
    }
    form_tidy(drivers);
    return MSD_OK;
}
