/* Every stated limit. docs/limits.md lists them for users. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    LIMIT_MODEL_BYTES = 16 << 20,
    LIMIT_LOG_BYTES = 256 << 20,
    LIMIT_LOG_NUMBERS = LIMIT_LOG_BYTES / 25, /* in a log that is not text */
    LIMIT_NESTING = 500,
    LIMIT_INPUT_DERIVATIVES = 8,   /* in a simulated output */
    LIMIT_EXPANSION = 50000,       /* operations in a call or a signal, once written out */
    LIMIT_PART_DEPTH = 50,         /* of parts within parts, and of includes */
    LIMIT_EQUATION_TERMS = 200000, /* in equations of motion that are multiplied out */
    LIMIT_CONTACTS = 1000,
    LIMIT_PARTS = 1000,
    LIMIT_PASSES = 3100000,
    LIMIT_UNROLLED = 60000000, /* operations that loops write out; four times as many characters */
    LIMIT_MATRIX_ENTRIES = 500000, /* that are not zero */
    LIMIT_MODEL_ENTRIES = 1500000,
    LIMIT_DEGREE = 10000,
    LIMIT_DIGITS = 100000,
    LIMIT_BITS = 332193, /* of a number with LIMIT_DIGITS digits */
    LIMIT_UNKNOWNS = 2000,
    LIMIT_COORDINATES = 1000000, /* of a mesh, which has no exact form */
    LIMIT_MESH_ENTRIES = 100000000,
    LIMIT_LOWEST_MODES = 1000,
    LIMIT_SHAPE_ENTRIES = 5000000, /* in JSON */
    LIMIT_REDUCED_ORDER = 800,
    LIMIT_MESH_PORTS = 200, /* inputs or outputs of one reduced model */
    LIMIT_INPUTS = 2000,
    LIMIT_SYMBOLS = 6500,
    LIMIT_TERMS = 3000000,
    LIMIT_POLYNOMIAL_BYTES = 256 << 20,
    LIMIT_STATES = 4500,
    LIMIT_PRECISION = 8192,          /* bits, in time stepping */
    LIMIT_PRECISE_WORK = 1000000000, /* see sim/expm_arb.h */
    LIMIT_PIECES = 100000000,        /* of a drive, or of the motion, in one run */
    LIMIT_BANDED_STEPS = 1000000,
    LIMIT_LAWS = 100000,     /* nonlinear operations in a model */
    LIMIT_CIRCUIT = 1000000, /* operations once its equations are solved */
    LIMIT_STEPS = 100000000, /* of a nonlinear run */
    LIMIT_EVENTS = 10000000,
    LIMIT_LISTED_EVENTS = 1000000,
    LIMIT_HISTORY = 1000000, /* steps within a delay */
    LIMIT_PADE_ORDER = 40,
    LIMIT_ORBIT_STATES = 40,
    LIMIT_ORBITS = 5000,
    LIMIT_SAMPLED_STATES = 60, /* of a sampled loop, with those that its delays add */
    LIMIT_DESIGN_STATES = 200,
    LIMIT_PLACED_STATES = 60, /* and for the exact work on modes that are hidden */
    LIMIT_RICCATI_STATES = 4000,
    LIMIT_DELAYS = 8, /* different ones, in a frequency response */
    LIMIT_DELAY_DEGREE = 200,
    LIMIT_DELAY_POINTS = 60000,
    LIMIT_SPECTRUM_POINTS = 5000000,
    LIMIT_SEARCH_POINTS = 3000, /* of a frequency response that is not certified */
    LIMIT_CHECK_WORK = 10000000,
    LIMIT_SETTLED_DEGREE = 120,
    LIMIT_ROOT_DEGREE = 8000,
    LIMIT_SIGNAL_TERMS = 200,
    LIMIT_EXPLAIN_UNKNOWNS = 12,
    LIMIT_ROUTH_DEGREE = 100,
    LIMIT_RANGE_DEGREE = 120,
    LIMIT_ALGEBRA_TERMS = 20000, /* in one step of --explain, --routh or --conditions */
    LIMIT_EXACT_TERMS = 2000,    /* in a polynomial of an exact response */
    LIMIT_EXACT_DEGREE = 100,
    LIMIT_CASES = 64,
    LIMIT_HARMONICS = 200,
    LIMIT_TRANSITION_STATES = 12,
    LIMIT_WORKED_MODES = 6,
    LIMIT_SHOWN_STATES = 1000,
    LIMIT_NESTED_PRODUCTS = 300000,
    LIMIT_HELD_SAMPLES = 2000000,
    LIMIT_DRAWN_PARTS = 400,
    LIMIT_DRAWN_STATES = 40,
    LIMIT_DRAWN_GAINS = 80,
    LIMIT_MOVING_NAMES = 20000,
    LIMIT_TESTED_MODES = 40,
    LIMIT_SUMMARY_CELLS = 50000000,
    LIMIT_ROAD_POINTS = 1 << 22,
    LIMIT_FIT_PARAMETERS = 50,
    LIMIT_FIT_CELLS = 100000000
};

#define LIMIT_ROWS 1e12

#endif
