#include "io/units.h"
#include "common/report.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct unit {
    double size;
    const char *names[9]; // ours, the others, and NULL
} unit;

// In metres.
static const unit lengths[] = {
    {0, {"", "pixel"}},
    {1e-10, {"angstrom", "\u00C5", "\u212B", "\\u00C5", "\xC5"}},
    {1e-9, {"nm", "nanometer", "nanometre"}},
    {1e-6, {"um", "micron", "micrometer", "micrometre", "\u00B5m", "\u03BCm", "\\u00B5m", "\xB5m"}},
    {1e-3, {"mm", "millimeter", "millimetre"}},
    {1e-2, {"cm", "centimeter", "centimetre"}},
    {0.0254, {"inch", "inches", "in"}},
    {1, {"m", "meter", "metre"}},
};

// In seconds.
static const unit durations[] = {
    {1e-3, {"ms", "msec", "millisecond"}},
    {1, {"s", "sec", "second"}},
    {60, {"min", "minute"}},
    {3600, {"h", "hr", "hour"}},
};

// A symbol has no plural: "ms" are no metres.
static bool spells(const char *text, const char *name) {
    const size_t length = strlen(name);
    return !strncasecmp(text, name, length) &&
           (!text[length] || (length > 2 && !strcasecmp(text + length, "s")));
}

static const unit *find_unit(const unit *units, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++)
        for (const char *const *name = units[i].names; *name; name++)
            if (spells(text, *name))
                return &units[i];
    return NULL;
}

void place_set_unit(place *own, const char *text) {
    const unit *known = find_unit(lengths, COUNT(lengths), text);
    snprintf(own->unit, sizeof own->unit, "%s", known ? *known->names : text);
    // It goes into other headers, where it must stay one piece of text.
    for (char *letter = own->unit; *letter; letter++)
        if ((unsigned char)*letter < ' ' || strchr("\"\\=", *letter))
            *letter = '_';
}

double unit_in_metres(const char *text) {
    const unit *known = find_unit(lengths, COUNT(lengths), text);
    return known ? known->size : 0;
}

double unit_in_seconds(const char *text) {
    const unit *known = find_unit(durations, COUNT(durations), text);
    return known ? known->size : 0;
}

double unit_ratio(const char *from, const char *to) {
    const double a = unit_in_metres(from), b = unit_in_metres(to);
    return a > 0 && b > 0 ? a / b : 1;
}
