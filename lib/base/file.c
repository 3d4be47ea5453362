#include "base/file.h"
#include "base/memory.h"

#include <iconv.h>
#include <string.h>
#include <utf8proc.h>

msd_status stream_read(text *contents, FILE *stream, const char *name, size_t limit,
                       msd_error *error)
{
    enum { CHUNK = 1 << 16 };
    for (size_t got = CHUNK; got == CHUNK;) {
        if (contents->length + CHUNK >= contents->capacity)
            TRY(memory_reserve(2 * (double)contents->capacity, name, error));
        got = fread(text_reserve(contents, CHUNK), 1, CHUNK, stream);
        text_truncate(contents, contents->length + got);
        if (contents->length > limit)
            return FAIL(error, MSD_LIMIT, "'%s' is past the size limit of %zu MiB", name,
                        limit >> 20);
    }
    return ferror(stream) ? fail_io(error, "read", name) : MSD_OK;
}

msd_status stream_drain(FILE *stream, text *pending, msd_error *error)
{
    size_t length = pending->length;
    bool written = fwrite(text_string(pending), 1, length, stream) == length && !fflush(stream);
    text_truncate(pending, 0);
    return written ? MSD_OK : fail_io(error, "write the result", NULL);
}

msd_status text_add_decoded(text *out, const char *bytes, size_t length, const char *encoding,
                            const char *name, msd_error *error)
{
    size_t left = length, room = 4 * length;
    TRY(memory_reserve((double)room, name, error));
    iconv_t decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder == -1)
        return FAIL(error, MSD_INVALID,
                    "there is no encoding '%s'; usual ones are windows-1252, utf-16 and shift_jis",
                    encoding);
    char *from = (char *)bytes, *to = text_reserve(out, room);
    const bool whole = iconv(decoder, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(decoder);
    text_truncate(out, (size_t)(to - out->data));
    return whole ? MSD_OK
                 : FAIL(error, MSD_INVALID, "'%s' is not in %s at byte %zu, or is cut short there",
                        name, encoding, length - left + 1);
}

size_t utf8_valid_length(const char *bytes, size_t length)
{
    size_t i = 0;
    while (i < length && bytes[i]) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = 1;
        if (bytes[i] & 0x80)
            size = utf8proc_iterate((const utf8proc_uint8_t *)bytes + i,
                                    (utf8proc_ssize_t)(length - i), &code);
        if (size < 0)
            break;
        i += (size_t)size;
    }
    return i;
}

bool msd_string_is_utf8(const char *string)
{
    return utf8_valid_length(string, strlen(string)) == strlen(string);
}
