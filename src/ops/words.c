#include "ops/words.h"
#include "ops/tuning.h"
#include "runtime/mailbox.h"
#include "runtime/transfer.h"

static const char source[] = "#include \"imcl/words.cl\"";

imcl_status imcl_clear_words(imcl_context *context, cl_mem words, uint32_t count) {
    const imcl_kernel kernel = {source, "", "clear_words"};
    const imcl_arg args[] = {imcl_arg_buffer(words), imcl_arg_u32(count)};
    return imcl_launch_items(context, &kernel, count, args, IMCL_COUNT(args));
}

imcl_status imcl_borrow_zeros(imcl_context *context, uint32_t count, cl_mem *words) {
    IMCL_TRY(imcl_scratch(context, count * sizeof(cl_uint), words));
    return imcl_clear_words(context, *words, count);
}

imcl_status imcl_fetch_words(imcl_context *context, cl_mem words, uint32_t count, void *host) {
    const size_t bytes = count * sizeof(cl_uint);
    if (bytes > IMCL_MAILBOX_BYTES)
        return imcl_fetch(context, words, bytes, host);
    cl_mem posted = NULL;
    IMCL_TRY(imcl_mailbox(context, &posted));
    const imcl_kernel kernel = {source, "", "copy_words"};
    const imcl_arg args[] = {imcl_arg_buffer(posted), imcl_arg_u32(count), imcl_arg_buffer(words)};
    IMCL_TRY(imcl_launch_items(context, &kernel, count, args, IMCL_COUNT(args)));
    return imcl_fetch(context, posted, bytes, host);
}
