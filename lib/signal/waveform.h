/* A signal that has a rational Laplace transform, held exactly in the time domain. */
#ifndef SIGNAL_WAVEFORM_H
#define SIGNAL_WAVEFORM_H

#include "signal/drive.h"

/* (re + i im) t^power exp((rate + i omega) t) */
typedef struct {
    fmpq_t re, im, rate, omega;
    slong power;
} wave;

/* The sum of the waves, in which each complex one has its conjugate, plus an impulse. */
typedef struct {
    wave *waves;
    slong count;
    fmpq_t impulse;
    bool rounded;
} waveform;

void waveform_init(waveform *w);
void waveform_clear(waveform *w);

/* `w` starts as zero. Fails if the signal is not of this kind. */
msd_status waveform_from_signal(waveform *w, const signal_text *signal, const msd_system *system,
                                msd_error *error);

#endif
