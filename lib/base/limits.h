/* Every stated limit. docs/limits.md lists them for users. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    LIMIT_MODEL_BYTES = 16 << 20,
    LIMIT_LOG_BYTES = 256 << 20,
    LIMIT_NESTING = 500,
    LIMIT_DEGREE = 10000,
    LIMIT_DIGITS = 100000,
    LIMIT_BITS = 332193, /* of a number with LIMIT_DIGITS digits */
    LIMIT_UNKNOWNS = 2000,
    LIMIT_INPUTS = 2000,
    LIMIT_SYMBOLS = 6500,
    LIMIT_TERMS = 3000000,
    LIMIT_POLYNOMIAL_BYTES = 256 << 20,
    LIMIT_STATES = 4500,
    LIMIT_ROOT_DEGREE = 8000,
    LIMIT_SIGNAL_TERMS = 200,
    LIMIT_EXPLAIN_UNKNOWNS = 12,
    LIMIT_ROUTH_DEGREE = 100,
    LIMIT_RANGE_DEGREE = 120,
    LIMIT_ALGEBRA_TERMS = 20000, /* in one step of --explain, --routh or --conditions */
    LIMIT_HELD_SAMPLES = 2000000,
    LIMIT_FIT_PARAMETERS = 50,
    LIMIT_FIT_CELLS = 100000000
};

#define LIMIT_ROWS 1e12

#endif
