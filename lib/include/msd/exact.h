/* A response with no decimals: in fractions, surds and symbols, case by case. */
#ifndef MSD_EXACT_H
#define MSD_EXACT_H

#include <msd/response.h>

typedef struct msd_exact_form msd_exact_form;

/* `expression`, in the parameters alone, has this relation to zero: ">", "<", "=" or "!=". */
typedef struct {
    const char *expression, *relation;
} msd_case_condition;

typedef struct {
    const char *name, *value;
} msd_definition;

/* Strings are in the model's syntax. `formula` is y(t) for t > 0, without impulses. */
typedef struct {
    const msd_case_condition *conditions;
    size_t condition_count;
    const msd_definition *definitions;
    size_t definition_count;
    const char *formula;
} msd_case;

/* As msd_response_new and msd_response_new_step, but the system may have symbols. */
MSD_API msd_status msd_exact_form_new(msd_exact_form **exact, const msd_system *system,
                                      const msd_drive *drive, size_t output, msd_start start,
                                      msd_error *error);
MSD_API msd_status msd_exact_form_new_step(msd_exact_form **exact, const msd_system *system,
                                           size_t input, size_t output, msd_start start,
                                           msd_error *error);
MSD_API void msd_exact_form_free(msd_exact_form *exact);

/* The real partial fractions of Y(s), for values at which no poles meet by chance. */
MSD_API size_t msd_exact_form_fraction_count(const msd_exact_form *exact);
MSD_API const char *msd_exact_form_fraction(const msd_exact_form *exact, size_t index);

/* Exactly one case holds for any positive values. There are none if the denominator has a factor
 * above the second degree. */
MSD_API size_t msd_exact_form_case_count(const msd_exact_form *exact);
MSD_API const msd_case *msd_exact_form_case(const msd_exact_form *exact, size_t index);

/* The exact form of a numeric response if it is about as short as a book's, and otherwise NULL. */
MSD_API msd_exact_form *msd_response_short_form(const msd_response *response);

#endif
