// Label images such as other programs make.
#ifndef TESTS_SUPPORT_REGIONS_H
#define TESTS_SUPPORT_REGIONS_H

#include "reference/regions.h"
#include "support/label.h"

// The components of a drawing, by value. With `has_gaps` their numbers are spread over the whole
// range of the grid's type, and some are used twice. Free the pixels with free_packed.
packed_image draw_labels(imcl_layout grid, drawing kind, bool has_gaps);
void free_packed(const packed_image *image);

imcl_image *image_of(imcl_context *context, const packed_image *packed);

// Fails the test if a reference found a fault.
#define assert_no_fault(fault) check_no_fault(fault, __FILE__, __LINE__)
void check_no_fault(const char *fault, const char *file, int line);

#endif
