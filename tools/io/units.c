#include "io/units.h"
#include "common/report.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct unit {
    double metres;
    const char *names[8]; // the first is ours
} units[] = {
    {0, {"", "pixel", "pixels"}},
    {1e-10, {"angstrom", "\u00C5", "\u212B", "\\u00C5", "\xC5"}},
    {1e-9, {"nm", "nanometer", "nanometre"}},
    {1e-6, {"um", "micron", "microns", "micrometer", "\u00B5m", "\u03BCm", "\\u00B5m", "\xB5m"}},
    {1e-3, {"mm", "millimeter", "millimetre"}},
    {1e-2, {"cm", "centimeter", "centimetre"}},
    {0.0254, {"inch", "in"}},
    {1, {"m", "meter", "metre"}},
};

static const struct unit *find_unit(const char *text) {
    for (size_t i = 0; i < COUNT(units); i++)
        for (size_t name = 0; name < COUNT(units[i].names) && units[i].names[name]; name++)
            if (!strcasecmp(text, units[i].names[name]))
                return &units[i];
    return NULL;
}

void place_set_unit(place *own, const char *text) {
    const struct unit *known = find_unit(text);
    snprintf(own->unit, sizeof own->unit, "%s", known ? *known->names : text);
    // It goes into other headers, where it must stay one piece of text.
    for (char *letter = own->unit; *letter; letter++)
        if ((unsigned char)*letter < ' ' || strchr("\"\\=", *letter))
            *letter = '_';
}

double unit_in_metres(const char *text) {
    const struct unit *known = find_unit(text);
    return known ? known->metres : 0;
}

double unit_in_seconds(const char *text) {
    static const struct {
        const char *name;
        double seconds;
    } times[] = {{"s", 1}, {"sec", 1}, {"ms", 1e-3}, {"msec", 1e-3}, {"min", 60}, {"h", 3600}};
    for (size_t i = 0; i < COUNT(times); i++)
        if (!strcasecmp(text, times[i].name))
            return times[i].seconds;
    return 0;
}

double unit_ratio(const char *from, const char *to) {
    const double a = unit_in_metres(from), b = unit_in_metres(to);
    return a > 0 && b > 0 ? a / b : 1;
}
