// OME-TIFF's description, which expat parses.
#include "common/report.h"
#include "io/losses.h"
#include "io/tiff/tiff.h"
#include "io/units.h"

#include <ctype.h>
#include <expat.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct reading {
    const tiff_page *page;
    tiff_stack *stack;
    volume *image;
    int images;
    int64_t planes;              // 0 unless the file has that many pages
    bool is_scattered, is_aside; // the second, if this image only shows the first
} reading;

static const char *attribute(const char **pairs, const char *name, char axis, const char *ending) {
    char whole[32];
    snprintf(whole, sizeof whole, "%s%.1s%s", name, (const char[]){(char)toupper(axis), 0}, ending);
    while (*pairs && strcmp(*pairs, whole) != 0)
        pairs += 2;
    return *pairs ? pairs[1] : NULL;
}

static double number(const char **pairs, const char *name, char axis, double otherwise) {
    const char *text = attribute(pairs, name, axis, "");
    return text && isfinite(strtod(text, NULL)) ? strtod(text, NULL) : otherwise;
}

static void read_spacing(const char **pairs, volume *image) {
    char missing = 0;
    bool has_any = false;
    for (const char *axis = "xyz"; *axis; axis++) {
        const char *unit = attribute(pairs, "PhysicalSize", *axis, "Unit");
        const double size = number(pairs, "PhysicalSize", *axis, 0);
        if (size > 0 && !has_any)
            place_set_unit(&image->place, unit ? unit : "um");
        if (size > 0)
            image->layout.spacing[*axis - 'x'] =
                size * unit_ratio(unit ? unit : "um", image->place.unit);
        else if (number(pairs, "Size", *axis, 2) > 1)
            missing = *axis;
        has_any = has_any || size > 0;
    }
    if (has_any && missing)
        snprintf(image->spacing_doubt, sizeof image->spacing_doubt,
                 "the voxel size along %c is not given", missing);
}

static void read_pixels_element(const char **pairs, reading *state) {
    const char *order = attribute(pairs, "DimensionOrder", 0, "");
    const char *unit = attribute(pairs, "TimeIncrement", 0, "Unit");
    if (!order || strlen(order) != VOLUME_AXES)
        order = "XYZCT";
    double planes = 1;
    for (int i = VOLUME_AXES - 1; i >= 2; i--) {
        const char axis = (char)tolower((unsigned char)order[i]);
        double size = number(pairs, "Size", axis, 1);
        if (axis == 'c')
            size = ceil(size / state->page->samples);
        tiff_stack_add(state->stack, (char)(strchr("zct", axis) ? axis : '?'), size);
        planes *= size >= 1 ? floor(size) : 0;
    }
    state->planes = planes <= (double)state->stack->pages ? (int64_t)planes : 0;
    state->is_scattered = planes > (double)state->stack->pages;
    read_spacing(pairs, state->image);
    state->image->time_step =
        number(pairs, "TimeIncrement", 0, 0) * unit_in_seconds(unit ? unit : "s");
}

// A run of planes, and the page where it starts. Pages count from 1 here, so that 0 is none.
static void read_tiff_data(const char **pairs, reading *state) {
    tiff_stack *stack = state->stack;
    if (!state->planes || (!stack->page_of && !(stack->page_of = calloc((size_t)state->planes,
                                                                        sizeof *stack->page_of))))
        return;
    double first = 0;
    for (int i = 0; i < stack->axes; i++)
        first = first * (double)stack->shape[i] + number(pairs, "First", stack->letters[i], 0);
    const double page = number(pairs, "IFD", 0, 0);
    const double count =
        number(pairs, "PlaneCount", 0, attribute(pairs, "IFD", 0, "") ? 1 : (double)state->planes);
    if (!(first >= 0 && page >= 0 && count >= 0 && first + count <= (double)state->planes &&
          page + count <= (double)stack->pages)) {
        state->is_scattered = true;
        return;
    }
    for (int64_t i = 0; i < (int64_t)count; i++)
        stack->page_of[(int64_t)first + i] = (int64_t)page + i + 1;
}

static void on_element(void *user, const char *name, const char **pairs) {
    reading *state = user;
    name = strchr(name, ':') ? strchr(name, ':') + 1 : name;
    if (!strcmp(name, "Image")) {
        const char *title = attribute(pairs, "Name", 0, "");
        state->is_aside = state->images > 0 && title &&
                          (!strcasecmp(title, "thumbnail") || !strcasecmp(title, "label") ||
                           !strcasecmp(title, "macro"));
    }
    if (state->is_aside)
        return;
    if (!strcmp(name, "Pixels") && ++state->images == 1)
        read_pixels_element(pairs, state);
    if (!strcmp(name, "TiffData") && state->images == 1)
        read_tiff_data(pairs, state);
}

bool ome_read(const char *path, const char *xml, const tiff_page *page, tiff_stack *stack,
              volume *image) {
    reading state = {page, stack, .image = image};
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        return FAIL("out of memory");
    XML_SetUserData(parser, &state);
    XML_SetStartElementHandler(parser, on_element);
    XML_Parse(parser, xml, (int)strnlen(xml, INT_MAX), true);
    const enum XML_Error error = XML_GetErrorCode(parser);
    XML_ParserFree(parser);
    if (error)
        return FAIL("%s: the OME description is damaged: %s", path, XML_ErrorString(error));
    if (state.images > 1)
        return FAIL("%s describes %d separate images; export one of them", path, state.images);
    if (state.images == 0) // another file has the description
        tiff_stack_add(stack, '?', (double)stack->pages);
    for (int64_t i = 0; stack->page_of && i < state.planes; i++)
        state.is_scattered = state.is_scattered || stack->page_of[i]-- == 0;
    note_unread(image, "the rest of the OME description");
    return !state.is_scattered ||
           FAIL("%s: some of the image's planes are missing, or lie in other files", path);
}
