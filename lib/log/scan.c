#include "log/formats.h"

#include <math.h>
#include <strings.h>

scanner scanner_new(file_bytes file)
{
    return (scanner){file.bytes + (strncmp(file.bytes, "\xef\xbb\xbf", 3) ? 0 : 3),
                     file.bytes + file.length, 1};
}

file_bytes scan_line(scanner *s)
{
    file_bytes line = {s->at, 0};
    while (s->at < s->end && *s->at != '\r' && *s->at != '\n')
        s->at++;
    line.length = (size_t)(s->at - line.bytes);
    if (s->at < s->end)
        s->at += s->at[0] == '\r' && s->at[1] == '\n' ? 2 : 1;
    s->line++;
    return line;
}

bool scan_number(double *value, scanner *s)
{
    static const char digits[] = "0123456789";
    char plain[64];
    for (s->at += strspn(s->at, " \t"); s->at < s->end && (*s->at == '\r' || *s->at == '\n');
         s->at += strspn(s->at, " \t"))
        scan_line(s);
    size_t length = *s->at == '-' || *s->at == '+';
    length += strspn(s->at + length, "0123456789.");
    const size_t exponent = length;
    if (s->at[length] && strchr("eEdD", s->at[length])) {
        length += 1 + (s->at[length + 1] == '-' || s->at[length + 1] == '+');
        length += strspn(s->at + length, digits);
    }
    if (length >= sizeof plain || s->at + length > s->end)
        return false;
    memcpy(plain, s->at, length);
    plain[exponent] = 'e';
    plain[length] = '\0';
    if (!cell_number(plain, value, NULL) || !isfinite(*value))
        return false;
    s->at += length;
    return true;
}

const char *after_word(file_bytes line, const char *word)
{
    for (size_t at = 0, length = strlen(word); at + length <= line.length; at++)
        if (!strncasecmp(line.bytes + at, word, length))
            return line.bytes + at + length;
    return NULL;
}

uint64_t binary_bits(const char *bytes, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t k = 0; k < size; k++)
        bits = bits << 8 | (unsigned char)bytes[big_endian ? k : size - 1 - k];
    return bits;
}

double binary_number(const char *bytes, size_t size, bool big_endian)
{
    const uint64_t bits = binary_bits(bytes, size, big_endian);
    const uint32_t low = (uint32_t)bits;
    float single;
    double twice;
    memcpy(&single, &low, sizeof single);
    memcpy(&twice, &bits, sizeof twice);
    return size == sizeof single ? single : twice;
}

void log_take_last_row(msd_log *log)
{
    *APPEND(log->rows, log->row_count) = log->sheet.row_count - 1;
}
