// The pieces that slabs cut components into, as a forest on the host. Pieces count from 0, through
// all the slabs in turn.
#ifndef IMCL_OPS_LABEL_PIECES_H
#define IMCL_OPS_LABEL_PIECES_H

#include "imcl/status.h"

typedef struct imcl_pieces {
    bool are_in_order; // of their first voxels
    size_t count, room;
    uint64_t *parents; // each is at most its own index; in the end, each piece's label
    uint64_t *firsts;  // unless they are in order, the raster index of each one's first voxel
} imcl_pieces;

imcl_status imcl_pieces_add(imcl_pieces *pieces, size_t count);
void imcl_pieces_join(imcl_pieces *pieces, uint64_t a, uint64_t b);
// Numbers the components from 1, in the order of their first voxels.
imcl_status imcl_pieces_number(imcl_pieces *pieces, uint64_t *components);
void imcl_pieces_release(imcl_pieces *pieces);

#endif
