#ifndef TOOLS_IMCL_GEOJSON_H
#define TOOLS_IMCL_GEOJSON_H

#include "imcl/outlines.h"
#include "io/stream.h"

typedef struct features {
    const imcl_outlines *outlines;
    imcl_type label_type;
} features;

// Writes features, for output_write_with: one for each label, on a line of its own.
bool write_geojson(const void *content, stream *file);

#endif
