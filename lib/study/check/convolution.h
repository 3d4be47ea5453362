/* The response to any drive by the other road: each term of a transfer function's partial
 * fractions is a filter, whose convolution with a polynomial has a closed form. */
#ifndef STUDY_CHECK_CONVOLUTION_H
#define STUDY_CHECK_CONVOLUTION_H

#include "algebra/partial_fractions_ball.h"
#include "signal/input_source.h"

typedef struct {
    partial_fractions *fractions; /* borrowed */
    input_source *input;          /* borrowed, and followed from its start */
    slong precision, state_count;
    double t;
    acb_ptr states; /* for each pole and power k, the convolution with t^k/k! exp(pole t) */

    /* For each state, what one stretch of this length makes of its start and of each t^j/j!. */
    double length;
    acb_ptr weights;
} convolution;

/* `size` is roughly that of the result, and `until` the last time; they set the precision. */
void convolution_init(convolution *c, partial_fractions *f, input_source *input, double size,
                      double until);
void convolution_clear(convolution *c);

/* Moves on to just after t, and adds the response there to `sum`. */
void convolution_add(arb_t sum, convolution *c, double t);

#endif
