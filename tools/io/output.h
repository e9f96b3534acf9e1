// Outputs that appear whole or not at all: each is written under another name, then renamed.
// Those that are not committed are removed at exit, or on a signal that ends the program.
#ifndef TOOLS_IO_OUTPUT_H
#define TOOLS_IO_OUTPUT_H

#include "io/stream.h"
#include "io/volume.h"

typedef struct output output;

typedef enum output_kind {
    OUTPUT_VOLUME = 1,
    OUTPUT_PREVIEW = 2,
    OUTPUT_TABLE = 4,
    OUTPUT_PHOTO = 8,
    OUTPUT_VIDEO = 16,
    OUTPUT_OUTLINES = 32,
    OUTPUT_LABELS = 64, // or a mask: a volume whose values must stay exact
} output_kind;

// What a format keeps of a volume, beside its values.
typedef enum format_holds {
    HOLDS_SPACING = 1, // and the time step
    HOLDS_ORIGIN = 2,
    HOLDS_DIRECTIONS = 4,
    HOLDS_NIFTI_HEADER = 8, // and so a slope and an intercept
    HOLDS_TIFF_ORIENTATION = 16,
    HOLDS_NOTES = 32, // EXIF, XMP, a profile and dots per inch
    HOLDS_IPTC = 64,
    HOLDS_COLOUR_CHUNKS = 128,
    HOLDS_ANY_UNIT = 256,
} format_holds;

// For a file that has been read or begun.
const char *format_name(const char *path);
format_holds format_holds_what(const char *path);

// Call this before the work, so that a bad name or folder fails at once. NULL on failure.
output *output_begin(const char *path, output_kind kind);

const char *output_path(const output *file);

// Whether an output begun so far would state the input's doubted spacing as if it were known.
bool outputs_would_hide_doubt(const volume *input);

// Without a file these do nothing.
bool output_write(output *file, const volume *image);
bool output_write_with(output *file, bool (*write)(const void *data, stream *file),
                       const void *data);

// Fails if an output begun so far would replace this input. The readers of images call it.
bool outputs_spare(const char *input);

// Notes what the file's format will not keep of this. output_write does so by itself.
void output_note_losses(output *file, const volume *image);

// Puts all outputs begun so far in place, and prints what they leave out.
bool outputs_commit(void);
// The same for those begun after `older`, which may be NULL; or it removes them.
bool outputs_commit_after(const output *older);
void outputs_discard_after(const output *older);

#endif
