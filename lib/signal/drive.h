/* A drive as given, and matched to a system's inputs. */
#ifndef SIGNAL_DRIVE_H
#define SIGNAL_DRIVE_H

#include "log/log.h"
#include "system/system.h"

/* A parsed expression in t. It never changes. */
typedef struct {
    owner_count owners;
    source src;
    const expr *root;
} signal_text;

/* Holds a signal, a log or a limit. */
typedef struct {
    char *input;
    signal_text *signal;
    msd_log *log;
    char *column;
    double limit;
} drive_entry;

struct msd_drive {
    drive_entry *entries;
    slong count;
    bool hold;
};

/* Of NULL, an empty drive. */
msd_drive *drive_copy(const msd_drive *drive);

/* A unit step on one input. */
msd_drive *drive_new_step(const char *input);

typedef struct {
    const drive_entry *entry; /* NULL if the input stays at zero */
    double limit;             /* infinite if there is none */
} input_drive;

/* Gives a new array with one item for each input, which borrows from the drive. */
msd_status drive_match(input_drive **inputs, const msd_drive *drive, const msd_system *system,
                       msd_error *error);

/* Whether `e` has no t and calls no function but sqrt. */
bool signal_is_constant(const expr *e);

/* The value of such a part, with the system's parameters. Sets `*rounded` if it is irrational. */
msd_status signal_constant(fmpq_t value, bool *rounded, const signal_text *signal, const expr *e,
                           const msd_system *system, msd_error *error);

#endif
