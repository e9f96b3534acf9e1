// Prefix sums over the GROUP items of a group.
#ifndef IMCL_COMMON_SCAN_CL
#define IMCL_COMMON_SCAN_CL

#include "imcl/common/image.cl"

// A few items each scan a rake of values; then every item adds up the rakes before its own.
#define RAKE (GROUP < 16 ? GROUP : 16)
#define RAKES (GROUP / RAKE)
// The uints of local memory that group_scan needs. The last of each rake is its sum.
#define SCAN_SPACE (RAKES * (RAKE + 1))

// The sum of the earlier items' values. Put a barrier between two uses of one `space`.
IMCL_INLINE uint group_scan(local uint *space, uint value, uint *total) {
#if GROUP == 1
    *total = value;
    return 0;
#else
    const uint item = get_local_id(0), own = item + item / RAKE;
    space[own] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < RAKES) {
        local uint *rake = space + item * (RAKE + 1);
        uint sum = 0;
#pragma unroll
        for (int i = 0; i < RAKE; i++) {
            const uint next = rake[i];
            rake[i] = sum;
            sum += next;
        }
        rake[RAKE] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = space[own], all = 0;
#pragma unroll
    for (int i = 0; i < RAKES; i++) {
        const uint sum = space[i * (RAKE + 1) + RAKE];
        before += i < item / RAKE ? sum : 0;
        all += sum;
    }
    *total = all;
    return before;
#endif
}

#endif
