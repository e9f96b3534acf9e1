// Floods of packed u16 reliefs, with a queue for each level. They are false when out of memory.
#ifndef REFERENCE_FLOOD_H
#define REFERENCE_FLOOD_H

#include "imcl/watershed.h"

typedef struct reference_relief {
    const imcl_layout *grid;
    const uint16_t *values;
    const uint8_t *mask; // or NULL
} reference_relief;

bool reference_watershed(reference_relief relief, const uint32_t *seeds,
                         const imcl_watershed_params *params, uint32_t *labels);
bool reference_maxima(reference_relief relief, const imcl_maxima_params *params, uint8_t *maxima);

#endif
