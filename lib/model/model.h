/* A definition together with the values that replace those in it. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "model/definition.h"

#include <msd/model.h>

/* The value of a parameter, or with `order` >= 0 that derivative of an unknown before t = 0. */
typedef struct {
    int name, order;
    fmpq_t value;
    bool rounded;
} override;

enum { OVERRIDE_PARAMETER = -1 };

struct msd_model {
    definition *definition;
    override *overrides;
    slong override_count;
    msd_warning_handler *handler;
    void *handler_data;
};

/* Cheap: the definition is shared. A `quiet` copy gives no warnings. */
msd_model *model_copy(const msd_model *model, bool quiet);

void model_override(msd_model *model, int name, int order, const fmpq_t value, bool rounded);
const override *model_find_override(const msd_model *model, int name, int order);

/* The index of a parameter's name. */
msd_status model_find_parameter(int *name, const msd_model *model, const char *typed,
                                msd_error *error);

/* The parameters in a list such as "m, b, k". The caller frees `list->names`. */
msd_status model_find_parameters(name_list *list, const msd_model *model, const char *typed,
                                 msd_error *error);

enum { NOWHERE = -1 };

/* `offset` is in the model's text, or NOWHERE. */
void model_warn(const msd_model *model, int offset, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
