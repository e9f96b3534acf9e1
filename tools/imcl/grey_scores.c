// CLBlast takes the sums, in f32. So that no digits are lost on the way there, the host centres the
// images and takes their difference, and scales each of the three to at most 1.
#include "grey_scores.h"
#include "blas/fit.h"
#include "common/allocate.h"
#include "common/report.h"
#include "io/axes.h"

#include <clblast_c.h>
#include <math.h>
#include <stdlib.h>

// A piece is short enough for f32 to sum it well.
enum { PIECE = 1 << 20 };
enum { FIRST, SECOND, DIFFERENCE, VECTORS, PRODUCT = VECTORS };

typedef struct scoring {
    const volume *images[2];
    long double means[2];
    cl_command_queue queue;
    cl_mem vectors, results;
    double *values;
    float *scaled;
    long double sums[PRODUCT + 1]; // of each vector's squares, and of the images' product
    double largest;
} scoring;

static bool worked(int result) {
    return result == 0 || FAIL("CLBlast or the device failed with error %d", result);
}

static bool find_mean(const char *path, const volume *image, long double *mean) {
    const long double first =
        volume_value_at(image, 0); // about which a constant image sums to exactly 0
    long double sum = 0;
    for (int64_t i = 0; i < volume_samples(image); i++)
        sum += volume_value_at(image, i) - first;
    *mean = first + sum / (long double)volume_samples(image);
    return isfinite(*mean) || FAIL("%s has NaN or infinite values", path);
}

static void fill_vectors(const scoring *job, int64_t first, size_t count, double scales[VECTORS]) {
    for (size_t i = 0; i < count; i++) {
        const long double a = volume_value_at(job->images[0], first + (int64_t)i),
                          b = volume_value_at(job->images[1], first + (int64_t)i);
        job->values[FIRST * count + i] = (double)(a - job->means[0]);
        job->values[SECOND * count + i] = (double)(b - job->means[1]);
        job->values[DIFFERENCE * count + i] = (double)(a - b);
    }
    for (size_t vector = 0; vector < VECTORS; vector++) {
        const double *values = job->values + vector * count;
        double peak = 0;
        for (size_t i = 0; i < count; i++)
            peak = fabs(values[i]) > peak ? fabs(values[i]) : peak;
        scales[vector] = peak > 0 ? peak : 1;
        for (size_t i = 0; i < count; i++)
            job->scaled[vector * count + i] = (float)(values[i] / scales[vector]);
    }
}

static bool add_piece(scoring *job, int64_t first, size_t count) {
    static const size_t pairs[][2] = {
        {FIRST, FIRST}, {SECOND, SECOND}, {DIFFERENCE, DIFFERENCE}, [PRODUCT] = {FIRST, SECOND}};
    double scales[VECTORS];
    float sums[COUNT(pairs)];
    fill_vectors(job, first, count, scales);
    int result = clEnqueueWriteBuffer(job->queue, job->vectors, CL_TRUE, 0,
                                      VECTORS * count * sizeof(float), job->scaled, 0, NULL, NULL);
    for (size_t i = 0; !result && i < COUNT(pairs); i++)
        result = CLBlastSdot(count, job->results, i, job->vectors, pairs[i][0] * count, 1,
                             job->vectors, pairs[i][1] * count, 1, &job->queue, NULL);
    if (!worked(result) || !worked(clEnqueueReadBuffer(job->queue, job->results, CL_TRUE, 0,
                                                       sizeof sums, sums, 0, NULL, NULL)))
        return false;
    for (size_t i = 0; i < COUNT(pairs); i++)
        job->sums[i] += (long double)sums[i] * scales[pairs[i][0]] * scales[pairs[i][1]];
    job->largest = fmax(job->largest, sums[DIFFERENCE] > 0 ? scales[DIFFERENCE] : 0);
    return true;
}

static bool add_pieces(scoring *job, imcl_context *context) {
    const int64_t total = volume_samples(job->images[0]);
    const size_t most = total < PIECE ? (size_t)total : PIECE;
    cl_int results[2] = {0};
    job->queue = imcl_context_queue(context);
    job->vectors = clCreateBuffer(imcl_context_cl(context), CL_MEM_READ_WRITE,
                                  VECTORS * most * sizeof(float), NULL, &results[0]);
    job->results = clCreateBuffer(imcl_context_cl(context), CL_MEM_READ_WRITE,
                                  COUNT(job->sums) * sizeof(float), NULL, &results[1]);
    bool is_added = worked(results[0]) && worked(results[1]) &&
                    (job->values = allocate(VECTORS * most * sizeof *job->values)) &&
                    (job->scaled = allocate(VECTORS * most * sizeof *job->scaled));
    for (int64_t first = 0; is_added && first < total; first += PIECE)
        is_added = add_piece(job, first, total - first < PIECE ? (size_t)(total - first) : PIECE);
    CLBlastClearCache(); // its programs hold on to the context
    if (job->vectors)
        clReleaseMemObject(job->vectors);
    if (job->results)
        clReleaseMemObject(job->results);
    free(job->values);
    free(job->scaled);
    return is_added;
}

bool score_greys(verb_job *job, const char *path, const volume *second, grey_scores *scores) {
    char order[VOLUME_AXES + 1];
    volume alike = {0};
    volume_get_order(&job->input, order);
    scoring all = {.images = {&job->input, &alike}};
    const bool is_scored =
        volume_pack(second, order, &alike) && find_mean(job->path, &job->input, &all.means[0]) &&
        find_mean(path, &alike, &all.means[1]) && job_open_device(job) &&
        blas_fit_to(imcl_context_device(job->context)) && add_pieces(&all, job->context);
    volume_release(&alike);
    const long double spread = sqrtl(all.sums[FIRST]) * sqrtl(all.sums[SECOND]);
    *scores = (grey_scores){
        (double)sqrtl(all.sums[DIFFERENCE] / (long double)volume_samples(&job->input)), all.largest,
        spread > 0 && isfinite(spread) ? fmax(-1, fmin((double)(all.sums[PRODUCT] / spread), 1))
                                       : NAN};
    return is_scored;
}
