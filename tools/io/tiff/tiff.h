// TIFF files, through libtiff. A file is a list of pages, which its description folds into axes.
#ifndef TOOLS_IO_TIFF_TIFF_H
#define TOOLS_IO_TIFF_TIFF_H

#include "io/formats.h"

#include <tiffio.h>

// file.c

// It works on a copy of the stream's descriptor. NULL on failure.
TIFF *tiff_open(const stream *file, const char *mode);
// Reports the first error since the last report, and is false.
bool tiff_report(const char *path);
// Whether a decoder has made up pixels that it could not read.
bool tiff_has_guessed(void);
void tiff_forget_errors(void);
// For a tag of this page that libtiff does not know, or rejects. `value` is right for one SHORT.
bool tiff_find_raw_tag(TIFF *tiff, uint16_t tag, uint16_t *value);

// page.c

typedef struct tiff_page {
    uint32_t width, height;
    uint16_t samples, bits, format, planes;
} tiff_page;

// Of the current page.
bool tiff_describe_page(TIFF *tiff, const char *path, tiff_page *page);
imcl_type tiff_page_type(const tiff_page *page);
bool tiff_page_is_packed(const tiff_page *page);
// Writes its samples into zeroed memory, in the file's order, in whole bytes.
bool tiff_decode_page(TIFF *tiff, const char *path, const tiff_page *page, void *samples);

// description.c and ome.c

enum { MAX_STACK_AXES = 8 };

// The axes that the pages run along, from the slowest. A letter is z, c or t, or '?' if unknown.
typedef struct tiff_stack {
    int axes;
    char letters[MAX_STACK_AXES + 1];
    int64_t shape[MAX_STACK_AXES];
    char named[MAX_STACK_AXES + 1]; // these and the page's axes, if the file names them all
    bool is_described, lacks_z_step;
    int64_t pages;    // in the file
    int64_t *page_of; // for each place in the stack, or NULL if they come in order
} tiff_stack;

// It leaves out an axis of one page.
void tiff_stack_add(tiff_stack *stack, char letter, double size);

// These also set the image's spacing, unit and the like.
bool tiff_read_description(TIFF *tiff, const char *path, const tiff_page *page, tiff_stack *stack,
                           volume *image);
bool ome_read(const char *path, const char *xml, const tiff_page *page, tiff_stack *stack,
              volume *image);

// notes.c

// `has_caption` tells that the description is for people.
bool tiff_read_notes(TIFF *tiff, bool has_caption, volume *image);
// To the first page. The file has the byte order of the EXIF, and nothing yet after its header.
bool tiff_write_notes(TIFF *tiff, const char *path, const photo_notes *notes);

#endif
