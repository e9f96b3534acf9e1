#include "sweep.h"
#include "common/report.h"

#include <math.h>
#include <stdio.h>

enum { GROUPS = 5, FEWEST_VOXELS = 64 * 64, LARGE_VOXELS = 4200000 };
enum { MOST_LOPSIDED = 1 << 28 }; // more voxels in short rows would pass some operations' limits

#define BIT(n) (1U << (n))
#define HARD_PICTURES                                                                              \
    (BIT(PICTURE_SPIRAL) | BIT(PICTURE_COMB) | BIT(PICTURE_CHECKER) | BIT(PICTURE_HOLE) |          \
     BIT(PICTURE_PLANE) | BIT(PICTURE_RINGS))
#define FEW_REGIONS                                                                                \
    (BIT(PICTURE_BLOBS) | BIT(PICTURE_BALL) | BIT(PICTURE_HOLE) | BIT(PICTURE_PLANE))
#define MASKS (FEW_REGIONS | HARD_PICTURES | BIT(PICTURE_NOISE) | BIT(PICTURE_CLASSES))
#define PHOTOS (BIT(PICTURE_SCENE) | BIT(PICTURE_NOISE))
#define ANY_TYPE (BIT(IMCL_F64 + 1) - 1)
#define WIDE_INTEGERS (BIT(IMCL_U32) | BIT(IMCL_I32) | BIT(IMCL_U64) | BIT(IMCL_I64))
#define HOLDING_U16 (WIDE_INTEGERS | BIT(IMCL_U16) | BIT(IMCL_F32) | BIT(IMCL_F64))

typedef struct subject {
    const operation *operation;
    int weight; // its share of the draws
    bench_case tuned;
    unsigned pictures, types; // the second for the first input; none if the variant sets it
    // A variant has one word, which may be empty, from each of these lists.
    const char *words[GROUPS];
} subject;

static const subject subjects[] = {
    {&distance_operation,
     6,
     {{512, 512, 512}, PICTURE_BLOBS, ""},
     MASKS,
     ANY_TYPE,
     {",,,signed,per-label,nearest,signed-nearest", ",,squared", ",,spacing", ",,,f64"}},
    {&label_operation,
     6,
     {{8192, 8192}, PICTURE_BLOBS, ""},
     MASKS,
     ANY_TYPE,
     {",diagonal", ",,by-value"}},
    {&gaussian_operation,
     6,
     {{512, 512, 512}, PICTURE_NOISE, "sigma4"},
     BIT(PICTURE_NOISE),
     ANY_TYPE,
     {",,,,,x,y,z,magnitude,laplacian", ",,,,i8,i16,f64", "sigma0.6,sigma2,sigma9,sigma300"}},
    {&fusion_operation,
     4,
     {{3840, 2160}, PICTURE_SCENE, "3-frames"},
     PHOTOS,
     0,
     {"2-frames,3-frames,4-frames,7-frames", ",,live", ",,grey,rgba", ",,u16,f32"}},
    {&lookup_operation,
     2,
     {{67108864}, PICTURE_NOISE, "side64"},
     PHOTOS,
     0,
     {"side5,side31,side97,side151,side211"}},
    {&lut_operation,
     2,
     {{3840, 2160}, PICTURE_SCENE, "u8-side33"},
     PHOTOS,
     0,
     {",,rgba", "u8,u16,f32", ",linear", ",,curves", "side9,side17,side33,side65"}},
    {&resample_operation,
     2,
     {{512, 512, 512}, PICTURE_NOISE, "zoom"},
     BIT(PICTURE_NOISE),
     ANY_TYPE,
     {"zoom,turn,field-turn,zoom-nearest", ",,u8"}},
    {&pyramid_operation,
     1,
     {{8192, 8192}, PICTURE_NOISE, "reduce"},
     BIT(PICTURE_NOISE),
     0,
     {"reduce,add,subtract"}},
    {&statistics_operation,
     2,
     {{8192, 8192}, PICTURE_BLOBS, "all"},
     FEW_REGIONS | BIT(PICTURE_RINGS),
     WIDE_INTEGERS,
     {"sum,all", ",,u16,i64"}},
    {&selection_operation,
     1,
     {{8192, 8192}, PICTURE_BLOBS, "largest"},
     FEW_REGIONS,
     WIDE_INTEGERS,
     {"largest,small"}},
    {&convert_operation,
     1,
     {{8192, 8192}, PICTURE_NOISE, "u8"},
     BIT(PICTURE_NOISE),
     BIT(IMCL_F64),
     {"u8,i16,u32,f32,f64"}},
    {&threshold_operation,
     1,
     {{512, 512, 512}, PICTURE_NOISE, "range"},
     BIT(PICTURE_NOISE),
     HOLDING_U16,
     {"range"}},
    {&threshold_operation,
     1,
     {{512, 512, 512}, PICTURE_NOISE, "otsu"},
     BIT(PICTURE_NOISE),
     BIT(IMCL_U32) | BIT(IMCL_I32),
     {"otsu"}},
    {&morphology_operation,
     1,
     {{512, 512, 512}, PICTURE_BLOBS, "dilate2"},
     MASKS,
     ANY_TYPE,
     {"dilate1,dilate7,erode3,fill"}},
    {&watershed_operation,
     1,
     {{4096, 4096}, PICTURE_BLOBS, ""},
     BIT(PICTURE_BLOBS) | BIT(PICTURE_NOISE),
     0,
     {",masked"}},
    {&maxima_operation,
     1,
     {{512, 512, 512}, PICTURE_BLOBS, ""},
     BIT(PICTURE_BLOBS) | BIT(PICTURE_NOISE),
     0,
     {",,prominent"}},
    {&compare_operation,
     1,
     {{512, 512, 512}, PICTURE_BLOBS, "mirror"},
     MASKS,
     ANY_TYPE,
     {"mirror"}},
    {&contours_operation,
     1,
     {{8192, 8192}, PICTURE_BLOBS, "corners"},
     FEW_REGIONS | BIT(PICTURE_RINGS),
     WIDE_INTEGERS,
     {"corners,boundary"}},
    {&outlines_operation,
     1,
     {{8192, 8192}, PICTURE_BLOBS, ""},
     FEW_REGIONS | BIT(PICTURE_RINGS),
     WIDE_INTEGERS,
     {""}},
};

_Static_assert(MAX_DRAWS + COUNT(subjects) <= MAX_CASES, "no room for a sweep's cases");

typedef struct dice {
    int64_t throws;
    unsigned seed;
} dice;

static double share(dice *own) {
    return random_at(own->throws++, own->seed);
}

static int below(dice *own, int end) {
    return (int)(share(own) * end);
}

// Each doubling is as likely as any other.
static double between(dice *own, double least, double most) {
    return least * pow(most / least, share(own));
}

static int one_of(dice *own, unsigned set) {
    int member = 0;
    do
        member = below(own, 32);
    while (!(set & BIT(member)));
    return member;
}

static const subject *draw_subject(dice *own) {
    int total = 0;
    for (size_t i = 0; i < COUNT(subjects); i++)
        total += subjects[i].weight;
    const subject *drawn = subjects;
    for (int rest = below(own, total); rest >= drawn->weight; drawn++)
        rest -= drawn->weight;
    return drawn;
}

static void draw_variant(dice *own, const subject *about, char *variant, size_t size) {
    size_t used = 0;
    *variant = 0;
    for (int group = 0; group < GROUPS && about->words[group]; group++) {
        const char *word = about->words[group];
        int count = 1;
        for (const char *letter = word; *letter; letter++)
            count += *letter == ',';
        for (int skipped = below(own, count); skipped--;)
            word += strcspn(word, ",") + 1;
        const int length = (int)strcspn(word, ",");
        if (length)
            used += (size_t)snprintf(variant + used, size - used, "%s%.*s", used ? "-" : "", length,
                                     word);
    }
}

static int64_t prime_near(double wanted) {
    int64_t number = wanted < 2 ? 2 : (int64_t)wanted;
    for (int64_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            number--;
            divisor = 1;
        }
    }
    return number;
}

// Most are large enough to be compared, and a few have ten times the tuned case's voxels.
static double draw_voxels(dice *own, const bench_case *tuned, int64_t most) {
    double usual = 1;
    for (int axis = 0; axis < 3 && tuned->size[axis]; axis++)
        usual *= (double)tuned->size[axis];
    const double kind = share(own), large = between(own, LARGE_VOXELS, usual),
                 small = between(own, FEWEST_VOXELS, LARGE_VOXELS);
    if (kind < 0.15)
        return fmin(small, (double)most);
    return fmin(kind < 0.97 ? large : 10 * usual, (double)most);
}

// Half of them are lopsided: all but one axis, or just one, are short.
static imcl_layout draw_grid(dice *own, int axes, double voxels) {
    imcl_layout grid = imcl_layout_1d(IMCL_U8, 1);
    grid.axes = axes;
    const int is_lopsided = below(own, 2) && voxels <= MOST_LOPSIDED;
    const int short_axes = is_lopsided * (1 + below(own, axes - 1)), first = below(own, axes);
    for (int i = 0; i < axes; i++) {
        double side = pow(voxels, 1.0 / (axes - i));
        if (i < axes - 1)
            side =
                i < short_axes ? fmin(side, between(own, 3, 100)) : side * between(own, 0.6, 1.7);
        voxels /= (double)(grid.size[(first + i) % axes] = prime_near(side));
    }
    return imcl_layout_like(&grid, IMCL_U8, 1);
}

static int draw_axes(dice *own, const operation *drawn, const bench_case *spec) {
    static const int counts[] = {1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3};
    int axes = 0;
    do
        axes = counts[below(own, (int)COUNT(counts))];
    while (drawn->suits && !drawn->suits(spec, axes));
    return axes;
}

static disguise draw_disguise(dice *own, const subject *about) {
    disguise worn = {.has_type = about->types && below(own, 2)};
    if (worn.has_type)
        worn.type = (imcl_type)one_of(own, about->types);
    if (below(own, 2)) {
        worn.view = (view_kind)(1 + below(own, VIEW_KINDS - 1));
        worn.has_outputs = below(own, 2);
    }
    return worn;
}

void draw_cases(const imcl_device_info *device, const wishes *wanted, int draws, unsigned seed,
                selection *selected) {
    selected->count = 0;
    for (int i = 0; i < draws; i++) {
        dice own = {(int64_t)i << 20, seed};
        const subject *about = draw_subject(&own);
        selected_case each = {.operation = about->operation, .spec = &selected->drawn[i].spec};
        selected->drawn[i].spec =
            (bench_case){.picture = (picture_kind)one_of(&own, about->pictures),
                         .variant = selected->drawn[i].variant};
        draw_variant(&own, about, selected->drawn[i].variant, sizeof selected->drawn[i].variant);
        each.worn = draw_disguise(&own, about);
        const int axes = draw_axes(&own, about->operation, each.spec);
        const double voxels = draw_voxels(&own, &about->tuned, most_voxels(device, wanted));
        each.grid = draw_grid(&own, axes, voxels);
        if (!name_if_wanted(&each, device, wanted))
            continue;
        selected_case tuned = fitted_case(about->operation, &about->tuned, device, wanted);
        name_case(&tuned);
        each.tuned = add_case(selected, &tuned);
        add_case(selected, &each);
    }
}
