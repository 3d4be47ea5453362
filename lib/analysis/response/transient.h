/* The part e(t) = y(t) - final of a response, and bounds on it over intervals of time. Where a
 * drive switches, there is one for each stretch, and only the last need decay.
 *
 * On an interval, each term that is slow enough goes into a Taylor polynomial that is right to
 * rounding, and each faster one is bounded by its envelope. */
#ifndef ANALYSIS_RESPONSE_TRANSIENT_H
#define ANALYSIS_RESPONSE_TRANSIENT_H

#include "algebra/partial_fractions_ball.h"

/* The real part of weight t^power/power! exp(pole t). */
typedef struct {
    double complex pole, weight;
    slong power;
    double size, log_size; /* of weight/power! */
    double speed;          /* the pole's modulus */
    slong index;           /* of the pole in the exact fractions */
} decay;

typedef struct {
    decay *terms;
    slong count;
    double from, length; /* of its stretch; the length is 0 for the last, which has no end */
    double start;        /* e(0+) */
    double change;       /* final - initial */
    double jump;         /* y(0+) - initial */
    double error;        /* bounds the relative error of each pole and weight */

    /* If not NULL, Taylor coefficients come from these in ball arithmetic. */
    partial_fractions *exact;
    const fmpq *exact_change;
    double scale; /* roughly the size of e; used only with `exact` */
} transient;

void decay_init(decay *d, double complex pole, double complex weight, slong power);

enum { PIECE_TERMS = 32 };

/* Up to this product of a term's speed and the half-width, the term is slow. */
#define PIECE_REACH 0.65

/* e(centre + half x) for x from -1 to 1 is the polynomial plus something between the slacks. */
typedef struct {
    double centre, half;
    double a[PIECE_TERMS];
    slong length;
    double from_initial; /* a[0] + change, without cancellation if the transient is exact */
    double slack_low, slack_high, slope_slack;
    double noise, slope_noise; /* bound rounding errors in the value and in the slope in x */
    double below, above;       /* bound all of that but a[0] and the noise */
    bool smooth;               /* the fast terms are lost in rounding */
} piece;

void piece_init(piece *p, const transient *tr, double centre, double half);

/* An upper bound on sign * e(t) for all t >= from. */
double tail_bound(const transient *tr, double from, int sign);

/* The sum of the terms' envelopes at their highest, for t >= from. */
double tail_size(const transient *tr, double from);

#endif
