/* WAV files, through libsndfile. Full scale is 1. That library brings a dozen codecs with it, so it
 * is loaded only when there is such a file to read. */
#include "log/formats.h"

#include <dlfcn.h>
#include <sndfile.h>

static bool is_wave(file_bytes file)
{
    return file.length >= 12 && !memcmp(file.bytes + 8, "WAVE", 4) &&
           (!memcmp(file.bytes, "RIFF", 4) || !memcmp(file.bytes, "RIFX", 4) ||
            !memcmp(file.bytes, "RF64", 4));
}

typedef struct {
    const char *bytes;
    sf_count_t length, at;
} memory_file;

static sf_count_t file_length(void *data)
{
    return ((const memory_file *)data)->length;
}

static sf_count_t file_tell(void *data)
{
    return ((const memory_file *)data)->at;
}

static sf_count_t file_seek(sf_count_t offset, int whence, void *data)
{
    memory_file *f = data;
    const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? f->at : f->length;
    return f->at = from + FLINT_MAX(FLINT_MIN(offset, f->length - from), -from);
}

static sf_count_t file_read(void *target, sf_count_t count, void *data)
{
    memory_file *f = data;
    count = FLINT_MAX(FLINT_MIN(count, f->length - f->at), 0);
    memcpy(target, f->bytes + f->at, (size_t)count);
    f->at += count;
    return count;
}

typedef struct {
    void *handle;
    __typeof__(sf_open_virtual) *open;
    __typeof__(sf_readf_double) *read;
    __typeof__(sf_close) *close;
    SNDFILE *sound;
} sound_library;

static void sound_library_clear(sound_library *l)
{
    if (l->sound)
        l->close(l->sound);
    if (l->handle)
        dlclose(l->handle);
}

static bool load(sound_library *l)
{
    l->handle = dlopen("libsndfile.so.1", RTLD_LAZY | RTLD_NODELETE);
    return l->handle && (*(void **)&l->open = dlsym(l->handle, "sf_open_virtual")) &&
           (*(void **)&l->read = dlsym(l->handle, "sf_readf_double")) &&
           (*(void **)&l->close = dlsym(l->handle, "sf_close"));
}

/* The library reads what is there in silence. A recorder that streams leaves the size open. */
static bool is_cut_short(file_bytes file)
{
    const uint64_t size = binary_bits(file.bytes + 4, 4, file.bytes[3] == 'X');
    return size > file.length - 7 && size < INT32_MAX - (1 << 12);
}

static msd_status read_wave(msd_log *log, file_bytes file, msd_error *error)
{
    enum { NAME_SIZE = 16 };
    memory_file in_memory = {file.bytes, (sf_count_t)file.length, 0};
    SF_VIRTUAL_IO io = {file_length, file_seek, file_read, NULL, file_tell};
    SF_INFO info = {0};
    AUTO(sound_library) l = {0};
    if (is_cut_short(file))
        return FAIL(error, MSD_INVALID, "the WAV file '%s' is cut short", log->file);
    if (!load(&l))
        return FAIL(error, MSD_IO, "reading '%s' needs libsndfile, which is not installed",
                    log->file);
    if (!(l.sound = l.open(&io, SFM_READ, &info, &in_memory)) || info.samplerate <= 0)
        return FAIL(error, MSD_INVALID,
                    "the WAV file '%s' is damaged, or in a coding that is not known", log->file);
    TRY(log_check_size(log, (double)info.frames * info.channels, error));
    AUTO_FREE double *values = NEW(double, info.frames *info.channels);
    AUTO_FREE number_column *columns = NEW(number_column, info.channels);
    AUTO(text) names = {0};
    if (l.read(l.sound, values, info.frames) != info.frames)
        return FAIL(error, MSD_INVALID, "the WAV file '%s' is cut short", log->file);
    for (int k = 0; k < info.channels; k++) {
        text_printf(&names, "channel%d", k + 1);
        text_repeat(&names, '\0', NAME_SIZE * (k + 1L) - (slong)names.length);
    }
    for (slong k = 0; k < info.channels; k++)
        columns[k] = (number_column){names.data + NAME_SIZE * k, values + (info.frames ? k : 0),
                                     (size_t)info.channels};
    TRY(log_fill(log, columns, (size_t)info.channels, (size_t)info.frames, error));
    log_set_step(log, 1. / info.samplerate);
    log->unnamed = info.channels == 1;
    return MSD_OK;
}

const log_format FORMAT_WAVE = {is_wave, read_wave};
