#include "common/report.h"
#include "job.h"
#include "verbs.h"

#include <stdio.h>
#include <string.h>

static const char usage[] = "Usage: imcl convert INPUT -o OUTPUT [OPTION]...\n"
                            "Writes an image in another format or type, or one of its channels or "
                            "time points.\n" VOLUME_FILES;

typedef struct request {
    verb_job job;
    const char *output, *type_text, *round;
    imcl_type type;
} request;

static bool parse(int argc, char **argv, request *asked) {
    verb_job *job = &asked->job;
    const cli_option options[] = {
        {"output", 'o', "FILE", "the result", &asked->output},
        {"type", 0, "TYPE", "of the result: u8, i16, f32 and so on", &asked->type_text},
        {"round", 0, NULL, "round the values that --type cannot hold exactly", &asked->round},
        {"spacing", 0, "X,Y,Z", "the voxel size, instead of the file's", &job->spacing_text},
        PART_OPTIONS(job),
        DEVICE_OPTION(&job->device),
        {0},
    };
    return job_parse(job, "convert", argc, argv, usage, options) &&
           (!asked->type_text || parse_type(asked->type_text, &asked->type)) &&
           (asked->type_text || !asked->round || FAIL("--round needs --type")) &&
           (asked->output || FAIL("convert needs an output: -o FILE"));
}

static bool change_type(request *asked) {
    volume *image = &asked->job.input;
    if (!asked->type_text) {
        if (!volume_is_scaled(image) || format_holds_what(asked->output) & HOLDS_SCALING)
            return true;
        const imcl_type type = image->layout.type;
        asked->type = imcl_type_size(type) <= 2 || type == IMCL_F32 ? IMCL_F32 : IMCL_F64;
    }
    return volume_change_type(asked->output, image, asked->type, asked->round ? ROUNDED : EXACTLY);
}

static void say_what_is_left_out(const request *asked) {
    const volume *image = &asked->job.input;
    const format_holds holds = format_holds_what(asked->output);
    const bool is_turned = place_is_turned(&image->place);
    bool has_spacing = false, has_origin = false;
    for (int axis = 0; axis < 3; axis++) {
        has_spacing = has_spacing || image->layout.spacing[axis] != 1;
        has_origin = has_origin || image->place.to_world.m[axis][3] != 0;
    }
    const bool keeps_directions = !is_turned || holds & HOLDS_DIRECTIONS;
    const struct {
        bool is_lost;
        const char *name;
    } facts[] = {
        {has_spacing && !(holds & HOLDS_SPACING), "the spacing"},
        {has_origin && !(holds & HOLDS_ORIGIN && keeps_directions), "the origin"},
        {!keeps_directions, "the orientation"},
        {(image->notes.exif.size || image->notes.xmp.size) && !(holds & HOLDS_NOTES),
         "EXIF or XMP"},
        {image->notes.profile.size && !(holds & HOLDS_NOTES), "the colour profile"},
        {*image->unread != '\0', image->unread},
    };
    char list[512] = "";
    for (size_t i = 0; i < COUNT(facts); i++)
        if (facts[i].is_lost)
            snprintf(list + strlen(list), sizeof list - strlen(list), ", %s", facts[i].name);
    if (*list)
        report("%s leaves out: %s", asked->output, list + 2);
}

static bool run(request *asked) {
    verb_job *job = &asked->job;
    output *file = output_begin(asked->output, OUTPUT_VOLUME);
    if (!file || !volume_read(job->path, job->part, &job->input))
        return false;
    // A doubt would not survive: the new header would give some voxel size, as if it were known.
    const bool keeps_header =
        job->input.nifti_header && format_holds_what(asked->output) & HOLDS_SCALING;
    const bool states_spacing = format_holds_what(asked->output) & HOLDS_SPACING && !keeps_header;
    if (!job_settle_spacing(job, states_spacing && !volume_is_sheared(&job->input)))
        return false;
    if (job->spacing_count)
        volume_keep_spacing(&job->input);
    if (!change_type(asked) || !output_write(file, &job->input) || !outputs_commit())
        return false;
    say_what_is_left_out(asked);
    return true;
}

int run_convert(int argc, char **argv) {
    request asked = {0};
    if (!parse(argc, argv, &asked))
        return EXIT_USAGE;
    const bool is_done = run(&asked);
    job_release(&asked.job);
    return exit_code(is_done);
}
