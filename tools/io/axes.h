// The order of a volume's five axes in memory or in a file. An order is a text such as "cxyzt",
// with the fastest axis first; c is the channel and t the time.
#ifndef TOOLS_IO_AXES_H
#define TOOLS_IO_AXES_H

#include "io/volume.h"

enum { VOLUME_AXES = 5 };

int64_t volume_size_along(const volume *image, char axis);
int64_t volume_stride_along(const volume *image, char axis);
// The layout gains the axes up to this one. Too many channels to count become INT_MAX.
void volume_set_size(volume *image, char axis, int64_t size);

// Sets the strides. Axes that `order` leaves out come last.
void volume_set_order(volume *image, const char *order);
// The axes that have more than one entry.
void volume_get_order(const volume *image, char order[VOLUME_AXES + 1]);

// These take any strides. They copy `count` samples from sample `first` on, or all of them.
void volume_gather(const volume *image, const char *order, int64_t first, int64_t count, void *to);
bool volume_pack(const volume *image, const char *order, volume *packed);
bool volume_write_samples(const volume *image, const char *order, stream *file);

#endif
