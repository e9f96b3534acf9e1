// Device memory, and copies to, from and within it.
#include "call.h"
#include "handle.h"

FUNCTION(allocate) {
    imcl_context *context = NULL;
    Py_ssize_t bytes = 0;
    if (!PyArg_ParseTuple(args, "O&n", to_context, &context, &bytes))
        return NULL;
    const imcl_layout layout = imcl_layout_1d(IMCL_U8, bytes);
    imcl_image *image = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const bool was_made = resume(thread, imcl_image_create(context, &layout, &image));
    return handle_if(was_made, MEMORY, image);
}

static bool are_packed_alike(const imcl_image *first, const imcl_image *second) {
    const imcl_layout *a = imcl_image_layout(first), *b = imcl_image_layout(second);
    const imcl_layout packed = imcl_layout_like(a, a->type, b->channels);
    bool are_alike = a->type == b->type && a->channels == b->channels &&
                     (a->channels == 1 || (a->channel_stride == packed.channel_stride &&
                                           b->channel_stride == packed.channel_stride));
    for (int i = 0; i < 3; i++)
        are_alike &= a->size[i] == b->size[i] &&
                     (a->size[i] == 1 ||
                      (a->stride[i] == packed.stride[i] && b->stride[i] == packed.stride[i]));
    return are_alike;
}

// A plain transfer needs no kernel and no scratch memory.
static imcl_status copy_images(const call_frame *call) {
    imcl_image *from = call->images[0], *to = call->images[1];
    void *source = call->buffers[0].buf, *target = call->buffers[1].buf;
    if (from && to && !source != !target && are_packed_alike(from, to))
        return source ? imcl_image_write(to, source) : imcl_image_read(from, target);
    return imcl_convert(from, to);
}

FUNCTION(copy) {
    call_frame call;
    return none_if(begin_call(&call, args, "") && end_call(&call, copy_images(&call)));
}

FUNCTION(convert) {
    call_frame call;
    return none_if(begin_call(&call, args, "") &&
                   end_call(&call, imcl_convert(call.images[0], call.images[1])));
}

PyMethodDef memory_functions[] = {ENTRY(allocate), ENTRY(copy), ENTRY(convert), {0}};
