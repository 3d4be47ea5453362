/* A model as written, with any values that replace those in its text. */
#ifndef MSD_MODEL_H
#define MSD_MODEL_H

#include <msd/base.h>
#include <stdio.h>

typedef struct msd_model msd_model;

/* Parses and checks a model. `name` stands for the file in messages. Any matrix that it names is
 * read from the disk; for text that you do not trust, use an msd_reader. */
MSD_API msd_status msd_model_parse(msd_model **model, const char *contents, const char *name,
                                   msd_error *error);

/* The same for the file at `path`, in whose folder the paths in it start. */
MSD_API msd_status msd_model_read(msd_model **model, const char *path, msd_error *error);

/* The same for the rest of `stream`, which stays open. */
MSD_API msd_status msd_model_read_stream(msd_model **model, FILE *stream, const char *name,
                                         msd_error *error);

/* Changes to either do not reach the other. */
MSD_API msd_model *msd_model_copy(const msd_model *model);
MSD_API void msd_model_free(msd_model *model);

/* Has what is made from the model from now on call `handler` as its long jobs go: eliminations,
 * poles, residues, simulations, sampling, sweeps, tuning, fits, orbits and the search of a large
 * frequency response. That is at most ten times a second, from any of the job's threads but only
 * one at a time. If it returns false, the job fails with MSD_CANCELLED. A single call of FLINT or
 * LAPACK runs to its end. */
MSD_API void msd_model_on_progress(msd_model *model, msd_progress_handler *handler, void *data);

/* Reads models as those three do, but with a say in how. */
typedef struct msd_reader msd_reader;

MSD_API msd_reader *msd_reader_new(void);
MSD_API void msd_reader_free(msd_reader *reader);

/* Returns a stream, which the library reads and closes, or NULL with errno set. It is called once
 * for each file, and only while the model is being read. */
typedef FILE *msd_file_opener(const char *path, void *data);

/* Replaces fopen for the files that a model names. NULL refuses them all. */
MSD_API void msd_reader_set_opener(msd_reader *reader, msd_file_opener *opener, void *data);

/* Values as for msd_model_set, which are put in before any loop runs. Names that are not parameters
 * of the model are passed over. A plain value is SI. */
MSD_API void msd_reader_preset(msd_reader *reader, const char *assignments);

/* Has @NAME in a model stand for a square matrix, in place of a file. It is given by rows, or as
 * `count` entries whose rows and columns count from 0, and is checked as a file's is. */
MSD_API void msd_reader_add_matrix(msd_reader *reader, const char *name, const double *values,
                                   size_t size);
MSD_API void msd_reader_add_sparse_matrix(msd_reader *reader, const char *name, const size_t *rows,
                                          const size_t *columns, const double *values, size_t count,
                                          size_t size);

MSD_API msd_status msd_reader_parse(msd_model **model, const msd_reader *reader,
                                    const char *contents, const char *name, msd_error *error);
MSD_API msd_status msd_reader_read(msd_model **model, const msd_reader *reader, const char *path,
                                   msd_error *error);
MSD_API msd_status msd_reader_read_stream(msd_model **model, const msd_reader *reader, FILE *stream,
                                          const char *name, msd_error *error);

/* Replaces definitions of parameters by constants, given as in "k = 80 N/mm, b = 2*sqrt(5)".
 * Parameters and loops that use them follow.
 * Objects already made from the model do not change. */
MSD_API msd_status msd_model_set(msd_model *model, const char *assignments, msd_error *error);

/* The same for one finite value. One that 15 digits can spell means that decimal exactly. */
MSD_API msd_status msd_model_set_value(msd_model *model, const char *parameter, double value,
                                       msd_error *error);

/* Replaces or adds values before t = 0, given as in "x = 0.5, x' = -2". */
MSD_API msd_status msd_model_set_init(msd_model *model, const char *assignments, msd_error *error);

/* Whether it is a characteristic equation, LEFT = RIGHT, which stands for 1/(LEFT - RIGHT). */
MSD_API bool msd_model_is_characteristic(const msd_model *model);

/* Whether it is a bare polynomial, whose roots count as the system's poles. */
MSD_API bool msd_model_is_polynomial(const msd_model *model);

/* Whether it is written as Y(s) or X(s), and so is more likely a signal than a transfer function.
 */
MSD_API bool msd_model_is_transform(const msd_model *model);

/* Whether it has friction, a stop, backlash or a spring that yields. */
MSD_API bool msd_model_has_contacts(const msd_model *model);

/* The parameters and inputs that are declared, but that nothing in the model uses. */
MSD_API const char *msd_model_unused_name(const msd_model *model, size_t index);

/* Whether every parameter that the equations and outputs use has a value. */
MSD_API bool msd_model_has_values(const msd_model *model);

/* The same, counting those in initial values too. */
MSD_API bool msd_model_has_all_values(const msd_model *model);

/* Parameters in the order in which the text first names them, and nodes and vars in that of the
 * equations. The names last until the model is changed or freed. */
MSD_API size_t msd_model_parameter_count(const msd_model *model);
MSD_API const char *msd_model_parameter_name(const msd_model *model, size_t index);
MSD_API size_t msd_model_unknown_count(const msd_model *model);
MSD_API const char *msd_model_unknown_name(const msd_model *model, size_t index);

/* In the order declared. */
MSD_API const char *msd_model_input_name(const msd_model *model, size_t index);
MSD_API const char *msd_model_output_name(const msd_model *model, size_t index);

/* As defined or set; NaN if it has no value. */
MSD_API double msd_model_parameter_value(const msd_model *model, size_t index);

/* The unit that its definition is typed in, such as "N/mm"; NULL if that has none, or is a formula.
 */
MSD_API char *msd_model_parameter_typed_unit(const msd_model *model, size_t index);

/* Whether its definition uses other parameters, and so follows them. */
MSD_API bool msd_model_parameter_is_derived(const msd_model *model, size_t index);

/* The value of a constant expression such as "2*pi/w", which may use the model's parameters. */
MSD_API msd_status msd_model_evaluate(double *value, const msd_model *model, const char *expression,
                                      msd_error *error);

/* The same in a unit such as "s" or "%", from which it is converted if it has a unit of its own. In
 * "rad/s", 5 Hz is 10 pi; in "Hz", 60 rpm is 1. */
MSD_API msd_status msd_model_evaluate_in(double *value, const msd_model *model,
                                         const char *expression, const char *in_unit,
                                         msd_error *error);

/* The SI unit of a parameter or a signal, such as "N s/m"; NULL if the model does not tell it. */
MSD_API char *msd_model_unit(const msd_model *model, const char *name);

typedef enum {
    MSD_PLAIN_IS_SI = 1, /* a value with no unit is SI, even where another unit is likelier */
    MSD_RAW_LOGS = 2     /* the numbers in logs, tables and spectra are taken as they stand */
} msd_convention;

/* A sum of those. With 0, the default, logs are converted from the units that they name, and
 * msd_model_set refuses a plain value other than 0 for a parameter defined in a unit such as N/mm.
 */
MSD_API void msd_model_set_conventions(msd_model *model, unsigned conventions);

/* Of the text in its tables, by a name that iconv knows. NULL, the default, is UTF-8. */
MSD_API void msd_model_set_encoding(msd_model *model, const char *encoding);

/* Has modes leave out any force that is not symmetric stiffness or damping, which is otherwise an
 * error. If the forces together are not symmetric, all are left out. */
MSD_API void msd_model_set_passive(msd_model *model, bool passive);

/* Makes a parameter of each new name in a signal or a constant, such as w in "sin(w*t)", so that it
 * can be set or stay a symbol. */
MSD_API msd_status msd_model_add_parameters(msd_model *model, const char *expression,
                                            msd_error *error);

/* Closes unit negative feedback: the input becomes a var, equal to a new input r less the output.
 * Either name may be NULL if the model has only one. */
MSD_API msd_status msd_model_close_loop(msd_model *model, const char *input, const char *output,
                                        msd_error *error);

/* Opens the loop at a var or a named output. Whatever used it then takes a new first input, and the
 * one output, L, is the loop gain times that, signed for negative feedback. */
MSD_API msd_status msd_model_break_loop(msd_model *model, const char *var, msd_error *error);

/* Adds the derivative of an output as a last one, named with a prime. It replaces any added before.
 */
MSD_API msd_status msd_model_add_rate(msd_model *model, const char *output, msd_error *error);

/* If gravity is a number and the name g is free, makes it that parameter, so that a weight in
 * symbols is m g. */
MSD_API void msd_model_name_gravity(msd_model *model);

/* Has everything made from the model be for small changes from an equilibrium: the one that a
 * search finds nearest to `init`, with the inputs at zero. `about`, which may be NULL, sets inputs
 * or another start, as in "u = 2, th = 3". Its faults are reported when a system is made. */
MSD_API void msd_model_linearize(msd_model *model, const char *about);

/* Replaces each delay by its Pade approximant of this order, or with 0 keeps it. */
MSD_API msd_status msd_model_set_pade(msd_model *model, size_t order, msd_error *error);

/* Called on the thread that caused the warning. `warning` lasts only for the call. */
typedef void msd_warning_handler(const msd_error *warning, void *data);

/* Receives the warnings of every object made from the model from now on. NULL, the default,
 * drops them. */
MSD_API void msd_model_on_warning(msd_model *model, msd_warning_handler *handler, void *data);

#endif
