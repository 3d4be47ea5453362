/* The XML parts of a zip archive in memory, which are parsed as they expand. */
#ifndef MSD_LOG_ARCHIVE_H
#define MSD_LOG_ARCHIVE_H

#include "log/formats.h"

typedef struct {
    file_bytes file;
    size_t at;
    void *zip;
    const char *name;
    double expanded; /* bytes so far */
    msd_error *error;
} archive;

/* It must not move while it is open. Clear it even after a failure. */
msd_status archive_open(archive *a, file_bytes file, const char *name, msd_error *error);
void archive_clear(archive *a);
bool archive_has(archive *a, const char *part);

/* Names come without their prefixes. `close` gets the text since the last tag, and may be NULL. */
typedef struct {
    msd_status (*open)(void *data, const char *element, const char **attributes);
    msd_status (*close)(void *data, const char *element, const text *content);
} xml_handlers;

msd_status archive_parse(archive *a, const char *part, xml_handlers handlers, void *data);

/* "" if there is none. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
