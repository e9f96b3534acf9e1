#ifndef TOOLS_IMCL_GEOJSON_H
#define TOOLS_IMCL_GEOJSON_H

#include "io/stream.h"

// Writes imcl_outlines, for output_write_with: a feature for each label, on a line of its own.
bool write_geojson(const void *outlines, stream *file);

#endif
