#include "faults/tour.h"
#include "drivers/watch.h"

// One case for each way through an operation's host code.
static const char filter[] =
    "noise/signed-nearest,sparse/spacing-nearest,spiral,by-value,label/1x1,label/2x2,noise/sum,"
    "all-i64,largest,corners,magnitude,u8-sigma16,laplacian,masked,sigma1000,live,blend,pyramid,"
    "side17,curves,zoom-nearest,field,convert,threshold,morphology,mirror,per-label,maxima,"
    "blobs/masked,outlines";

static void visit(imcl_context *context, const selected_case *chosen, stop *made) {
    memcpy(made->name, chosen->name, sizeof made->name);
    workload *work = &made->work;
    assert_true(workload_draw(chosen, NULL, work) && workload_open(work, context));
    assert_true(workload_digest_inputs(work, &made->inputs));
    assert_ok(work->operation->run(work));
    assert_true(workload_fetch(work) && workload_is_right(work));
    made->results = workload_digest(work);
    workload_close(work);
}

int open_tour(void **state) {
    static selection selected;
    static tour made;
    open_context(state);
    made.context = *state;
    const wishes wanted = {.are_checks = true, .most_voxels = 8192, .filter = filter};
    select_cases(imcl_context_device(made.context), &wanted, &selected);
    assert_in_range(selected.count, 24, COUNT(made.stops));
    for (made.count = 0; made.count < selected.count; made.count++)
        visit(made.context, &selected.cases[made.count], &made.stops[made.count]);
    *state = &made;
    return 0;
}

int open_shared_tour(void **state) {
    watch_share_programs();
    return open_tour(state);
}

int close_tour(void **state) {
    tour *made = *state;
    for (size_t i = 0; i < made->count; i++)
        workload_release(&made->stops[i].work);
    imcl_context_release(made->context);
    return 0;
}

bool gives_results(const stop *wanted, workload *work) {
    return work->operation->run(work) == IMCL_OK && workload_fetch(work) &&
           workload_digest(work) == wanted->results;
}
