/* A definition together with the values that replace those in it. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "base/progress.h"
#include "model/definition.h"

#include <msd/model.h>

/* How a value that is not rational is made so. Results are for the plain rounding. The other two
 * make twins of a system, which show what is an effect of rounding: see
 * system/irrational_rounding.h. */
typedef enum { ROUND_PLAIN, ROUND_PROBE, ROUND_FINE } rounding;
enum { ROUNDED_DIGITS = 45, FINE_DIGITS = 240, KEPT_DIGITS = FINE_DIGITS + 10 };

void rounding_apply(fmpq_t value, rounding how);

struct msd_model {
    definition *definition;
    override *overrides;
    slong override_count;
    rounding rounding;
    unsigned conventions;
    char *encoding; /* of tables; may be NULL */
    bool passive;   /* modes leave out the forces that they cannot hold */
    char *about;    /* if not NULL, it is linearised, with these assignments as the start */
    int pade_order; /* 0 leaves delays as they are */
    /* If not 0, each loss factor becomes the damper that matches it at this frequency. At infinity
     * that leaves it out. */
    double loss_frequency;
    msd_warning_handler *handler;
    void *handler_data;
    progress_monitor *progress;
    bool is_trial; /* one of many in a larger job, whose progress is the one to show */
};

/* Cheap: the definition is shared. A `quiet` copy gives no warnings. */
msd_model *model_copy(const msd_model *model, bool quiet);

override *model_override(msd_model *model, int name, int order, const fmpq_t value, bool rounded);
void override_value(fmpq_t value, const msd_model *model, const override *o);
const override *model_find_override(const msd_model *model, int name, int order);

/* A copy of what has been added to the model, and the model read again with more, and with its
 * overrides. That takes over the additions. An override whose name is gone is dropped. */
additions model_additions(const msd_model *model);
msd_status model_redefine(msd_model *model, additions added, msd_error *error);

/* Exchanges the two if all went well, frees `changed`, and returns the status. */
msd_status model_commit(msd_model *model, msd_model *changed, msd_status status);

/* The index of a parameter's name. */
msd_status model_find_parameter(int *name, const msd_model *model, const char *typed,
                                msd_error *error);

/* The parameters in a list such as "m, b, k". The caller frees `list->names`. */
msd_status model_find_parameters(name_list *list, const msd_model *model, const char *typed,
                                 msd_error *error);

/* Long loops call this, and stop if it fails. */
static inline msd_status model_progress(const msd_model *model, const char *job, double done,
                                        msd_error *error)
{
    return model->progress
               ? progress_report(model->progress, model->is_trial ? NULL : job, done, error)
               : MSD_OK;
}

/* `offset` is in the model's text, or NOWHERE. */
void model_warn(const msd_model *model, int offset, const char *format, ...) PRINTF_LIKE(3, 4);

/* slips.c: warns of what is allowed, but is more often a mistake than not. */
void model_warn_of_slips(const msd_model *model);

#endif
