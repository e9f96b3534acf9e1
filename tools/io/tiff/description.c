// The axes and the spacing of a file, as ImageJ, tifffile and the resolution tags give them.
#include "common/report.h"
#include "io/losses.h"
#include "io/tiff/tiff.h"
#include "io/units.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNIT_MILLIMETRE = 4, UNIT_MICROMETRE = 5, IMAGEJ_METADATA_TAG = 50839 };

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

static bool read_resolution(TIFF *tiff, double resolution[2]) {
    float x = 0, y = 0;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    if (!(x > 0 && y > 0 && isfinite(x + y)))
        return false;
    resolution[0] = x;
    resolution[1] = y;
    return true;
}

// Most programs write such dots per inch whatever the picture shows. The usual ones are also met
// rounded to dots per metre, or without their unit.
static bool is_for_printing(double dots, bool is_in_inches) {
    static const double usual[] = {72,  96,  100, 120, 144, 150, 180,  200,
                                   240, 300, 350, 360, 400, 600, 1200, 2400};
    for (size_t i = 0; i < COUNT(usual); i++)
        if (fabs(dots - usual[i]) < 0.03)
            return true;
    return is_in_inches && dots <= 9600 && dots == round(dots);
}

// Tells whether it gives a spacing.
static bool read_plain_space(TIFF *tiff, volume *image) {
    static const char *const names[] = {[RESUNIT_INCH] = "inch",
                                        [RESUNIT_CENTIMETER] = "cm",
                                        [UNIT_MILLIMETRE] = "mm",
                                        [UNIT_MICROMETRE] = "um"};
    double resolution[2];
    uint16_t code = 0;
    const char *software = "";
    tiff_find_raw_tag(tiff, TIFFTAG_RESOLUTIONUNIT, &code);
    TIFFGetField(tiff, TIFFTAG_SOFTWARE, &software);
    if (!read_resolution(tiff, resolution) ||
        (resolution[0] == 1 && resolution[1] == 1 && code < UNIT_MILLIMETRE))
        return false;
    const char *unit = code < COUNT(names) && names[code] ? names[code] : "";
    const double dots = resolution[0] * unit_ratio("inch", unit);
    // ITK always writes its spacing, as dots per inch.
    if (strcmp(software, "InsightToolkit") != 0 && resolution[0] == resolution[1] &&
        is_for_printing(dots, code == RESUNIT_INCH || !code)) {
        image->notes.dots_per_inch = round(dots);
        return false;
    }
    place_set_unit(&image->place, code == RESUNIT_INCH ? "mm" : unit);
    for (int axis = 0; axis < 2; axis++)
        image->layout.spacing[axis] = unit_ratio(unit, image->place.unit) / resolution[axis];
    return true;
}

static void read_imagej_space(TIFF *tiff, const char *text, tiff_stack *stack, volume *image) {
    static const char *const units[] = {"unit", "yunit", "zunit"};
    static const char *const origins[] = {"xorigin", "yorigin", "zorigin"};
    double *spacing = image->layout.spacing;
    const imagej_value unit = value_of(text, *units);
    const double z_step = fabs(number_of(text, "spacing", 0));
    if (*unit.text) { // ImageJ then leaves out a z step of 1
        double resolution[2] = {1, 1};
        read_resolution(tiff, resolution);
        spacing[0] = 1 / resolution[0];
        spacing[1] = 1 / resolution[1];
        place_set_unit(&image->place, unit.text);
    } else {
        stack->lacks_z_step = read_plain_space(tiff, image) && z_step == 0;
    }
    if (z_step != 0)
        spacing[2] = z_step;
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
    read_imagej_space(tiff, text, stack, image);
    const imagej_value unit = value_of(text, "tunit");
    image->time_step =
        number_of(text, "finterval", 0) * unit_in_seconds(*unit.text ? unit.text : "s");
    if (tiff_find_raw_tag(tiff, IMAGEJ_METADATA_TAG, &(uint16_t){0}))
        note_unread(image, "ImageJ's labels, Info and the like");
    if (*value_of(text, "max").text)
        note_unread(image, "ImageJ's display range");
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
