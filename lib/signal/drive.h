/* A drive as given, and matched to a system's inputs. */
#ifndef SIGNAL_DRIVE_H
#define SIGNAL_DRIVE_H

#include "log/log.h"
#include "system/system.h"

/* An expression in t, in the model's text or its own. */
typedef struct {
    const source *src;
    const expr *root; /* NULL for none */
} signal_text;

/* What a model may make of a signal's text. */
enum { READ_MASSES = 1, READ_WORDS_AS_NAMES = 2, SIGNAL_READINGS = 4 };

/* One with its own text, parsed for each reading. It never changes. */
typedef struct {
    owner_count owners;
    file_store files;
    source sources[SIGNAL_READINGS];
    expr *roots[SIGNAL_READINGS];
} parsed_signal;

/* Holds a signal, a log, a road or a limit. */
typedef struct {
    char *input;
    parsed_signal *signal;
    msd_log *log;
    char *column;
    double limit;
    char *road;
} drive_entry;

static inline bool entry_drives(const drive_entry *e)
{
    return e->signal || e->log || e->road;
}

typedef struct {
    double low, high; /* in rad/s; 0 if they are not given */
    uint64_t seed;
    double until; /* of the run; NaN if it has no end of its own */
} road_settings;

struct msd_drive {
    drive_entry *entries;
    slong count;
    bool hold;
    road_settings road;
    msd_file_opener *open;
    void *open_data;
};

/* Of NULL, an empty drive. */
msd_drive *drive_copy(const msd_drive *drive);

/* Where the drive gives the derivative of an input, that takes its place in the model. The second
 * gives a system like that, which is the same one shared if there is no such derivative. */
msd_status model_take_derivatives(msd_model *model, const msd_drive *drive, msd_error *error);
msd_status system_for_drive(msd_system **suited, const msd_system *system, const msd_drive *drive,
                            msd_error *error);

/* A unit step on one input. */
msd_drive *drive_new_step(const char *input);

typedef struct {
    const drive_entry *entry; /* NULL for a known load, or an input that stays at zero */
    signal_text signal;
    double limit; /* infinite if there is none */
    road_settings road;
} input_drive;

/* Gives a new array with one item for each of the system's drivers, which borrows from the drive.
 */
msd_status drive_match(input_drive **inputs, const msd_drive *drive, const msd_system *system,
                       msd_error *error);

/* For the constants in a signal, with the system's parameters. */
evaluator signal_evaluator(const signal_text *signal, const msd_system *system, msd_error *error);

#endif
