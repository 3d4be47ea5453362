/* Values that replace those in a model's text, given as in "k = 80, b = 2". */
#ifndef MODEL_ASSIGN_H
#define MODEL_ASSIGN_H

#include "model/model.h"

/* The names of these overrides are those of `src`. */
typedef struct {
    source src;
    override *items;
    slong count;
} assignment_list;

/* Clear it even after a failure. */
msd_status assignments_parse(assignment_list *list, const char *typed, bool init, msd_error *error);
void assignments_clear(assignment_list *list);

/* For a model that was defined with them: takes those that name its parameters. */
void assignments_adopt(msd_model *model, const assignment_list *list);

#endif
