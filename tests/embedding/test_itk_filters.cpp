// The filters of imcl/itk.hpp on small images: their results, and their manners in a pipeline.
#include <imcl/itk.hpp> // first, to show that it compiles alone

#include "itk_reference.hpp"

#include <itkExtractImageFilter.h>

#include <random>
#include <sstream>
#include <vector>

template <typename Pixel> using Plane = itk::Image<Pixel, 2>;
using Smoother = imcl::GaussianImageFilter<Plane<float>>;

static_assert(imcl::TypeOf<unsigned char>() == IMCL_U8 && imcl::TypeOf<signed char>() == IMCL_I8 &&
              imcl::TypeOf<unsigned short>() == IMCL_U16 && imcl::TypeOf<short>() == IMCL_I16 &&
              imcl::TypeOf<unsigned>() == IMCL_U32 && imcl::TypeOf<int>() == IMCL_I32 &&
              imcl::TypeOf<unsigned long long>() == IMCL_U64 &&
              imcl::TypeOf<long long>() == IMCL_I64 && imcl::TypeOf<float>() == IMCL_F32 &&
              imcl::TypeOf<double>() == IMCL_F64);

// Whole numbers from 0 to `most`, on a grid with nothing at its default. Each call gives the same.
template <typename Pixel, unsigned Axes = 2> static auto noise(unsigned most, unsigned rarity = 1) {
    using Image = itk::Image<Pixel, Axes>;
    const itk::SizeValueType sizes[] = {67, 41, 13};
    const itk::IndexValueType starts[] = {-5, 100, 7};
    const double spacings[] = {0.7, 1.1, 2.5};
    typename Image::RegionType region;
    for (unsigned axis = 0; axis < Axes; axis++) {
        region.SetSize(axis, sizes[axis]);
        region.SetIndex(axis, starts[axis]);
    }
    auto grid = Image::New();
    grid->SetRegions(region);
    grid->SetSpacing(spacings);
    grid->SetOrigin(spacings);
    auto direction = grid->GetDirection();
    direction(0, 0) = -1;
    grid->SetDirection(direction);
    std::mt19937 random;
    return image_like<Image>(*grid,
                             [&](size_t) { return random() % rarity ? 0 : random() % (most + 1); });
}

template <typename Filter>
static auto filter_of(const typename Filter::InputImageType *input,
                      const imcl::ContextPointer &context) {
    auto filter = Filter::New();
    filter->SetInput(input);
    filter->SetContext(context);
    return filter;
}

template <typename Action> static bool fails_saying(const char *words, Action action) {
    try {
        action();
    } catch (const itk::ExceptionObject &error) {
        return std::string(error.GetDescription()).find(words) != std::string::npos;
    }
    return false;
}

template <typename Input, typename Output, unsigned Axes>
static void test_gaussian(const imcl::ContextPointer &context) {
    using Filter = imcl::GaussianImageFilter<itk::Image<Input, Axes>, itk::Image<Output, Axes>>;
    const double sigmas[] = {2, 0.9, 4};
    const auto filter = filter_of<Filter>(noise<Input, Axes>(1000), context);
    filter->SetSigmaArray(typename Filter::SigmaArrayType(sigmas));
    const auto wanted = itk_gaussian(*noise<float, Axes>(1000), filter->GetSigmaArray());
    const double rounding = std::is_integral_v<Output> ? 0.5 : 0;
    CHECK(largest(*result_of(*filter), *wanted, absolute_error) <=
          1000 * gaussian_tolerance + rounding);
}

template <typename Input, typename Output, unsigned Axes>
static void test_labels(const imcl::ContextPointer &context) {
    using Filter =
        imcl::ConnectedComponentImageFilter<itk::Image<Input, Axes>, itk::Image<Output, Axes>>;
    const auto filter = filter_of<Filter>(noise<Input, Axes>(3, 7), context);
    for (const bool is_fully_connected : {false, true}) {
        filter->SetFullyConnected(is_fully_connected);
        filter->Update();
        const auto wanted = itk_labels(*noise<uint8_t, Axes>(3, 7), is_fully_connected);
        CHECK(largest(*filter->GetOutput(), *wanted, absolute_error) == 0);
        const uint32_t *labels = wanted->GetBufferPointer();
        CHECK(filter->GetObjectCount() == *std::max_element(labels, labels + pixels_of(*wanted)));
    }
}

// Blobs several pixels thick, as 0 and 1.
template <unsigned Axes> static auto blobs() {
    const auto smooth = itk_gaussian(*noise<float, Axes>(2), itk::FixedArray<double, Axes>(4.0));
    return image_like<itk::Image<uint8_t, Axes>>(
        *smooth, [&](size_t i) { return smooth->GetBufferPointer()[i] > 1; });
}

template <typename Output, unsigned Axes>
static void test_distances(const imcl::ContextPointer &context) {
    using Filter =
        imcl::DistanceMapImageFilter<itk::Image<uint8_t, Axes>, itk::Image<Output, Axes>>;
    const auto mask = blobs<Axes>();
    const auto got = result_of(*filter_of<Filter>(mask, context));
    CHECK(largest(*got, *itk_signed_distances(*mask), relative_error) <= distance_tolerance);

    // ITK's filter gives the same outside, and inside is nearer to 0 by up to a pixel's diagonal.
    const double diagonal = mask->GetSpacing().GetNorm();
    CHECK(largest(*got, *itk_maurer(*mask, 0), [&](double ours, double maurer) {
              if (ours > 0)
                  return relative_error(ours, maurer);
              return maurer > ours && maurer <= 0 ? (maurer - ours) / diagonal - 1 : INFINITY;
          }) <= distance_tolerance);
}

static void test_distance_options(const imcl::ContextPointer &context) {
    const auto mask = blobs<2>(), unspaced = blobs<2>();
    unspaced->SetSpacing(itk::Vector<double, 2>(1.0));
    const auto spaced = itk_signed_distances(*mask), in_pixels = itk_signed_distances(*unspaced);
    in_pixels->SetSpacing(mask->GetSpacing());
    const auto filter =
        filter_of<imcl::DistanceMapImageFilter<Plane<uint8_t>, Plane<float>>>(mask, context);
    const auto gives = [&](const Plane<double> &distances, auto changed) {
        filter->Update();
        return largest(*filter->GetOutput(), distances, [&](double got, double distance) {
                   return relative_error(got, changed(distance));
               }) <= distance_tolerance;
    };
    filter->SignedOff();
    CHECK(gives(*spaced, [](double d) { return std::max(d, 0.0); }));
    filter->InsideIsPositiveOn();
    CHECK(gives(*spaced, [](double d) { return std::max(-d, 0.0); }));
    filter->SignedOn();
    CHECK(gives(*spaced, [](double d) { return -d; }));
    filter->UseImageSpacingOff();
    CHECK(gives(*in_pixels, [](double d) { return -d; }));
    filter->SquaredDistanceOn();
    CHECK(gives(*in_pixels, [](double d) { return -d * std::abs(d); }));

    std::ostringstream printed;
    filter->Print(printed);
    CHECK(printed.str().find("SquaredDistance: 1") != std::string::npos);
    CHECK(printed.str().find(imcl_context_device(context.get())->name) != std::string::npos);
}

static void test_the_manuals_conventions(const imcl::ContextPointer &context) {
    using Filter = imcl::DistanceMapImageFilter<Plane<uint8_t>, Plane<float>>;
    using Row = std::vector<double>;
    const auto grid = Plane<uint8_t>::New();
    grid->SetRegions(itk::Size<2>{{6, 4}});
    const auto row_of = [](const auto &image) {
        return Row(image->GetBufferPointer(), image->GetBufferPointer() + 6);
    };
    auto mask = image_like<Plane<uint8_t>>(*grid, [](size_t i) { return "001110"[i % 6] == '1'; });
    const auto filter = filter_of<Filter>(mask, context);
    filter->SquaredDistanceOn(); // which is exact
    CHECK(row_of(itk_maurer(*mask, 0)) == Row({2, 1, 0, -1, 0, 1}));
    CHECK(row_of(result_of(*filter)) == Row({4, 1, -1, -4, -1, 1}));
    for (const uint8_t value : {uint8_t{0}, uint8_t{1}}) {
        mask->FillBuffer(value);
        const double maurer = row_of(itk_maurer(*mask, 0))[0];
        CHECK(std::isfinite(maurer) && std::abs(maurer) > 1e18);
        CHECK(row_of(result_of(*filter)) == Row(6, value ? -INFINITY : INFINITY));
    }
}

static void test_lines(const imcl::ContextPointer &context) {
    using Line = itk::Image<uint8_t, 1>;
    const auto mask = noise<uint8_t, 1>(1);
    const auto filter = filter_of<imcl::ConnectedComponentImageFilter<Line, Line>>(mask, context);
    filter->FullyConnectedOn();
    const uint8_t *pixels = mask->GetBufferPointer();
    int runs = 0;
    const auto wanted = image_like<Line>(*mask, [&](size_t i) {
        runs += pixels[i] && (i == 0 || !pixels[i - 1]);
        return pixels[i] * runs;
    });
    CHECK(largest(*result_of(*filter), *wanted, absolute_error) == 0);
}

static void test_a_small_request_gets_the_whole_image(const imcl::ContextPointer &context) {
    const itk::ImageRegion<2> crop({{0, 110}}, {{30, 20}}), corner({{2, 111}}, {{3, 3}});
    const auto extract = itk::ExtractImageFilter<Plane<float>, Plane<float>>::New();
    extract->SetInput(noise<float>(1000));
    extract->SetExtractionRegion(crop);
    const auto wanted = itk_gaussian(*result_of(*extract), itk::FixedArray<double, 2>(1.0));

    // ITK's filter gives only what it is asked for.
    const auto filter = filter_of<Smoother>(extract->GetOutput(), context);
    filter->GetOutput()->SetRequestedRegion(corner);
    filter->GetOutput()->Update();
    CHECK(largest(*filter->GetOutput(), *wanted, absolute_error) <= 1000 * gaussian_tolerance);
}

static void test_only_a_change_runs_again(const imcl::ContextPointer &context) {
    const auto filter = filter_of<Smoother>(noise<float>(9), context);
    const auto runs_with = [&](double sigma) {
        const auto before = filter->GetOutput()->GetUpdateMTime();
        filter->SetSigma(sigma);
        filter->SetContext(context);
        filter->Update();
        return filter->GetOutput()->GetUpdateMTime() > before;
    };
    CHECK(runs_with(2) && !runs_with(2) && runs_with(3) && filter->GetSigma() == 3);
}

static void test_filters_share_programs() {
    const auto first = filter_of<Smoother>(noise<float>(9), nullptr);
    first->Update();
    const auto context = first->GetContext();
    const imcl_usage before = imcl_context_usage(context.get());
    const auto second = filter_of<Smoother>(noise<float>(9), context);
    second->Update();
    const imcl_usage after = imcl_context_usage(context.get());
    CHECK(before.programs > 0 && after.programs == before.programs);
    CHECK(second->GetContext() == context);
}

static void test_errors(const imcl::ContextPointer &context) {
    imcl_context_params params = IMCL_CONTEXT_DEFAULTS;
    params.device = "no such device";
    CHECK(fails_saying("no such device", [&] { imcl::CreateContext(&params); }));

    const auto image = noise<float>(9);
    const auto smooth = filter_of<Smoother>(image, context);
    smooth->SetSigma(-1);
    CHECK(fails_saying("sigma", [&] { smooth->Update(); }));
    smooth->SetSigma(1);
    image->GetBufferPointer()[100] = NAN;
    CHECK(fails_saying("NaN", [&] { smooth->Update(); }));
    image->GetBufferPointer()[100] = 0;
    const auto wanted = itk_gaussian(*image, smooth->GetSigmaArray());
    CHECK(largest(*result_of(*smooth), *wanted, absolute_error) <= 9 * gaussian_tolerance);

    const auto unallocated = Plane<float>::New();
    unallocated->SetRegions(image->GetBufferedRegion());
    smooth->SetInput(unallocated);
    CHECK(fails_saying("pixels is NULL", [&] { smooth->Update(); }));

    using Narrow = imcl::ConnectedComponentImageFilter<Plane<uint8_t>, Plane<int8_t>>;
    const auto label = filter_of<Narrow>(noise<uint8_t>(3, 7), context);
    CHECK(fails_saying("output is i8", [&] { label->Update(); }) && label->GetObjectCount() > 127);
}

// A leaked image would keep its context alive, and so the queue retained.
static void test_a_failure_leaks_nothing() {
    const auto owner = imcl::CreateContext();
    cl_command_queue queue = imcl_context_queue(owner.get());
    const auto references = [&] {
        cl_uint count = 0;
        CHECK(!clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, NULL));
        return count;
    };
    const cl_uint before = references();
    auto filter = filter_of<Smoother>(noise<float>(9), imcl::AdoptQueue(queue));
    filter->SetSigma(-1);
    CHECK(fails_saying("sigma", [&] { filter->Update(); }) && references() > before);
    filter = nullptr;
    CHECK(references() == before);
}

int main() {
    const auto context = imcl::CreateContext();
    test_gaussian<int16_t, uint16_t, 2>(context);
    test_gaussian<uint16_t, float, 3>(context);
    test_labels<float, uint64_t, 2>(context);
    test_labels<uint8_t, int16_t, 3>(context);
    test_distances<float, 2>(context);
    test_distances<float, 3>(context);
    if (imcl_context_device(context.get())->has_fp64) {
        test_gaussian<double, double, 2>(context);
        test_distances<double, 2>(context);
    }
    test_distance_options(context);
    test_the_manuals_conventions(context);
    test_lines(context);
    test_a_small_request_gets_the_whole_image(context);
    test_only_a_change_runs_again(context);
    test_filters_share_programs();
    test_errors(context);
    test_a_failure_leaks_nothing();
}
