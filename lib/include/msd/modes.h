/* The undamped modes of a model of elements. */
#ifndef MSD_MODES_H
#define MSD_MODES_H

#include <msd/system.h>

/* A rigid-body mode has `omega` 0, an infinite period and a `zeta` of NaN. */
typedef struct {
    double omega, period, zeta;
    double effective_mass; /* for equal motion of every node that has a `mass` */
    const double *shape;   /* one entry a node: unit modal mass, largest entry positive */
} msd_mode;

typedef struct msd_modes msd_modes;

/* For a numeric system with no vars. Inputs are held at zero, and massless nodes follow the
 * springs. Forces count only as far as they are symmetric stiffness or damping; any others that
 * depend on the motion are left out, with a warning. */
MSD_API msd_status msd_modes_new(msd_modes **modes, const msd_system *system, msd_error *error);
MSD_API void msd_modes_free(msd_modes *modes);

/* Slowest first. */
MSD_API size_t msd_modes_count(const msd_modes *modes);
MSD_API const msd_mode *msd_modes_get(const msd_modes *modes, size_t index);

MSD_API size_t msd_modes_node_count(const msd_modes *modes);
MSD_API const char *msd_modes_node_name(const msd_modes *modes, size_t node);

/* Whether the damping couples the modes, to each other or to a massless node, which makes each
 * `zeta` an estimate. */
MSD_API bool msd_modes_are_coupled(const msd_modes *modes);

#endif
