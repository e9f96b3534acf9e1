// Three threads pass a ring of frames around. The reader and the writer touch only mapped memory,
// so that no frame is copied on the host.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for F_SETPIPE_SZ
#include "video.h"
#include "common/clock.h"
#include "common/progress.h"
#include "common/report.h"
#include "io/reading.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { SLOTS = 3, MAX_SIDE = 32768 };
enum { READ, FILTERED, WRITTEN, STAGES };

typedef struct ring {
    verb_job *job;
    frame_fn *filter;
    const void *state;
    const char *name; // of the input
    int input;
    stream *output;
    size_t frame_bytes;
    imcl_image *frames[SLOTS], *results[SLOTS];
    void *frame_pixels[SLOTS], *result_pixels[SLOTS];

    pthread_mutex_t lock;
    pthread_cond_t has_moved;
    int64_t done[STAGES];
    bool has_ended[STAGES], has_failed[STAGES];
} ring;

bool parse_video(const char *size, const char *pixels, imcl_layout *frame) {
    double sides[2] = {0};
    bool is_valid = parse_numbers(size, 'x', sides, 2) == 2;
    for (int i = 0; i < 2; i++)
        is_valid = is_valid && sides[i] >= 1 && sides[i] <= MAX_SIDE && sides[i] == floor(sides[i]);
    if (!is_valid)
        return FAIL("--video needs a size such as 1920x1080, up to %d a side, not \"%s\"", MAX_SIDE,
                    size);
    const char *deep = is_little_endian() ? "rgb48le" : "rgb48be";
    const bool is_deep = pixels && !strcasecmp(pixels, deep);
    if (pixels && !is_deep && strcasecmp(pixels, "rgb24") != 0)
        return FAIL("--pixels needs rgb24 or %s, not \"%s\"", deep, pixels);
    const imcl_layout grid = imcl_layout_2d(IMCL_U8, (int64_t)sides[0], (int64_t)sides[1]);
    *frame = imcl_layout_like(&grid, is_deep ? IMCL_U16 : IMCL_U8, 3);
    return true;
}

bool video_begin_output(const char *path, output **file) {
    if (strcmp(path, "-") != 0)
        return job_begin_output(path, OUTPUT_VIDEO, file);
    return !isatty(STDOUT_FILENO) ||
           FAIL("the standard output is a terminal; pipe it on, or give -o FILE.rgb");
}

static void advance(ring *all, int stage) {
    pthread_mutex_lock(&all->lock);
    all->done[stage]++;
    pthread_cond_broadcast(&all->has_moved);
    pthread_mutex_unlock(&all->lock);
}

static void *end(ring *all, int stage, bool is_success) {
    pthread_mutex_lock(&all->lock);
    all->has_ended[stage] = true;
    all->has_failed[stage] = !is_success;
    pthread_cond_broadcast(&all->has_moved);
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

// False if that stage ends before it has done so many frames.
static bool wait_for(ring *all, int stage, int64_t count) {
    pthread_mutex_lock(&all->lock);
    while (all->done[stage] < count && !all->has_ended[stage] && !all->has_failed[WRITTEN])
        pthread_cond_wait(&all->has_moved, &all->lock);
    const bool has_come = all->done[stage] >= count && !all->has_failed[WRITTEN];
    pthread_mutex_unlock(&all->lock);
    return has_come;
}

static bool is_still_wanted(ring *all) {
    pthread_mutex_lock(&all->lock);
    const bool is_wanted = !all->has_ended[FILTERED];
    pthread_mutex_unlock(&all->lock);
    return is_wanted;
}

// Gives the bytes read, or -1. It looks up now and then, as a live source may never send more.
static ssize_t read_frame(ring *all, char *pixels) {
    size_t done = 0;
    while (done < all->frame_bytes) {
        if (!is_still_wanted(all))
            return 0;
        if (poll(&(struct pollfd){all->input, POLLIN, 0}, 1, 200) < 1)
            continue;
        const ssize_t count = read(all->input, pixels + done, all->frame_bytes - done);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return -1;
        done += count > 0 ? (size_t)count : 0;
    }
    return (ssize_t)done;
}

static void *read_frames(void *state) {
    ring *all = state;
    for (int64_t index = 0; wait_for(all, FILTERED, index + 1 - SLOTS); index++) {
        const ssize_t bytes = read_frame(all, all->frame_pixels[index % SLOTS]);
        if (bytes < 0)
            return end(all, READ, FAIL("%s: %s", all->name, strerror(errno)));
        if (bytes == 0)
            return end(all, READ,
                       index > 0 || !is_still_wanted(all) || FAIL("%s has no frames", all->name));
        if ((size_t)bytes < all->frame_bytes)
            return end(all, READ,
                       FAIL("%s ends %zd bytes into frame %lld, of %zu; check --video and --pixels",
                            all->name, bytes, (long long)index + 1, all->frame_bytes));
        advance(all, READ);
    }
    return end(all, READ, true);
}

static void *write_frames(void *state) {
    ring *all = state;
    for (int64_t index = 0; wait_for(all, FILTERED, index + 1); index++) {
        if (!stream_write(all->output, all->result_pixels[index % SLOTS], all->frame_bytes))
            return end(all, WRITTEN, false);
        progress_set("frames", "written", (double)index + 1, 0);
        advance(all, WRITTEN);
    }
    return end(all, WRITTEN, true);
}

static bool filter_frame(ring *all, int64_t index) {
    const int64_t slot = index % SLOTS;
    imcl_image *frame = all->frames[slot], *result = all->results[slot];
    return succeeded(imcl_image_unmap(frame)) &&
           (index < SLOTS || succeeded(imcl_image_unmap(result))) &&
           succeeded(all->filter(all->state, frame, result)) &&
           succeeded(imcl_image_map(result, IMCL_READ, &all->result_pixels[slot])) &&
           succeeded(imcl_image_map(frame, IMCL_DISCARD, &all->frame_pixels[slot]));
}

// A frame in pieces of a pipe's usual 64 KB would spend its time on switching processes.
static void widen_pipe(int descriptor) {
#ifdef F_SETPIPE_SZ
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#else
    (void)descriptor;
#endif
}

static bool run_ring(const void *state, stream *file) {
    ring *all = (ring *)state;
    all->output = file;
    setvbuf(file->file, NULL, _IONBF, 0);
    widen_pipe(all->input);
    widen_pipe(fileno(file->file));
    pthread_t reader, writer;
    if (pthread_create(&writer, NULL, write_frames, all))
        return FAIL("out of threads");
    const bool has_reader =
        !pthread_create(&reader, NULL, read_frames, all) || FAIL("out of threads");
    bool is_filtered = has_reader;
    for (int64_t index = 0;
         is_filtered && wait_for(all, READ, index + 1) && wait_for(all, WRITTEN, index + 1 - SLOTS);
         index++)
        if ((is_filtered = filter_frame(all, index)))
            advance(all, FILTERED);
    end(all, FILTERED, is_filtered);
    if (has_reader)
        pthread_join(reader, NULL);
    pthread_join(writer, NULL);
    return is_filtered && !all->has_failed[READ] && !all->has_failed[WRITTEN];
}

static bool run_on_device(ring *all, const imcl_layout *frame, output *file) {
    if (!job_open_device(all->job))
        return false;
    for (int i = 0; i < SLOTS; i++)
        if (!job_image(all->job, frame, NULL, &all->frames[i]) ||
            !job_image(all->job, frame, NULL, &all->results[i]) ||
            !succeeded(imcl_image_map(all->frames[i], IMCL_DISCARD, &all->frame_pixels[i])))
            return false;
    stream piped;
    return file ? output_write_with(file, run_ring, all) && outputs_commit()
                : stream_create("the standard output", STDOUT_FILENO, &piped) &&
                      stream_close(&piped, run_ring(all, &piped));
}

bool video_filter(verb_job *job, const imcl_layout *frame, frame_fn *filter, const void *state,
                  output *file) {
    const bool is_piped = !strcmp(job->path, "-"), is_verbose = job->verbose != NULL;
    if (!is_piped && !outputs_spare(job->path))
        return false;
    ring all = {job,
                filter,
                state,
                is_piped ? "the standard input" : job->path,
                is_piped ? STDIN_FILENO : open(job->path, O_RDONLY),
                .frame_bytes = imcl_layout_bytes(frame),
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .has_moved = PTHREAD_COND_INITIALIZER};
    if (all.input < 0)
        return FAIL("%s: %s", job->path, strerror(errno));
    job->verbose = NULL; // no report for each frame
    const bool is_done = run_on_device(&all, frame, file);
    close(all.input);
    if (is_done && is_verbose)
        report("%lld frames on %s, %.1f a second", (long long)all.done[WRITTEN],
               imcl_context_device(job->context)->name,
               (double)all.done[WRITTEN] / (seconds_now() - job->start));
    return is_done;
}
