/* A signal whose Laplace transform is rational but for delays, held exactly in the time domain. */
#ifndef SIGNAL_WAVEFORM_H
#define SIGNAL_WAVEFORM_H

#include "signal/drive.h"

enum { IMPULSE_POWER = -1 };

/* (re + i im) tau^power exp((rate + i omega) tau), where tau = t - delay, and 0 before that. With
 * IMPULSE_POWER it is an impulse of weight `re` at the delay.
 *
 * While a signal is being expanded, tau is t, and exp(gain + i phase) is a factor too. Those two
 * are kept apart so that sin(t - 1)*step(t - 1) needs no sine of 1. */
typedef struct {
    ratfn re, im, rate, omega, delay, gain, phase;
    slong power;
} wave;

/* The sum of the waves, in which each complex one has its conjugate. Start from {0}. */
typedef struct {
    wave *waves;
    slong count;
    bool rounded;
} waveform;

void waveform_clear(waveform *w);

/* Fails if the signal is not of this kind. `delay`, if it is not NULL, delays all of it. */
msd_status waveform_from_signal(waveform *w, const signal_text *signal, const ratfn *delay,
                                const msd_system *system, msd_error *error);

/* Adds the transform of the waves that have this delay, without the delay's own factor. */
msd_status waveform_add_transform(ratfn *sum, const waveform *w, const ratfn *delay,
                                  msd_error *error);

/* waves.c: the arithmetic of waves. */
void wave_init(wave *v, const ring *r);
void wave_init_copy(wave *v, const wave *other);
void wave_clear(wave *v);

/* Multiplies the weight by re + i im. */
void wave_scale(wave *v, const ratfn *re, const ratfn *im);

/* Takes over `v`, and merges it with any wave of the same shape. */
void waveform_take(waveform *w, wave *v);
msd_status waveform_check_size(const waveform *w, msd_error *error);

#endif
