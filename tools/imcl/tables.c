#include "tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Short if that reads back the same.
static bool put_real(stream *file, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", isnan(number) ? NAN : number);
    if (!isnan(number) && strtod(text, NULL) != number)
        snprintf(text, sizeof text, "%.17g", number);
    return stream_print(file, ",%s", text);
}

static bool put_integer(stream *file, imcl_int128 number) {
    const bool is_negative = number.high < 0;
    const uint64_t low = is_negative ? 0 - number.low : number.low;
    const uint64_t high = is_negative ? ~(uint64_t)number.high + (low == 0) : (uint64_t)number.high;
    uint64_t parts[] = {high >> 32, high & UINT32_MAX, low >> 32, low & UINT32_MAX};
    char text[48] = "", *first = text + sizeof text - 1;
    do {
        uint64_t rest = 0;
        for (int i = 0; i < 4; i++) {
            rest = rest << 32 | parts[i];
            parts[i] = rest / 10;
            rest %= 10;
        }
        *--first = (char)('0' + rest);
    } while (parts[0] || parts[1] || parts[2] || parts[3]);
    return stream_print(file, ",%s%s", is_negative ? "-" : "", first);
}

static bool put_values(stream *file, const volume *values, const imcl_region *region) {
    if (!imcl_type_is_float(values->layout.type) && !volume_is_scaled(values))
        return put_integer(file, region->exact_sum) && put_real(file, region->mean) &&
               put_integer(file, region->exact_min) && put_integer(file, region->exact_max) &&
               put_real(file, region->deviation);
    const double slope = values->slope, intercept = values->intercept;
    return put_real(file, slope * region->sum + intercept * (double)region->count) &&
           put_real(file, slope * region->mean + intercept) &&
           put_real(file, slope * (slope < 0 ? region->max : region->min) + intercept) &&
           put_real(file, slope * (slope < 0 ? region->min : region->max) + intercept) &&
           put_real(file, fabs(slope) * region->deviation);
}

// With "./" a spreadsheet takes no name for a formula.
static bool put_path(stream *file, const char *path) {
    bool is_written = stream_print(file, "\"%s", strchr("=+-@\t\r\n ", *path) ? "./" : "");
    for (size_t plain = 0; is_written && *path; path += plain + (path[plain] == '"')) {
        plain = strcspn(path, "\"");
        is_written =
            stream_write(file, path, plain) && (!path[plain] || stream_print(file, "\"\""));
    }
    return is_written && stream_print(file, "\",");
}

bool put_label(stream *file, int64_t label, imcl_type type) {
    return type == IMCL_U64 ? stream_print(file, "%" PRIu64, (uint64_t)label)
                            : stream_print(file, "%" PRId64, label);
}

static bool put_region(stream *file, const statistics_table *table, const imcl_region *region) {
    bool is_written = (!table->path || put_path(file, table->path)) &&
                      put_label(file, region->label, table->label_type) &&
                      stream_print(file, ",%" PRIu64, region->count) &&
                      put_real(file, region->size);
    for (int axis = 0; is_written && axis < table->axes; axis++)
        is_written =
            stream_print(file, ",%" PRId64 ",%" PRId64, region->first[axis], region->last[axis]);
    for (int axis = 0; is_written && axis < table->axes; axis++)
        is_written = put_real(file, region->centroid[axis]);
    return is_written && (!table->values || put_values(file, table->values, region)) &&
           stream_print(file, "\n");
}

bool write_statistics_header(const statistics_table *table, stream *file) {
    static const char *const boxes[] = {"x_min,x_max", "x_min,x_max,y_min,y_max",
                                        "x_min,x_max,y_min,y_max,z_min,z_max"};
    static const char *const centroids[] = {"centroid_x", "centroid_x,centroid_y",
                                            "centroid_x,centroid_y,centroid_z"};
    return stream_print(file, "%slabel,count,size,%s,%s%s\n", table->path ? "file," : "",
                        boxes[table->axes - 1], centroids[table->axes - 1],
                        table->values ? ",sum,mean,min,max,deviation" : "");
}

bool write_statistics_rows(const statistics_table *table, stream *file) {
    const imcl_statistics *statistics = table->statistics;
    bool is_written = true;
    for (size_t i = 0; is_written && i < imcl_statistics_count(statistics); i++) {
        const imcl_region region = imcl_statistics_at(statistics, i);
        is_written = put_region(file, table, &region);
    }
    return is_written;
}

bool write_statistics(const void *table, stream *file) {
    return write_statistics_header(table, file) && write_statistics_rows(table, file);
}

bool write_contours(const void *table, stream *file) {
    const contours_table *own = table;
    const imcl_contours *contours = own->contours;
    bool is_written = stream_print(file, "label,x,y\n");
    for (size_t i = 0; is_written && i < imcl_contours_count(contours); i++) {
        const imcl_contour contour = imcl_contours_at(contours, i);
        for (size_t k = 0; is_written && k < contour.count; k++)
            is_written = put_label(file, contour.label, own->label_type) &&
                         stream_print(file, ",%" PRId32 ",%" PRId32 "\n", contour.points[k].x,
                                      contour.points[k].y);
    }
    return is_written;
}
