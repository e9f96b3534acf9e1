#include "geojson.h"
#include "tables.h"

#include <inttypes.h>

// GeoJSON repeats the first point.
static bool put_ring(stream *file, imcl_ring ring) {
    bool is_written = true;
    for (size_t i = 0; is_written && i <= ring.count; i++) {
        const imcl_point *point = &ring.points[i % ring.count];
        is_written =
            stream_print(file, "%c[%" PRId32 ",%" PRId32 "]", i ? ',' : '[', point->x, point->y);
    }
    return is_written && stream_print(file, "]");
}

// Moves `next` past the rings of its label.
static bool put_feature(stream *file, const features *all, size_t *next) {
    const imcl_outlines *outlines = all->outlines;
    const size_t first = *next;
    const int64_t label = imcl_outlines_at(outlines, first).label;
    size_t pieces = 0;
    for (; imcl_outlines_at(outlines, *next).label == label; ++*next)
        pieces += !imcl_outlines_at(outlines, *next).is_hole;
    bool is_written =
        stream_print(file, "{\"type\":\"Feature\",\"properties\":{\"label\":") &&
        put_label(file, label, all->label_type) &&
        stream_print(file, "},\"geometry\":{\"type\":\"%sPolygon\",\"coordinates\":%s",
                     pieces > 1 ? "Multi" : "", pieces > 1 ? "[[" : "[");
    for (size_t i = first; is_written && i < *next; i++) {
        const imcl_ring ring = imcl_outlines_at(outlines, i);
        is_written =
            (i == first || stream_print(file, ring.is_hole ? "," : "],[")) && put_ring(file, ring);
    }
    return is_written && stream_print(file, "%s}}", pieces > 1 ? "]]" : "]");
}

bool write_geojson(const void *content, stream *file) {
    const features *all = content;
    bool is_written = stream_print(file, "{\"type\":\"FeatureCollection\",\"features\":[");
    for (size_t next = 0; is_written && next < imcl_outlines_count(all->outlines);)
        is_written = stream_print(file, next ? ",\n" : "\n") && put_feature(file, all, &next);
    return is_written && stream_print(file, "\n]}\n");
}
