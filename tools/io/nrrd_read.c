#include "common/report.h"
#include "io/losses.h"
#include "io/nrrd.h"
#include "io/units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// The error has a line for each function that it passed, with the cause last.
bool nrrd_report(const char *path) {
    char *lines = biffGetDone(NRRD);
    for (size_t end = strlen(lines); end && lines[end - 1] == '\n';)
        lines[--end] = '\0';
    const char *cause = strrchr(lines, '\n') ? strrchr(lines, '\n') : lines;
    report("%s: %.300s", path, strstr(cause, ": ") ? strstr(cause, ": ") + 2 : cause);
    free(lines);
    return false;
}

static bool is_labelled(const NrrdAxisInfo *axis, const char *label) {
    return axis->label && !strcasecmp(axis->label, label);
}

// 'c', 't', or 0 for an axis in space.
static char role_of(const NrrdAxisInfo *axis, bool has_directions) {
    if (axis->kind == nrrdKindTime || is_labelled(axis, "time") || is_labelled(axis, "frame"))
        return 't';
    if (has_directions)
        return isfinite(axis->spaceDirection[0]) ? 0 : 'c';
    return axis->kind && !nrrdKindIsDomain(axis->kind) ? 'c' : 0;
}

static bool has_directions(const Nrrd *header) {
    for (unsigned i = 0; i < header->dim && header->spaceDim; i++)
        if (isfinite(header->axis[i].spaceDirection[0]))
            return true;
    return false;
}

// Each coordinate of the space has a unit of its own.
static double into_place(const Nrrd *header, int row, const place *own) {
    const char *unit = header->spaceUnits[row];
    return nrrd_sign(header->space, row) * unit_ratio(unit ? unit : "", own->unit);
}

static void describe_spatial_axis(const Nrrd *header, const NrrdAxisInfo *axis, int own,
                                  volume *image) {
    affine *to_world = &image->place.to_world;
    if (image->place.dimensions) {
        for (int row = 0; row < image->place.dimensions; row++)
            to_world->m[row][own] =
                into_place(header, row, &image->place) * axis->spaceDirection[row];
        image->layout.spacing[own] = affine_step(to_world, own);
        return;
    }
    const double cells = (double)axis->size - (axis->center == nrrdCenterNode);
    if (axis->units && !*image->place.unit)
        place_set_unit(&image->place, axis->units);
    const double scale = unit_ratio(axis->units ? axis->units : "", image->place.unit);
    const double step = isfinite(axis->spacing) ? axis->spacing : (axis->max - axis->min) / cells;
    image->layout.spacing[own] = scale * step;
    if (isfinite(axis->min + step))
        to_world->m[own][3] = scale * nrrd_sign(0, own) *
                              (axis->min + (axis->center == nrrdCenterNode ? 0 : step / 2));
}

// ITK gives a series a space of four dimensions.
static double time_step_of(const Nrrd *header, const NrrdAxisInfo *axis) {
    const double step = header->spaceDim == 4 ? axis->spaceDirection[3] : axis->spacing;
    return step > 0 ? step * unit_in_seconds(axis->units && *axis->units ? axis->units : "s") : 0;
}

static bool describe_axes(const char *path, const Nrrd *header, char order[VOLUME_AXES + 1],
                          volume *image) {
    for (unsigned i = 0, spatial = 0; i < header->dim; i++) {
        const NrrdAxisInfo *axis = &header->axis[i];
        char role = role_of(axis, image->place.dimensions);
        if (!role && spatial < 3)
            describe_spatial_axis(header, axis, (int)spatial, image);
        if (!role)
            role = "xyzt"[spatial < 3 ? spatial++ : 3];
        if (strchr(order, role) && axis->size == 1)
            continue;
        if (strchr(order, role))
            return FAIL("%s: the image has more axes than x, y, z, time and channels", path);
        order[strlen(order)] = role;
        volume_set_size(image, role, axis->size < INT64_MAX ? (int64_t)axis->size : INT64_MAX);
        if (role == 't')
            image->time_step = time_step_of(header, axis);
        if (axis->kind == nrrdKindRGBColor || axis->kind == nrrdKindRGBAColor)
            image->channel_kind = CHANNELS_COLOUR;
    }
    return true;
}

// A file may have no voxel size at all, but not just some of it.
static void settle_spacing(volume *image) {
    double *spacing = image->layout.spacing;
    bool has_any = image->place.dimensions;
    for (int axis = 0; axis < image->layout.axes; axis++)
        has_any = has_any || !isnan(spacing[axis]);
    for (int axis = 0; axis < image->layout.axes; axis++) {
        if (spacing[axis] != 0 && isfinite(spacing[axis]))
            continue;
        if (has_any && image->layout.size[axis] > 1)
            snprintf(image->spacing_doubt, sizeof image->spacing_doubt,
                     "the voxel size along %c is %g", "xyz"[axis], spacing[axis]);
        spacing[axis] = 1;
    }
}

// A negative spacing is a direction.
static void state_mirroring(volume *image) {
    double *spacing = image->layout.spacing;
    if (spacing[0] > 0 && spacing[1] > 0 && spacing[2] > 0)
        return;
    image->place.to_world = place_affine(&image->place, &image->layout);
    image->place.dimensions = image->layout.axes;
    for (int axis = 0; axis < 3; axis++)
        spacing[axis] = fabs(spacing[axis]);
}

static bool describe(const char *path, const Nrrd *header, char order[VOLUME_AXES + 1],
                     volume *image) {
    place *own = &image->place;
    while (nrrd_types[image->layout.type] != header->type)
        if (image->layout.type++ == IMCL_F64)
            return FAIL("%s: voxels of type block are not plain numbers", path);
    if (has_directions(header))
        own->dimensions = header->spaceDim < 3 ? (int)header->spaceDim : 3;
    own->nrrd_space = header->spaceDim == 3 ? header->space : nrrdSpaceUnknown;
    if (header->spaceDim && header->spaceUnits[0])
        place_set_unit(own, header->spaceUnits[0]);
    if (!describe_axes(path, header, order, image))
        return false;
    for (int row = 0; row < 3 && row < (int)header->spaceDim; row++)
        if (isfinite(header->spaceOrigin[row]))
            own->to_world.m[row][3] = into_place(header, row, own) * header->spaceOrigin[row];
    if (own->dimensions)
        affine_complete(&own->to_world, image->layout.axes);
    settle_spacing(image);
    state_mirroring(image);
    if (nrrdKeyValueSize(header))
        note_unread(image, "key/value pairs");
    if (header->spaceDim && isfinite(header->measurementFrame[0][0]))
        note_unread(image, "a measurement frame");
    return true;
}

static bool data_path(const NrrdIoState *state, unsigned index, char path[PATH_MAX]) {
    const char *name = state->dataFNFormat ? state->dataFNFormat : state->dataFN[index];
    const size_t folder = *name == '/' ? 0 : (size_t)snprintf(path, PATH_MAX, "%s/", state->path);
    if (folder >= PATH_MAX)
        return FAIL("%s: the name is too long", state->path);
    if (state->dataFNFormat)
        snprintf(path + folder, PATH_MAX - folder, name,
                 state->dataFNMin + (int)index * state->dataFNStep);
    else
        snprintf(path + folder, PATH_MAX - folder, "%s", name);
    return true;
}

// Spares the files that the header names, and adds up their sizes. `path` is left at the last.
static bool visit_data_files(const NrrdIoState *state, char path[PATH_MAX], double *bytes) {
    const unsigned count =
        state->dataFNFormat
            ? (unsigned)((state->dataFNMax - state->dataFNMin) / state->dataFNStep + 1)
            : state->dataFNArr->len;
    for (unsigned i = 0; i < count; i++) {
        struct stat facts;
        if (!data_path(state, i, path) || !outputs_spare(path))
            return false;
        *bytes += stat(path, &facts) == 0 ? (double)facts.st_size : 0;
    }
    return true;
}

static bool is_swapped(const NrrdIoState *state) {
    return state->encoding->endianMatters && state->endian && state->endian != airMyEndian();
}

static bool read_streamed(stream *file, const NrrdIoState *state, const char *order,
                          volume_part *part, volume *image) {
    if (state->encoding == nrrdEncodingGzip &&
        !(stream_start_inflating(file) && stream_skip(file, state->byteSkip)))
        return false;
    return read_pixels(file, order, is_swapped(state), part, image);
}

// teem's own loading would clear all the memory that the header claims, before it looks for data.
static bool decode(const stream *file, Nrrd *header, NrrdIoState *state, volume *image) {
    if (!allocate_pixels(file->path, image))
        return false;
    if (state->encoding->read(file->file, image->pixels, (size_t)volume_samples(image), header,
                              state))
        return nrrd_report(file->path);
    header->data = image->pixels;
    if (is_swapped(state))
        nrrdSwapEndian(header);
    header->data = NULL;
    return true;
}

static bool load_several(const char *path, double stored_bytes, Nrrd *header,
                         const NrrdIoState *state, volume *image) {
    if (stored_bytes * (state->encoding->isCompression ? 0x1p16 : 1) <
        (double)volume_samples(image))
        return FAIL("%s: the header claims more voxels than its files hold", path);
    const bool is_loaded = !nrrdLoad(header, path, NULL) || nrrd_report(path);
    image->pixels = header->data;
    header->data = NULL;
    return is_loaded;
}

static bool read_image(const char *path, Nrrd *header, NrrdIoState *state, volume_part *part,
                       volume *image) {
    char order[VOLUME_AXES + 1] = "", detached[PATH_MAX] = "";
    double stored_bytes = 0;
    if (!describe(path, header, order, image) ||
        !visit_data_files(state, detached, &stored_bytes) || !check_part(path, part, image))
        return false;
    stream file = {.path = *detached ? detached : path, .file = state->dataFile};
    if (file.file && (state->encoding == nrrdEncodingRaw ||
                      (state->encoding == nrrdEncodingGzip && state->byteSkip >= 0))) {
        state->dataFile = NULL;
        return stream_close(&file, read_streamed(&file, state, order, part, image));
    }
    volume_set_order(image, order);
    return part->is_header_enough ||
           (file.file ? decode(&file, header, state, image)
                      : load_several(path, stored_bytes, header, state, image));
}

static bool is_safe_pattern(const char *line) {
    const char *percent = strchr(line, '%');
    if (!percent || strncasecmp(line, "data", strlen("data")) != 0 || strstr(line, ":="))
        return true;
    const char *width = percent + 1 + strspn(percent + 1, "0");
    return width[isdigit((unsigned char)*width) != 0] == 'd' && !strchr(width, '%');
}

// teem would try another file as a picture or a table, and gives a pattern of names to sprintf.
static bool check_header(const stream *file) {
    char line[PATH_MAX];
    const size_t mark = strlen("NRRD000");
    if (!fgets(line, sizeof line, file->file) || strncmp(line, "NRRD000", mark) != 0 ||
        line[mark] < '1' || line[mark] > '6' || !strchr("\r\n", line[mark + 1]))
        return FAIL("%s: this is not a NRRD file", file->path);
    while (fgets(line, sizeof line, file->file) && !strchr("\r\n", *line))
        if (!is_safe_pattern(line))
            return FAIL("%s: a data file's name may have one %%, as in %%d or %%03d", file->path);
    return true;
}

bool nrrd_read(const char *path, volume_part *part, volume *image) {
    Nrrd *header = nrrdNew();
    NrrdIoState *state = nrrdIoStateNew();
    bool is_read = (header && state) || FAIL("out of memory");
    if (is_read) {
        stream file;
        nrrdStateVerboseIO = 0;
        state->skipData = state->keepNrrdDataFileOpen = AIR_TRUE;
        is_read = stream_open(path, &file) && stream_close(&file, check_header(&file)) &&
                  (!nrrdLoad(header, path, state) || nrrd_report(path)) &&
                  read_image(path, header, state, part, image);
        airFclose(state->dataFile);
    }
    if (state)
        nrrdIoStateNix(state);
    nrrdNuke(header);
    return is_read;
}
