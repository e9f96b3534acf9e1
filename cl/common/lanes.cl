// The items that share one instruction stream.
#ifndef IMCL_COMMON_LANES_CL
#define IMCL_COMMON_LANES_CL

#include "imcl/common/image.cl"

// True if `has_work` is, and perhaps if another lane's is: loop on this, and test `has_work` again
// inside. Every item of the group that has not ended must make the call.
//
// NVIDIA's lanes drift apart in a loop that has atomics, and then run one by one. The vote brings
// them together again.
IMCL_INLINE bool any_lane(bool has_work) {
#ifdef __NV_CL_C_VERSION
    uint any;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, 0xffffffff;"
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(any)
                 : "r"((uint)has_work));
    return any;
#else
    return has_work;
#endif
}

#endif
