/* What the unit tests share. Objects from these helpers are freed when the test ends. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <check.h>
#include <complex.h>
#include <math.h>
#include <msd/msd.h>

/* Each test program defines this. */
void add_tests(TCase *tests);

extern msd_error problem;
extern text warnings; /* of every model made here, one a line */

#define OK(call) ck_assert_msg((call) == MSD_OK, "%s", problem.message)

/* NaN is near nothing. */
#define WITHIN(got, want, allowed) assert_within(got, want, allowed, #got, __FILE__, __LINE__)
#define NEAR(got, want, relative) WITHIN(got, want, (relative)*fabs((double)(want)))
void assert_within(double got, double want, double allowed, const char *what, const char *file,
                   int line);

#define CONTAINS(string, part) ck_assert_msg(strstr(string, part), "'%s' lacks '%s'", string, part)

void *keep(void *object, void (*release)(void *));
#define KEEP(type, object) ((msd_##type *)keep(object, (void (*)(void *))msd_##type##_free))

const char *string_of(const char *format, ...) PRINTF_LIKE(1, 2);
msd_model *model_of(const char *contents);
msd_system *system_of(const char *contents);
msd_system *example(const char *name);
msd_transfer *transfer_of(const msd_system *system, size_t input, size_t output);
msd_poles *poles_of(const msd_system *system);
msd_drive *drive_of(const char *signal);
msd_log *log_of(const char *contents);

/* Of the first output, to a signal on the first input, or with NULL the free response. */
msd_response *response_of(const msd_system *system, const char *signal);

/* The symbolic transfer function from the first input to the first output. */
const char *formula_of(const char *contents);

/* Every row, one after another. Frees the table. */
const double *rows_of(msd_table *table);

/* Takes at most 4 states from t = 0 by the classical method, which shares nothing with msd's. */
typedef void rate_function(double *rate, const double *y, double t, const void *data);
void runge_kutta(double *y, int n, rate_function *rates, const void *data, double until, int steps);

/* A whole number from `low` to `high`, inclusive. */
int draw(uint64_t *state, int low, int high);

/* A connected passive network drawn from `seed`, with massless nodes, inerters and a lever. It has
 * forces fa and fb on two points, and their positions as outputs, in that order. */
const char *random_network(uint64_t seed, bool damped);

/* A stable transfer function with random real and complex poles and zeros. */
const char *random_stable_ratio(uint64_t seed);

#endif
