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
 *             caches for a thread are freed when it ends.
 * Memory.     It comes from FLINT's allocator, which aborts when none is left unless the program
 *             has installed its own.
 */
#ifndef MSD_BASE_H
#define MSD_BASE_H

#include <stdbool.h>
#include <stddef.h>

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
    MSD_INVALID, /* a bad model, signal, log or argument */
    MSD_LIMIT,   /* the job is past a stated limit */
    MSD_IO       /* a file or stream could not be read or written */
} msd_status;

/* Describes a failure or a warning. It needs no set-up and no freeing. */
typedef struct {
    msd_status status; /* MSD_OK in a warning */
    int line, column;  /* from 1, in characters; 0 when there is no such place */
    int caret;         /* the terminal column under `excerpt` to point at, from 0 */
    char file[512];    /* empty when no file is involved */
    char message[1024];
    char excerpt[320]; /* the text around the place; may be empty */
    char reserved[64];
} msd_error;

/* The release of the library in use, such as "1.0.0". */
MSD_API const char *msd_version(void);

MSD_API void msd_string_free(char *string);

#endif
