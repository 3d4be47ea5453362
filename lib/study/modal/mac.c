/* The modal assurance criterion of Allemang and Brown (1982). */
#include "study/modal/mac.h"

#include "analysis/modes/modes.h"
#include "base/file.h"

#include <jansson.h>
#include <math.h>

static double correlation(const double *given, const double *own, const slong *places, size_t count)
{
    double product = 0, sizes[2] = {0, 0}, largest[2] = {0, 0};
    for (int scaled = 0; scaled < 2; scaled++)
        for (size_t k = 0; k < count; k++) {
            const double pair[] = {places[k] < 0 ? 0 : given[k],
                                   places[k] < 0 ? 0 : own[places[k]]};
            for (int side = 0; side < 2; side++) {
                largest[side] = fmax(largest[side], fabs(pair[side]));
                sizes[side] += scaled ? pow(pair[side] / largest[side], 2) : 0;
            }
            product += scaled ? pair[0] / largest[0] * pair[1] / largest[1] : 0;
        }
    const double value = product * product / (sizes[0] * sizes[1]);
    return value > 1 ? 1 : value;
}

msd_status msd_mac_new(msd_mac **mac, const msd_modes *modes, const char *const *nodes,
                       size_t node_count, const double *shapes, const double *omega, size_t count,
                       msd_error *error)
{
    AUTO_FREE slong *places = NEW(slong, node_count);
    json_t *own = json_object();
    slong shared = 0;
    *mac = NULL;
    for (slong i = 0; i < modes->node_count; i++)
        json_object_set_new(own, msd_modes_node_name(modes, (size_t)i), json_integer(i + 1));
    for (size_t k = 0; k < node_count; k++)
        shared += (places[k] = json_integer_value(json_object_get(own, nodes[k])) - 1) >= 0;
    json_decref(own);
    if (shared < 2 || count == 0)
        return FAIL(error, MSD_INVALID,
                    "shapes are compared over two nodes or more that both name, but there are %ld; "
                    "the model has '%s', and the others '%s'",
                    shared, msd_modes_node_name(modes, 0), node_count ? nodes[node_count - 1] : "");
    if ((double)count * (double)modes->count > LIMIT_SHAPE_ENTRIES)
        return FAIL(error, MSD_LIMIT, "the table of the MAC is past the limit of %d entries",
                    LIMIT_SHAPE_ENTRIES);
    msd_mac *m = *mac = NEW(msd_mac, 1);
    *m = (msd_mac){NEW(double, (slong)count * modes->count),
                   NEW(double, count),
                   NEW(double, modes->count),
                   (slong)count,
                   modes->count,
                   shared,
                   !modes->system->rounded};
    for (size_t i = 0; i < count; i++) {
        m->given_omega[i] = omega ? omega[i] : NAN;
        for (slong j = 0; j < modes->count; j++) {
            m->own_omega[j] = modes->items[j].omega;
            m->values[(slong)i * m->columns + j] =
                correlation(shapes + i * node_count, modes->items[j].shape, places, node_count);
        }
    }
    return MSD_OK;
}

static msd_status from_json(msd_mac **mac, const msd_modes *modes, const json_t *parsed,
                            const char *path, msd_error *error)
{
    const json_t *names = json_object_get(parsed, "nodes"),
                 *list = json_object_get(parsed, "modes");
    const size_t width = json_array_size(names), count = json_array_size(list);
    bool whole = width && count;
    for (size_t i = 0; i < count; i++)
        whole &= json_array_size(json_object_get(json_array_get(list, i), "shape")) == width;
    AUTO_FREE const char **nodes = NEW(const char *, width);
    AUTO_FREE double *shapes = NEW(double, whole ? width *count : 0), *omega = NEW(double, count);
    for (size_t k = 0; k < width * count && whole; k++) {
        const json_t *mode = json_array_get(list, k / width),
                     *entry = json_array_get(json_object_get(mode, "shape"), k % width);
        nodes[k % width] = json_string_value(json_array_get(names, k % width));
        whole = nodes[k % width] && json_is_number(entry);
        shapes[k] = json_number_value(entry);
        omega[k / width] = json_is_number(json_object_get(mode, "omega"))
                               ? json_number_value(json_object_get(mode, "omega"))
                               : NAN;
    }
    if (!whole)
        return FAIL(error, MSD_INVALID,
                    "'%s' needs a list of nodes, and of modes that each have a shape with a number "
                    "for every node",
                    path);
    return msd_mac_new(mac, modes, nodes, width, shapes, omega, count, error);
}

msd_status msd_mac_read(msd_mac **mac, const msd_modes *modes, const char *path, msd_error *error)
{
    AUTO(text) contents = {0};
    FILE *stream = fopen(path, "rb");
    *mac = NULL;
    if (!stream)
        return fail_io(error, "open", path);
    msd_status status = stream_read(&contents, stream, path, LIMIT_LOG_BYTES, error);
    (void)fclose(stream);
    TRY(status);
    const size_t start = strncmp(text_string(&contents), "\xef\xbb\xbf", 3) ? 0 : 3;
    json_error_t trouble;
    json_t *parsed =
        json_loadb(text_string(&contents) + start, contents.length - start, 0, &trouble);
    if (!parsed) {
        error_set(error, MSD_INVALID, "this is not JSON in UTF-8: %s", trouble.text);
        error_place(error, path, FLINT_MAX(trouble.line, 1));
        return MSD_INVALID;
    }
    status = from_json(mac, modes, parsed, path, error);
    json_decref(parsed);
    return status;
}

void msd_mac_free(msd_mac *mac)
{
    if (mac)
        FREE_ALL(mac->values, mac->given_omega, mac->own_omega, mac);
}

double msd_mac_value(const msd_mac *mac, size_t given, size_t own)
{
    return given < (size_t)mac->rows && own < (size_t)mac->columns
               ? mac->values[given * (size_t)mac->columns + own]
               : NAN;
}
