#include "common/report.h"
#include "io/nrrd.h"
#include "io/units.h"

#include <string.h>

// ITK wants as many axes as the space has, so a slice that lies freely in space gets a third.
static int spatial_axes(const volume *image) {
    const place *own = &image->place;
    const double *up = own->to_world.m[2];
    if (image->layout.axes == 2 && !own->nrrd_space && up[0] == 0 && up[1] == 0 && up[3] == 0)
        return 2;
    return own->dimensions > image->layout.axes ? own->dimensions : image->layout.axes;
}

// ITK takes every NRRD to be in mm.
static const char *unit_for(const volume *image) {
    return unit_in_metres(image->place.unit) > 1e-3 ? "mm" : image->place.unit;
}

// Adding zero turns -0 into 0.
static double coordinate(const volume *image, const Nrrd *header, int row, int column) {
    return place_affine(&image->place, &image->layout).m[row][column] *
               nrrd_sign(header->space, row) * unit_ratio(image->place.unit, unit_for(image)) +
           0.0;
}

static void describe_axis(const volume *image, char role, const Nrrd *header, NrrdAxisInfo *axis) {

    const int channels = image->layout.channels;
    axis->size = (size_t)volume_size_along(image, role);
    if (role == 'c') {
        axis->kind = nrrdKindVector;
        if (image->channel_kind == CHANNELS_COLOUR && channels >= 3)
            axis->kind = channels == 3 ? nrrdKindRGBColor : nrrdKindRGBAColor;
    } else if (role == 't') {
        axis->kind = nrrdKindList; // ITK would count the kind "time" as a fourth axis in space
        axis->label = airStrdup("time");
        if (image->time_step > 0) {
            axis->spacing = image->time_step;
            axis->units = airStrdup("s");
        }
    } else {
        axis->kind = nrrdKindDomain;
        for (int row = 0; row < (int)header->spaceDim; row++)
            axis->spaceDirection[row] = coordinate(image, header, row, role - 'x');
    }
}

static void describe(const volume *image, const char *order, Nrrd *header) {
    const place *own = &image->place;
    header->type = nrrd_types[image->layout.type];
    header->dim = (unsigned)strlen(order);
    header->spaceDim = (unsigned)spatial_axes(image);
    if (header->spaceDim == 3)
        header->space = own->nrrd_space ? own->nrrd_space : nrrdSpaceLeftPosteriorSuperior;
    for (int row = 0; row < (int)header->spaceDim; row++) {
        header->spaceOrigin[row] = coordinate(image, header, row, 3);
        header->spaceUnits[row] = *own->unit ? airStrdup(unit_for(image)) : NULL;
    }
    for (unsigned i = 0; i < header->dim; i++)
        describe_axis(image, order[i], header, &header->axis[i]);
}

// The "./" keeps a name from being read as a keyword, or losing its first blanks.
static bool name_data_file(const char *path, stream *file) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (strpbrk(name, "%\r\n"))
        return FAIL("%s: a header cannot name a file with a %% or a line end; use .nrrd",
                    file->path);
    return stream_print(file, "data file: ./%s\n", name);
}

static bool write_header(Nrrd *header, NrrdIoState *state, stream *file, stream *data) {
    state->format = nrrdFormatNRRD;
    state->encoding = data == file ? nrrdEncodingGzip : nrrdEncodingRaw;
    state->skipData = state->skipFormatURL = AIR_TRUE;
    char *text = NULL;
    const bool is_written = (!nrrdStringWrite(&text, header, state) || nrrd_report(file->path)) &&
                            stream_write(file, text, strlen(text));
    free(text);
    return is_written && (data == file ? stream_print(file, "\n") && stream_start_deflating(file)
                                       : name_data_file(data->path, file));
}

bool nrrd_write(const volume *image, stream *file, stream *data) {
    char order[2 * VOLUME_AXES];
    snprintf(order, sizeof order, "%s%.*s%s",
             image->layout.channels > 1 || image->channel_kind == CHANNELS_VECTOR ? "c" : "",
             spatial_axes(image), "xyz", image->times > 1 ? "t" : "");
    Nrrd *header = nrrdNew();
    NrrdIoState *state = nrrdIoStateNew();
    bool is_written = (header && state) || FAIL("out of memory");
    if (is_written) {
        describe(image, order, header);
        header->data = image->pixels; // teem checks that there are some
        is_written =
            write_header(header, state, file, data) && volume_write_samples(image, order, data);
    }
    if (state)
        nrrdIoStateNix(state);
    nrrdNix(header);
    return is_written;
}
