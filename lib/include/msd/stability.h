/* For which values of its parameters a system is stable. */
#ifndef MSD_STABILITY_H
#define MSD_STABILITY_H

#include <msd/system.h>

/* An open interval; an end may be infinite. */
typedef struct {
    double low, high;
} msd_interval;

typedef struct msd_range msd_range;

/* Every interval of one parameter over which the system is stable and no element is negative.
 * The other parameters need values. Each end is an exact root, rounded to a double. */
MSD_API msd_status msd_range_new(msd_range **range, const msd_model *model, const char *parameter,
                                 msd_error *error);
MSD_API void msd_range_free(msd_range *range);

/* In rising order. */
MSD_API size_t msd_range_count(const msd_range *range);
MSD_API const msd_interval *msd_range_get(const msd_range *range, size_t index);

/* `expression`, in the model's syntax, must be positive, or with `nonzero` just not zero. */
typedef struct {
    const char *expression;
    bool nonzero;
} msd_condition;

typedef struct msd_conditions msd_conditions;

/* The Hurwitz conditions, factored. Given that every element is positive, the system is stable
 * exactly when all hold. None means always; the single condition "0" means never. */
MSD_API msd_status msd_conditions_new(msd_conditions **conditions, const msd_system *system,
                                      msd_error *error);
MSD_API void msd_conditions_free(msd_conditions *conditions);
MSD_API size_t msd_conditions_count(const msd_conditions *conditions);
MSD_API const msd_condition *msd_conditions_get(const msd_conditions *conditions, size_t index);

#endif
