#include "blas/fit.h"
#include "common/report.h"

#include <clblast_c.h>

bool blas_fit_to(const imcl_device_info *device) {
    if (device->max_group_size >= BLAS_GROUP)
        return true;
    size_t group = 1;
    while (2 * group <= device->max_group_size)
        group *= 2;
    const CLBlastStatusCode results[] = {
        CLBlastOverrideParameters(device->id, "Xaxpy", CLBlastPrecisionSingle, 3,
                                  (const char *[]){"VW", "WGS", "WPT"},
                                  (const size_t[]){4, group, 1}),
        CLBlastOverrideParameters(device->id, "Xdot", CLBlastPrecisionSingle, 2,
                                  (const char *[]){"WGS1", "WGS2"}, (const size_t[]){group, group}),
    };
    return (!results[0] && !results[1]) ||
           FAIL("CLBlast cannot work in groups of %zu items", group);
}
