#include "common/report.h"
#include "io/tiff/tiff.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static _Thread_local char first_error[256];
static _Thread_local bool has_guessed;

static void on_error(const char *module, const char *format, va_list values) {
    (void)module;
    if (*first_error)
        return;
    if (errno == ENOSPC || errno == EFBIG || errno == EDQUOT || errno == EIO || errno == EISDIR)
        snprintf(first_error, sizeof first_error, "%s", strerror(errno));
    else
        vsnprintf(first_error, sizeof first_error, format, values);
}

// The other warnings are of tags that libtiff does not know, and the like.
static void on_warning(const char *module, const char *format, va_list values) {
    if (module && (!strcmp(module, "JPEGLib") || !strncmp(module, "Fax", 3))) {
        has_guessed = true;
        on_error(module, format, values);
    }
}

static void set_handlers(void) {
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(on_warning);
}

void tiff_forget_errors(void) {
    *first_error = '\0';
    has_guessed = false;
    errno = 0;
}

TIFF *tiff_open(const stream *file, const char *mode) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_handlers);
    tiff_forget_errors();
    const int descriptor = dup(fileno(file->file));
    TIFF *tiff = TIFFFdOpen(descriptor, "the file", mode);
    if (!tiff) {
        close(descriptor);
        tiff_report(file->path);
    }
    return tiff;
}

bool tiff_report(const char *path) {
    report("%s: %s", path, *first_error ? first_error : "the file is damaged");
    *first_error = '\0';
    return false;
}

bool tiff_has_guessed(void) {
    return has_guessed;
}

bool tiff_find_raw_tag(TIFF *tiff, uint16_t tag, uint16_t *value) {
    const bool is_big = TIFFIsBigTIFF(tiff);
    const ssize_t entry_bytes = is_big ? 20 : 12;
    off_t at = (off_t)TIFFCurrentDirOffset(tiff) + (is_big ? 8 : 2);
    uint16_t words[10] = {0};
    // Of a BigTIFF's count only the low word is needed.
    if (pread(TIFFFileno(tiff), words, 2, at - (is_big && !TIFFIsBigEndian(tiff) ? 8 : 2)) != 2)
        return false;
    if (TIFFIsByteSwapped(tiff))
        TIFFSwabShort(words);
    for (int left = *words;
         left > 0 && pread(TIFFFileno(tiff), words, (size_t)entry_bytes, at) == entry_bytes;
         left--, at += entry_bytes) {
        if (TIFFIsByteSwapped(tiff))
            TIFFSwabArrayOfShort(words, COUNT(words));
        if (*words == tag) {
            *value = words[is_big ? 6 : 4];
            return true;
        }
    }
    return false;
}
