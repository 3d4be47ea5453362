#include "log/archive.h"

#include <expat.h>
#include <minizip/unzip.h>

/* No cell or tag of a workbook comes near the second. */
enum { CHUNK = 1 << 16, LONGEST_TOKEN = 1 << 20, DEEPEST = 100 };

static voidpf open_bytes(voidpf data, const void *name, int mode)
{
    (void)name;
    (void)mode;
    return data;
}

static uLong read_bytes(voidpf data, voidpf stream, void *target, uLong count)
{
    archive *a = data;
    (void)stream;
    count = FLINT_MIN(count, a->file.length - a->at);
    memcpy(target, a->file.bytes + a->at, count);
    a->at += count;
    return count;
}

static ZPOS64_T tell(voidpf data, voidpf stream)
{
    (void)stream;
    return ((const archive *)data)->at;
}

static long seek(voidpf data, voidpf stream, ZPOS64_T offset, int origin)
{
    archive *a = data;
    (void)stream;
    offset += origin == ZLIB_FILEFUNC_SEEK_SET   ? 0
              : origin == ZLIB_FILEFUNC_SEEK_CUR ? a->at
                                                 : a->file.length;
    a->at = FLINT_MIN(offset, a->file.length);
    return offset > a->file.length ? -1 : 0;
}

static int succeed(voidpf data, voidpf stream)
{
    (void)data;
    (void)stream;
    return 0;
}

static msd_status fail_damaged(const archive *a)
{
    return FAIL(a->error, MSD_INVALID, "the workbook '%s' is cut short or damaged", a->name);
}

msd_status archive_open(archive *a, file_bytes file, const char *name, msd_error *error)
{
    zlib_filefunc64_def in_memory = {open_bytes, read_bytes, NULL, tell, seek, succeed, succeed, a};
    *a = (archive){file, .name = name, .error = error};
    a->zip = unzOpen2_64(name, &in_memory);
    return a->zip ? MSD_OK : fail_damaged(a);
}

void archive_clear(archive *a)
{
    if (a->zip)
        unzClose(a->zip);
}

bool archive_has(archive *a, const char *part)
{
    enum { IN_ANY_CASE = 2 };
    return unzLocateFile(a->zip, part, IN_ANY_CASE) == UNZ_OK;
}

static const char *local_name(const char *name)
{
    return strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    while (*attributes && strcmp(local_name(*attributes), name) != 0)
        attributes += 2;
    return *attributes ? attributes[1] : "";
}

typedef struct {
    archive *a;
    XML_Parser parser;
    xml_handlers handlers;
    void *data;
    text content;
    int depth;
    msd_status status; /* the first failure sticks */
} parsing;

static void parsing_clear(parsing *p)
{
    XML_ParserFree(p->parser);
    text_clear(&p->content);
    unzCloseCurrentFile(p->a->zip);
}

static void go_on_if(parsing *p, msd_status status)
{
    p->status = status;
    if (status)
        XML_StopParser(p->parser, XML_FALSE);
}

static void on_open(void *data, const char *element, const char **attributes)
{
    parsing *p = data;
    text_truncate(&p->content, 0);
    if (!p->status)
        go_on_if(p, ++p->depth > DEEPEST
                        ? fail_damaged(p->a)
                        : p->handlers.open(p->data, local_name(element), attributes));
}

static void on_close(void *data, const char *element)
{
    parsing *p = data;
    p->depth--;
    if (!p->status && p->handlers.close)
        go_on_if(p, p->handlers.close(p->data, local_name(element), &p->content));
    text_truncate(&p->content, 0);
}

static void on_text(void *data, const char *bytes, int length)
{
    parsing *p = data;
    if (p->content.length < LONGEST_TOKEN)
        text_add_bytes(&p->content, bytes, (size_t)length);
}

/* A workbook has none, and its entities could expand without end. */
static void on_document_type(void *data, const char *name, const char *system_id,
                             const char *public_id, int has_subset)
{
    parsing *p = data;
    (void)name;
    (void)system_id;
    (void)public_id;
    (void)has_subset;
    go_on_if(p, fail_damaged(p->a));
}

msd_status archive_parse(archive *a, const char *part, xml_handlers handlers, void *data)
{
    unz_file_info64 about;
    if (!archive_has(a, part) ||
        unzGetCurrentFileInfo64(a->zip, &about, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        return fail_damaged(a);
    /* No more than this is ever expanded. If there is more, the checksum fails. */
    if ((a->expanded += (double)about.uncompressed_size) > LIMIT_LOG_BYTES)
        return FAIL(a->error, MSD_LIMIT, "'%s' expands past the size limit of %d MiB", a->name,
                    LIMIT_LOG_BYTES >> 20);
    if (unzOpenCurrentFile(a->zip) != UNZ_OK)
        return fail_damaged(a);
    AUTO(parsing) p = {a, XML_ParserCreate(NULL), handlers, .data = data};
    AUTO_FREE char *chunk = NEW(char, CHUNK);
    if (!p.parser)
        return FAIL(a->error, MSD_NO_MEMORY, "out of memory in reading '%s'", a->name);
    XML_SetUserData(p.parser, &p);
    XML_SetElementHandler(p.parser, on_open, on_close);
    XML_SetCharacterDataHandler(p.parser, on_text);
    XML_SetStartDoctypeDeclHandler(p.parser, on_document_type);
    long fed = 0, parsed = 0;
    for (int got = 1; got; fed += got) {
        got = unzReadCurrentFile(a->zip, chunk, CHUNK);
        parsed = FLINT_MAX(parsed, XML_GetCurrentByteIndex(p.parser));
        if (got < 0 || fed - parsed > LONGEST_TOKEN ||
            XML_Parse(p.parser, chunk, got, got == 0) != XML_STATUS_OK)
            return p.status ? p.status : fail_damaged(a);
    }
    return unzCloseCurrentFile(a->zip) == UNZ_OK ? MSD_OK : fail_damaged(a);
}
