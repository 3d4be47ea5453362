/* Values that replace those in a model's text, given as in "k = 80, b = 2". */
#ifndef MODEL_ASSIGN_H
#define MODEL_ASSIGN_H

#include "model/model.h"

/* The names of these overrides are those of `src`. */
typedef struct {
    source src;
    override *items;
    expr **values; /* as typed */
    slong count;
} assignment_list;

/* Clear it even after a failure. */
msd_status assignments_parse(assignment_list *list, const char *typed, bool init, msd_error *error);
void assignments_clear(assignment_list *list);

/* Works out a value again, now that the name that it is for is known. */
msd_status assignment_fit(assignment_list *list, slong index, const definition *d, int name,
                          msd_error *error);

/* Sets those that name the model's parameters. Plain values are SI. */
msd_status assignments_adopt(msd_model *model, assignment_list *list, msd_error *error);

#endif
