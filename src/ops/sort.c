#include "ops/sort.h"
#include "ops/defines.h"
#include "ops/scan.h"
#include "ops/tuning.h"
#include "ops/words.h"
#include "runtime/layout.h"

enum { FEW_ITEMS = 4096 };
enum { MOST_RANKED = 512 }; // comparing all pairs of so many takes less than a few launches

typedef struct sort_job {
    imcl_context *context;
    imcl_defines defines;
    cl_mem keys, order, spare;
    uint32_t count;
} sort_job;

static imcl_kernel kernel_named(const sort_job *job, const char *name) {
    return (imcl_kernel){"#include \"imcl/sort.cl\"", job->defines.text, name};
}

static void swap_orders(sort_job *job) {
    cl_mem sorted = job->spare;
    job->spare = job->order;
    job->order = sorted;
}

static imcl_status sort_by_rank(sort_job *job) {
    const imcl_kernel mover = kernel_named(job, "move_by_rank");
    const imcl_arg args[] = {imcl_arg_buffer(job->keys), imcl_arg_buffer(job->order),
                             imcl_arg_u32(job->count), imcl_arg_buffer(job->spare)};
    swap_orders(job);
    return imcl_launch_items(job->context, &mover, job->count, args, IMCL_COUNT(args));
}

static imcl_status find_key_bits(const sort_job *job, uint64_t *key_bits) {
    cl_uint halves[2];
    cl_mem found = NULL;
    IMCL_TRY(imcl_borrow_zeros(job->context, IMCL_COUNT(halves), &found));
    const imcl_kernel finder = kernel_named(job, "find_key_bits");
    const imcl_arg args[] = {imcl_arg_buffer(job->keys), imcl_arg_buffer(job->order),
                             imcl_arg_u32(job->count), imcl_arg_buffer(found)};
    IMCL_TRY(imcl_launch_items(job->context, &finder, job->count, args, IMCL_COUNT(args)));
    IMCL_TRY(imcl_fetch_words(job->context, found, IMCL_COUNT(halves), halves));
    *key_bits = (uint64_t)halves[1] << 32 | halves[0] | 1; // a call that prepares needs a pass
    return IMCL_OK;
}

static imcl_status sort_by_digits(sort_job *job, uint64_t key_bits) {
    imcl_context *context = job->context;
    if (key_bits == IMCL_UNKNOWN_BITS)
        IMCL_TRY(find_key_bits(job, &key_bits));
    // Short rows are quick, and long ones leave fewer counts to scan.
    const imcl_tuning tuning = imcl_tuning_for(context);
    const int digits = 1 << tuning.digit_bits;
    const int each = imcl_power_of_two(imcl_max(job->count / FEW_ITEMS, tuning.fewest_sorted),
                                       tuning.most_sorted);
    const int64_t items = imcl_divide_up(job->count, each);
    const imcl_kernel counter = kernel_named(job, "count_digits");
    const imcl_kernel mover = kernel_named(job, "move_by_digit");
    cl_mem counts = NULL;
    IMCL_TRY(imcl_scratch(context, (size_t)(items * digits) * sizeof(cl_uint), &counts));
    for (uint32_t shift = 0; shift < 64 && key_bits >> shift;
         shift += (uint32_t)tuning.digit_bits) {
        const imcl_arg args[] = {imcl_arg_buffer(job->keys), imcl_arg_buffer(job->order),
                                 imcl_arg_u32(job->count),   imcl_arg_u32((uint32_t)each),
                                 imcl_arg_u32(shift),        imcl_arg_buffer(counts),
                                 imcl_arg_buffer(job->spare)};
        IMCL_TRY(imcl_launch_items(context, &counter, items, args, IMCL_COUNT(args) - 1));
        IMCL_TRY(imcl_scan(context, counts, items * digits, NULL));
        IMCL_TRY(imcl_launch_items(context, &mover, items, args, IMCL_COUNT(args)));
        swap_orders(job);
    }
    return IMCL_OK;
}

imcl_status imcl_sort(imcl_context *context, cl_mem keys, imcl_type type, uint64_t key_bits,
                      uint32_t count, cl_mem *order) {
    sort_job job = {context, {""}, keys, *order, .count = count};
    imcl_define_type(&job.defines, "KEY", imcl_type_bits(type));
    imcl_define(&job.defines, "IS_SIGNED", imcl_type_is_signed(type));
    imcl_define(&job.defines, "DIGIT_BITS", imcl_tuning_for(context).digit_bits);
    IMCL_TRY(imcl_scratch(context, count * sizeof(cl_uint), &job.spare));
    // A call that only prepares does not know the count, and the digits need every program.
    const bool has_few = count <= MOST_RANKED && !context->prepare_depth;
    IMCL_TRY(has_few ? sort_by_rank(&job) : sort_by_digits(&job, key_bits));
    *order = job.order;
    return IMCL_OK;
}
