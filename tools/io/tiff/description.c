// The axes and the spacing of a file, as ImageJ, tifffile and the resolution tags give them.
#include "common/report.h"
#include "io/tiff/tiff.h"
#include "io/units.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void tiff_stack_add(tiff_stack *stack, char letter, double size) {
    if (size == 1 || stack->axes == MAX_STACK_AXES)
        return;
    stack->letters[stack->axes] = letter;
    stack->shape[stack->axes++] = size >= 1 ? (int64_t)fmin(size, 0x1p40) : 0;
}

// The rest of ImageJ's line "key=...", or "".
typedef struct imagej_value {
    char text[64];
} imagej_value;

static imagej_value value_of(const char *description, const char *key) {
    imagej_value value = {""};
    snprintf(value.text, sizeof value.text, "\n%s=", key);
    const char *found = strstr(description, value.text);
    found = found ? found + strlen(value.text) : "";
    snprintf(value.text, sizeof value.text, "%.*s", (int)strcspn(found, "\r\n"), found);
    return value;
}

static double number_of(const char *description, const char *key, double otherwise) {
    const imagej_value value = value_of(description, key);
    char *end = NULL;
    const double number = strtod(value.text, &end);
    return end > value.text && isfinite(number) ? number : otherwise;
}

static bool read_resolution(TIFF *tiff, double spacing[2]) {
    float x = 0, y = 0;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    if (!(x > 0 && y > 0 && isfinite(x + y)))
        return false;
    spacing[0] = 1.0 / x;
    spacing[1] = 1.0 / y;
    return true;
}

// Tells whether it gives a spacing. A whole number of dots per inch is for printing: most programs
// write one whatever the picture shows. ITK writes its mm as inches.
static bool read_plain_space(TIFF *tiff, volume *image) {
    double spacing[2];
    uint16_t unit = 0;
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    if (!read_resolution(tiff, spacing) || (spacing[0] == 1 && spacing[1] == 1))
        return false;
    const double dots = 1 / spacing[0];
    if ((unit == RESUNIT_INCH || !unit) && spacing[0] == spacing[1] && dots > 71 &&
        fabs(dots - round(dots)) < 0.01) {
        image->notes.dots_per_inch = round(dots);
        return false;
    }
    for (int axis = 0; axis < 2; axis++)
        image->layout.spacing[axis] = spacing[axis] * (unit == RESUNIT_INCH ? 25.4 : 1);
    place_set_unit(&image->place, unit == RESUNIT_INCH         ? "mm"
                                  : unit == RESUNIT_CENTIMETER ? "cm"
                                                               : "");
    return true;
}

static void read_imagej_space(TIFF *tiff, const char *text, volume *image) {
    static const char *const units[] = {"unit", "yunit", "zunit"};
    static const char *const origins[] = {"xorigin", "yorigin", "zorigin"};
    double *spacing = image->layout.spacing;
    const imagej_value unit = value_of(text, *units);
    if (*unit.text) {
        read_resolution(tiff, spacing);
        place_set_unit(&image->place, unit.text);
    } else {
        read_plain_space(tiff, image);
    }
    if (number_of(text, "spacing", 0) != 0)
        spacing[2] = fabs(number_of(text, "spacing", 0));
    for (int axis = 0; axis < 3; axis++) {
        spacing[axis] *= unit_ratio(value_of(text, units[axis]).text, unit.text);
        image->place.to_world.m[axis][3] =
            (axis < 2 ? 1 : -1) * number_of(text, origins[axis], 0) * spacing[axis];
    }
}

static void read_imagej(TIFF *tiff, const char *text, tiff_stack *stack, volume *image) {
    const double frames = number_of(text, "frames", 1), channels = number_of(text, "channels", 1);
    const double images = number_of(text, "images", (double)stack->pages);
    const double slices = number_of(text, "slices", images / frames / channels);
    tiff_stack_add(stack, 't', frames);
    tiff_stack_add(stack, 'z', slices);
    tiff_stack_add(stack, 'c', channels);
    if (*value_of(text, "slices").text)
        image->layout.axes = 3;
    read_imagej_space(tiff, text, image);
    const imagej_value unit = value_of(text, "tunit");
    image->time_step =
        number_of(text, "finterval", 0) * unit_in_seconds(*unit.text ? unit.text : "s");
    // A straight line is how ImageJ stores signed values.
    if (number_of(text, "cf", -1) == 0 && number_of(text, "c1", 0) != 0) {
        image->intercept = number_of(text, "c0", 0);
        image->slope = number_of(text, "c1", 0);
    }
}

// tifffile notes an array's shape and perhaps its axes: {"shape": [2, 3, 40, 50], "axes": "ZCYX"}.
static void read_shape(const char *text, const tiff_page *page, tiff_stack *stack) {
    char names[MAX_STACK_AXES + 1] = "", *end = NULL;
    double shape[MAX_STACK_AXES], in_page = 1;
    int count = 0;
    if (strstr(text, "\"axes\": "))
        sscanf(strstr(text, "\"axes\": "), "\"axes\": \"%8[A-Za-z]", names);
    text = strstr(text, "\"shape\": [") + strlen("\"shape\": [");
    for (; count < MAX_STACK_AXES && (shape[count] = strtod(text, &end)) >= 1; count++)
        text = end + strspn(end, ", ");
    for (int i = 0; i < count && names[i]; i++)
        if (shape[i] > 1)
            stack->named[strlen(stack->named)] =
                (char)(names[i] == 'S' ? 'c' : tolower((unsigned char)names[i]));
    while (count > 0 && in_page < (double)page->width * page->height * page->samples)
        in_page *= shape[--count];
    for (int i = 0; i < count; i++) {
        const char letter = (char)tolower((unsigned char)names[i]);
        tiff_stack_add(stack, (char)(letter && strchr("zct", letter) ? letter : '?'), shape[i]);
    }
    if (!strcmp(stack->letters, "?"))
        *stack->letters = 'z';
}

bool tiff_read_description(TIFF *tiff, const char *path, const tiff_page *page, tiff_stack *stack,
                           volume *image) {
    const char *text = "";
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    const bool is_imagej = !strncmp(text, "ImageJ=", strlen("ImageJ="));
    const bool is_ome = strstr(text, "<OME") || strstr(text, ":OME ");
    stack->is_described = is_imagej || is_ome || (*text == '{' && strstr(text, "\"shape\": ["));
    if (is_imagej) {
        read_imagej(tiff, text, stack, image);
        return true;
    }
    if (is_ome)
        return ome_read(path, text, page, stack, image);
    if (stack->is_described)
        read_shape(text, page, stack);
    // Pages that were added one by one each have a shape of their own.
    if (stack->axes == 0)
        tiff_stack_add(stack, 'z', (double)stack->pages);
    stack->lacks_z_step = read_plain_space(tiff, image);
    return true;
}
