/* Modes from measured frequency responses with no model, and how well a model's agree with them. */
#ifndef MSD_MODAL_TEST_H
#define MSD_MODAL_TEST_H

#include <msd/drive.h>
#include <msd/modes.h>

/* `omega` is the modulus of its poles. The shape is real, and its largest entry is 1. Collinearity
 * is 1 if that loses nothing, and 0 if the nodes move a quarter of a cycle apart. */
typedef struct {
    double omega, zeta, collinearity;
    const double *shape;
} msd_tested_mode;

typedef struct msd_modal_test msd_modal_test;

/* The lowest `count` modes that the log's responses hold between two frequencies. It fails if they
 * hold fewer. `outputs` chooses some by name, or with NULL all. `like` gives the conventions, and
 * gets any warnings. */
MSD_API msd_status msd_modal_test_new(msd_modal_test **test, const msd_log *log, size_t count,
                                      const char *const *outputs, size_t output_count, double from,
                                      double to, const msd_model *like, msd_error *error);
MSD_API void msd_modal_test_free(msd_modal_test *test);

/* These give NULL past the last. Modes are slowest first. */
MSD_API const msd_tested_mode *msd_modal_test_mode(const msd_modal_test *test, size_t index);
MSD_API const char *msd_modal_test_node(const msd_modal_test *test, size_t index);

/* The modal assurance criterion, (a.b)^2/((a.a)(b.b)), over the nodes that both sides name. */
typedef struct msd_mac msd_mac;

/* `shapes` has a row of `node_count` for each of `count` modes. `omega` may be NULL. */
MSD_API msd_status msd_mac_new(msd_mac **mac, const msd_modes *modes, const char *const *nodes,
                               size_t node_count, const double *shapes, const double *omega,
                               size_t count, msd_error *error);

/* The same from the JSON of a modal test, or of modes. */
MSD_API msd_status msd_mac_read(msd_mac **mac, const msd_modes *modes, const char *path,
                                msd_error *error);
MSD_API void msd_mac_free(msd_mac *mac);

/* For one of the given modes, and one of the model's. NaN if either is still at all those nodes. */
MSD_API double msd_mac_value(const msd_mac *mac, size_t given, size_t own);

#endif
