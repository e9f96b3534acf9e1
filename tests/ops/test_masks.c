// Morphology, growing, filling and comparing, on seeded pictures in images of any strides.
#include "reference/masks.h"
#include "support/images.h"
#include "support/label.h"

#include <math.h>

typedef struct trial {
    imcl_layout grid;
    uint8_t *pixels, *got, *wanted;
    imcl_image *image, *output; // in every other round they are the same
} trial;

// The sizes stay within a few classes, to spare the compiler.
static trial begin_trial(imcl_context *context, int round, uint64_t *seed) {
    trial made = {.grid =
                      round % 3 || !runs_sweeps(context)
                          ? imcl_layout_3d(IMCL_U8, 33 + (int64_t)random_below(seed, 16), 21, 18)
                          : imcl_layout_3d(IMCL_U8, 40, 1, 30)};
    if (round % 3 == 1 && runs_sweeps(context))
        memcpy(made.grid.spacing, (const double[]){0.7, 0.7, 2.1}, sizeof made.grid.spacing);
    made.pixels = draw_classes(&made.grid, (drawing)(round % DRAWING_COUNT), *seed);
    made.got = zeroed(imcl_layout_bytes(&made.grid), 1);
    made.wanted = zeroed(imcl_layout_bytes(&made.grid), 1);
    static uint8_t host[2 * 50 * 22 * 19];
    made.image = tangled_image(context, made.grid, host, seed);
    made.output = round % 2 ? made.image : image_holding(context, &made.grid, NULL);
    assert_ok(imcl_image_write(made.image, made.pixels));
    return made;
}

static void end_trial(const trial *ended) {
    if (ended->output != ended->image)
        imcl_image_release(ended->output);
    imcl_image_release(ended->image);
    free(ended->pixels);
    free(ended->got);
    free(ended->wanted);
}

static void a_ball_holds_the_voxels_on_its_surface(void **state) {
    static const double radii[] = {0, 1, 1.4, 2.1, 3, 5, 1000, INFINITY};
    uint64_t seed = 1;
    for (int round = 0; round < 12 * DRAWING_COUNT; round++) {
        const trial each = begin_trial(*state, round, &seed);
        const imcl_morphology_params params = {sizeof params, (imcl_morphology_kind)(round % 4),
                                               radii[random_below(&seed, COUNT(radii))]};
        assert_ok(imcl_morphology(each.image, each.output, &params));
        assert_true(reference_morphology(&each.grid, each.pixels, &params, each.wanted));
        assert_image_holds(each.output, each.wanted);
        end_trial(&each);
    }
}

static void labels_grow_to_the_nearest(void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 3 * DRAWING_COUNT; round++) {
        const trial each = begin_trial(*state, round, &seed);
        const imcl_grow_params params = {sizeof params,
                                         (const double[]){0, 1, 2.1, 6, INFINITY}[round % 5]};
        assert_ok(imcl_grow_labels(each.image, each.output, &params));
        assert_ok(imcl_image_read(each.output, each.got));
        assert_true(reference_is_grown(&each.grid, each.pixels, 3, params.distance, each.got));
        end_trial(&each);
    }
}

static void holes_are_filled(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 6 * DRAWING_COUNT; round++) {
        const trial each = begin_trial(*state, round, &seed);
        const imcl_fill_params params = {sizeof params, round % 3 == 2 ? 26 : 0};
        assert_ok(imcl_fill_holes(each.image, each.output, &params));
        assert_true(
            reference_fill_holes(&each.grid, each.pixels, params.connectivity, each.wanted));
        assert_image_holds(each.output, each.wanted);
        end_trial(&each);
    }
}

static void filling_holes_waits_for_nothing(void **state) {
    const trial each = begin_trial(*state, 1, &(uint64_t){7});
    cl_event gate = clCreateUserEvent(imcl_context_cl(*state), NULL);
    imcl_image *mask = image_holding(*state, &each.grid, each.pixels);
    assert_ok(imcl_wait_for_event(*state, gate));
    assert_ok(imcl_fill_holes(mask, mask, NULL)); // a wait would never end
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_true(reference_fill_holes(&each.grid, each.pixels, 0, each.wanted));
    assert_image_holds(mask, each.wanted);
    clReleaseEvent(gate);
    imcl_image_release(mask);
    end_trial(&each);
}

// A tunnel leads from the middle of a solid to one face, or stops a voxel short of it.
static void check_tunnel(imcl_context *context, const imcl_layout *grid, int face, bool is_open) {
    const size_t bytes = imcl_layout_bytes(grid);
    uint8_t *solid = memset(zeroed(bytes, 1), 1, bytes),
            *bored = memset(zeroed(bytes, 1), 1, bytes);
    const int axis = face / 2;
    int64_t at[] = {grid->size[0] / 2, grid->size[1] / 2, grid->size[2] / 2};
    for (; at[axis] >= !is_open && at[axis] < grid->size[axis] - !is_open;
         at[axis] += face % 2 ? 1 : -1)
        bored[(at[2] * grid->size[1] + at[1]) * grid->size[0] + at[0]] = 0;
    imcl_image *mask = image_holding(context, grid, bored);
    assert_ok(imcl_fill_holes(mask, mask, NULL));
    assert_image_holds(mask, is_open ? bored : solid);
    imcl_image_release(mask);
    free(solid);
    free(bored);
}

static void each_face_opens_a_hole_unless_its_axis_is_one_voxel(void **state) {
    const imcl_layout grids[] = {imcl_layout_3d(IMCL_U8, 40, 21, 18),
                                 imcl_layout_3d(IMCL_U8, 40, 1, 30)};
    for (size_t i = 0; i < COUNT(grids); i++)
        for (int face = 0; face < 6; face++)
            for (int is_open = 0; is_open < 2 && grids[i].size[face / 2] > 1; is_open++)
                check_tunnel(*state, &grids[i], face, is_open);
    const imcl_layout single = imcl_layout_1d(IMCL_U8, 1);
    check_tunnel(*state, &single, 0, true);
}

static void any_two_pictures_score_as_the_reference_has_it(void **state) {
    uint64_t seed = 4;
    for (int round = 0; round < DRAWING_COUNT * DRAWING_COUNT; round++) {
        const trial each = begin_trial(*state, round, &seed);
        uint8_t *other = draw_classes(&each.grid, (drawing)(round / DRAWING_COUNT), seed + 1);
        imcl_image *second = image_around(*state, &each.grid, other);
        imcl_mask_scores got, wanted;
        assert_ok(imcl_compare_masks(each.image, second, &got));
        assert_true(reference_compare(&each.grid, each.pixels, other, &wanted));
        assert_true(reference_scores_agree(&got, &wanted));
        imcl_image_release(second);
        free(other);
        end_trial(&each);
    }
}

static void a_prepared_call_leaves_nothing_to_build(void **state) {
    imcl_context *context = context_beside(*state, NULL);
    const trial each = begin_trial(context, 2, &(uint64_t){5});
    imcl_mask_scores scores;
    double threshold = 0;
    uint64_t built[2];
    for (int round = 0; round < 2; round++) {
        imcl_call_begin(context, round ? IMCL_CALL_RUN : IMCL_CALL_PREPARE);
        assert_ok(imcl_otsu(each.image, &threshold));
        assert_ok(imcl_fill_holes(each.image, each.output, NULL));
        assert_ok(imcl_compare_masks(each.image, each.output, &scores));
        assert_ok(imcl_call_end(context, IMCL_OK));
        built[round] = imcl_context_usage(context).programs;
    }
    assert_int_equal(built[1], built[0]);
    assert_int_equal(scores.shared_voxels, scores.voxels[0]);
    end_trial(&each);
    imcl_context_release(context);
}

static void bad_arguments_are_named(void **state) {
    const trial each = begin_trial(*state, 0, &(uint64_t){6});
    imcl_image *wide = NULL;
    imcl_morphology_params params = {sizeof params, IMCL_EROSION, -1};
    assert_ok(imcl_image_create_like(each.image, IMCL_I16, &wide));
    assert_fails(imcl_morphology(each.image, each.output, &params), IMCL_ERROR_ARGUMENT,
                 "radius is -1");
    params = (imcl_morphology_params){sizeof params, (imcl_morphology_kind)9, 1};
    assert_fails(imcl_morphology(each.image, each.output, &params), IMCL_ERROR_ARGUMENT,
                 "kind is 9");
    assert_fails(imcl_fill_holes(each.image, wide, NULL), IMCL_ERROR_ARGUMENT, "must be u8");
    assert_fails(imcl_grow_labels(wide, each.output, NULL), IMCL_ERROR_ARGUMENT, "must be i16");
    imcl_image_release(wide);
    end_trial(&each);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_holds_the_voxels_on_its_surface),
        cmocka_unit_test(labels_grow_to_the_nearest),
        cmocka_unit_test(holes_are_filled),
        cmocka_unit_test(filling_holes_waits_for_nothing),
        cmocka_unit_test(each_face_opens_a_hole_unless_its_axis_is_one_voxel),
        cmocka_unit_test(any_two_pictures_score_as_the_reference_has_it),
        cmocka_unit_test(a_prepared_call_leaves_nothing_to_build),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
