/* What the whole interface shares.
 *
 * Failure.    A call that can fail returns an msd_status and takes an msd_error last, which may be
 *             NULL and is written only on failure. A failed call changes none of its objects, and
 *             a failed constructor sets its result to NULL.
 * Ownership.  A `const` pointer that you get is borrowed, and lasts as long as the object it came
 *             from. Any other is yours, to release with msd_TYPE_free or msd_string_free. Freeing
 *             NULL does nothing. Objects keep what they need of each other, so they may be freed
 *             in any order.
 * Arguments.  A pointer may be NULL only where a contract says so.
 * Indices.    They count from 0. Past the end, a getter returns NULL, NaN or 0.
 * Growth.     Structs reached through a `const` pointer may gain members at the end, and enums may
 *             gain values.
 * Threads.    There is no global state. Threads may work on separate objects at once. FLINT's
 *             caches for a thread are freed when it ends. A large job may start threads of its
 *             own, which end before the call returns: see msd_limit_threads.
 * Memory.     Reading a model or a log, building a system, time stepping, modes and fits each ask
 *             for their memory first, and fail with MSD_NO_MEMORY if it is not there. All memory
 *             then comes from FLINT's allocator. If that finds none, as exact algebra may, FLINT
 *             aborts and cannot be told to return. A program can end in its own way by installing
 *             an allocator with __flint_set_memory_functions, as the tools do. */
#ifndef MSD_BASE_H
#define MSD_BASE_H

#include <stdbool.h>
#include <stddef.h>

/* The release that these headers come from; msd_version gives that of the library in use. */
#define MSD_VERSION_MAJOR 2
#define MSD_VERSION_MINOR 0
#define MSD_VERSION_PATCH 0
#define MSD_VERSION_AT_LEAST(major, minor, patch)                                  \
    (MSD_VERSION_MAJOR * 1000000 + MSD_VERSION_MINOR * 1000 + MSD_VERSION_PATCH >= \
     (major)*1000000 + (minor)*1000 + (patch))

#ifdef __cplusplus
#define MSD_LINKAGE extern "C"
#else
#define MSD_LINKAGE extern
#endif

#ifdef __GNUC__
#define MSD_API MSD_LINKAGE __attribute__((visibility("default")))
#else
#define MSD_API MSD_LINKAGE
#endif

typedef enum {
    MSD_OK = 0,
    MSD_INVALID,   /* a bad model, signal, log or argument */
    MSD_LIMIT,     /* the job is past a stated limit */
    MSD_IO,        /* a file or stream could not be read or written */
    MSD_CANCELLED, /* a progress handler asked for the job to stop */
    MSD_NO_MEMORY  /* the job needs more than can be had */
} msd_status;

/* What a message advises, where a program may have an option for it. */
typedef enum {
    MSD_HINT_NONE,
    MSD_HINT_PARAM,       /* give a value "with param" */
    MSD_HINT_SET,         /* give "a value" from outside the model */
    MSD_HINT_KEEP,        /* leave "fewer symbols" */
    MSD_HINT_NESTED,      /* ask for "the unexpanded form" */
    MSD_HINT_SMALLER,     /* either of those two */
    MSD_HINT_CHOOSE,      /* keep to some inputs and outputs */
    MSD_HINT_COLUMN,      /* choose a log's column */
    MSD_HINT_SUPPLY,      /* choose a column for an input, or drive it */
    MSD_HINT_SWEEP,       /* try several values */
    MSD_HINT_FEEDBACK,    /* close the loop */
    MSD_HINT_METHOD,      /* choose another way to make it discrete */
    MSD_HINT_STATE_SPACE, /* ask for the state-space form */
    MSD_HINT_SI,          /* have plain values taken as SI */
    MSD_HINT_CERTIFY,     /* take the slow way that proves its results */
    MSD_HINT_LINEARIZE,   /* work about an equilibrium */
    MSD_HINT_PADE,        /* approximate the delays */
    MSD_HINT_ABOUT,       /* look for the equilibrium elsewhere */
    MSD_HINT_SPECTRUM,    /* give "a spectrum" */
    MSD_HINT_LOG_STEP,    /* say how far apart a log's rows are */
    MSD_HINT_RAW_LOGS,    /* take a log's numbers as they stand */
    MSD_HINT_UNTIL,       /* give the time at which to stop */
    MSD_HINT_PASSIVE,     /* leave out the forces that modes cannot hold */
    MSD_HINT_HARMONICS,   /* ask for the steady motion under a periodic drive */
    MSD_HINT_BREAK,       /* say which loop a margin is of */
    MSD_HINT_ENCODING,    /* say how a log's text is encoded */
    MSD_HINT_BAND         /* give "a band of frequencies" */
} msd_hint;

/* Describes a failure or a warning. It needs no set-up and no freeing. */
typedef struct {
    msd_status status; /* MSD_OK in a warning */
    int line, column;  /* from 1, in characters; 0 when there is no such place */
    int caret;         /* the terminal column under `excerpt` to point at, from 0 */
    char file[512];    /* empty when no file is involved */
    char message[1024];
    char excerpt[320]; /* the text around the place; may be empty */
    /* The advice in the message, and the bytes that give it, for a program to put in its own
     * words. */
    msd_hint hint;
    size_t hint_start, hint_length;
    /* Where each fault of this kind has a likely cure: how many there are, and their lines with
     * the cures made, each as "NUMBER | TEXT" and a line break. Otherwise 0 and empty. */
    size_t correction_count;
    char corrected[1024];
} msd_error;

/* How far a result can be relied on. */
typedef enum {
    MSD_PROVED,    /* exact, or enclosed in balls and then rounded */
    MSD_ESTIMATED, /* its error is controlled, but not bounded */
    MSD_SEARCHED,  /* its values are controlled, but a peak or a crossing may be missed */
    MSD_UNCHECKED  /* its error is whatever the caller's step gives */
} msd_guarantee;

/* What a time stepper has done so far. */
typedef struct {
    const char *method; /* such as "exponential", "banded", "adaptive" or "rk4" */
    msd_guarantee guarantee;
    size_t steps, events;
} msd_counts;

/* Says what a long job is doing, such as "tuning", and what fraction is `done`, or NaN. Return
 * false to cancel it. See msd_model_on_progress. */
typedef bool msd_progress_handler(const char *job, double done, void *data);

/* Calls that are made from this thread use at most that many threads, this one included. 0, the
 * default, is one for each core. BLAS has a setting of its own, such as OPENBLAS_NUM_THREADS. */
MSD_API void msd_limit_threads(size_t count);

/* The release of the library in use, such as "2.0.0". */
MSD_API const char *msd_version(void);

MSD_API void msd_string_free(char *string);

/* Every string that the library takes is UTF-8. In a title, any other byte is shown as U+FFFD. */
MSD_API bool msd_string_is_utf8(const char *string);

#endif
