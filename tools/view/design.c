#include "view/view.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *asked_text(const design *d, const char *key)
{
    const char *typed = json_string_value(json_object_get(d->question, key));
    return typed && *typed ? typed : NULL;
}

double asked_number(const design *d, const char *key)
{
    const json_t *value = json_object_get(d->question, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

json_t *finite_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *describe_failure(const msd_error *error)
{
    return json_pack("{s:o?, s:o?, s:i, s:i, s:o?}", "message", json_string(error->message), "file",
                     json_string(error->file), "line", error->line, "column", error->column,
                     "corrected", json_string(error->corrected));
}

/* Only plain files under the model's folder, and no hidden ones. A missing file gets the same
 * answer as a forbidden one, so that nothing is learnt of the rest of the disk. */
static FILE *open_in_folder(const char *path, void *data)
{
    const char *folder = data;
    char *real =
        folder ? realpath(*path == '/'
                              ? path
                              : join_words(&(word_list){(const char *[]){folder, path}, 2}, "/"),
                          NULL)
               : NULL;
    const size_t length = real && strcmp(folder, "/") != 0 ? strlen(folder) : 0;
    struct stat status;
    FILE *file = real && !strncmp(real, folder, length) && real[length] == '/' &&
                         !strstr(real + length, "/.") && stat(real, &status) == 0 &&
                         S_ISREG(status.st_mode)
                     ? fopen(real, "rb")
                     : NULL;
    free(real);
    errno = file ? 0 : ENOENT;
    return file;
}

static void keep_warning(const msd_error *warning, void *warnings)
{
    json_object_set_new(warnings, warning->message, json_true());
}

/* Each in the unit that it was typed in. */
static json_t *list_parameters(const msd_model *model)
{
    enum { MOST_LISTED = 200 };
    json_t *list = json_array();
    for (size_t i = 0; i < msd_model_parameter_count(model) && i < MOST_LISTED; i++) {
        const char *typed = own_string(msd_model_parameter_typed_unit(model, i));
        double size = 1;
        if (typed &&
            msd_model_evaluate(&size, model,
                               join_words(&(word_list){(const char *[]){"1 [", typed, "]"}, 3}, ""),
                               NULL))
            typed = NULL;
        json_array_append_new(
            list,
            json_pack("{s:s, s:o, s:s?, s:b}", "name", msd_model_parameter_name(model, i), "value",
                      finite_number(msd_model_parameter_value(model, i) / (typed ? size : 1)),
                      "unit", typed, "derived", msd_model_parameter_is_derived(model, i)));
    }
    return list;
}

static json_t *list_names(const msd_model *model, const char *(*name_at)(const msd_model *, size_t))
{
    enum { MOST_LISTED = 200 };
    json_t *list = json_array();
    for (size_t i = 0; i < MOST_LISTED && name_at(model, i); i++)
        json_array_append_new(list, json_string(name_at(model, i)));
    return list;
}

/* A choice that an edit has made stale gives way to the first. */
static void choose(design *d, const char *key, const char *list_key,
                   const char *(*name_at)(const msd_model *, size_t))
{
    json_t *names = list_names(d->model, name_at), *chosen = json_array_get(names, 0), *name;
    size_t i;
    json_array_foreach(names, i, name) chosen =
        json_equal(name, json_object_get(d->question, key)) ? name : chosen;
    json_object_set(d->answer, key, chosen ? chosen : json_null());
    json_object_set_new(d->answer, list_key, names);
}

msd_status design_read(design *d, const subject *about)
{
    msd_reader *reader = own_reader(msd_reader_new());
    const json_t *values = json_object_get(d->question, "set");
    const char *text = asked_text(d, "text"), *signal = asked_text(d, "drive"),
               *start = asked_text(d, "init");
    json_t *value, *warnings = json_object();
    const char *name;
    json_object_set_new(d->answer, "warnings", warnings);
    msd_reader_set_opener(reader, open_in_folder, (void *)about->folder);
    msd_status status = msd_reader_parse(&d->as_typed, reader, text ? text : "",
                                         about->path ? about->path : "<model>", &failure);
    if (!status && signal)
        status = msd_model_add_parameters(d->as_typed, signal, &failure);
    if (status)
        return status;
    json_object_set_new(d->answer, "parameters", list_parameters(d->as_typed));
    d->model = msd_model_copy(d->as_typed);
    msd_model_on_warning(d->model, keep_warning, warnings);
    for (size_t i = 0; !status && (name = msd_model_parameter_name(d->as_typed, i)); i++)
        if (json_is_string(value = json_object_get(values, name)))
            status = msd_model_set(
                d->model,
                join_words(&(word_list){(const char *[]){name, json_string_value(value)}, 2},
                           " = "),
                &failure);
    if (!status && start)
        status = msd_model_set_init(d->model, start, &failure);
    if (status)
        return status;
    json_object_set_new(d->answer, "values", list_parameters(d->model));
    json_object_set_new(d->answer, "node", json_string(msd_model_unknown_name(d->model, 0)));
    choose(d, "input", "inputs", msd_model_input_name);
    choose(d, "output", "outputs", msd_model_output_name);
    const char *input = json_string_value(json_object_get(d->answer, "input"));
    d->drive = msd_drive_new();
    msd_drive_set_opener(d->drive, open_in_folder, (void *)about->folder);
    return input ? msd_drive_add_signal(d->drive, input, signal ? signal : "0", &failure) : MSD_OK;
}
