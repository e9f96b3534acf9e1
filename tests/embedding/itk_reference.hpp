// What ITK's own filters give, and how far imcl's results may be from that.
#ifndef ITK_REFERENCE_HPP
#define ITK_REFERENCE_HPP

#include <itkConnectedComponentImageFilter.h>
#include <itkSignedMaurerDistanceMapImageFilter.h>
#include <itkSmoothingRecursiveGaussianImageFilter.h>

#include <cmath>
#include <stdexcept>
#include <string>

#define CHECK(condition)                                                                           \
    ((condition) ? void()                                                                          \
                 : throw std::logic_error(__FILE__ ":" + std::to_string(__LINE__) +                \
                                          ": not true: " #condition))

// A tenth of what imcl promises, as a share of the largest value: some 8 roundings of a float.
constexpr double gaussian_tolerance = 1e-6;
// What imcl promises, as a share of each distance.
constexpr double distance_tolerance = 1e-6;

template <typename Image> size_t pixels_of(const Image &image) {
    return image.GetBufferedRegion().GetNumberOfPixels();
}

template <typename Filter> typename Filter::OutputImageType::Pointer result_of(Filter &filter) {
    filter.Update();
    typename Filter::OutputImageType::Pointer result = filter.GetOutput();
    result->DisconnectPipeline();
    return result;
}

// An image on the grid of `model`, with value(i) at each offset i.
template <typename Image, typename Value>
typename Image::Pointer image_like(const itk::ImageBase<Image::ImageDimension> &model,
                                   Value value) {
    auto image = Image::New();
    image->CopyInformation(&model);
    image->SetRegions(model.GetLargestPossibleRegion());
    image->Allocate();
    auto *pixels = image->GetBufferPointer();
    for (size_t i = 0, count = pixels_of(*image); i < count; i++)
        pixels[i] = static_cast<typename Image::PixelType>(value(i));
    return image;
}

// The largest error(got, wanted) of any pixel; NaN counts as infinite. The grids must be the same.
template <typename Got, typename Wanted, typename Error>
double largest(const Got &got, const Wanted &wanted, Error error) {
    CHECK(got.GetBufferedRegion() == wanted.GetBufferedRegion());
    CHECK(got.GetSpacing() == wanted.GetSpacing() && got.GetOrigin() == wanted.GetOrigin());
    CHECK(got.GetDirection() == wanted.GetDirection());
    const auto *a = got.GetBufferPointer();
    const auto *b = wanted.GetBufferPointer();
    double most = 0;
    for (size_t i = 0, count = pixels_of(got); i < count; i++) {
        const double here = error(static_cast<double>(a[i]), static_cast<double>(b[i]));
        most = std::isnan(here) ? INFINITY : std::max(most, here);
    }
    return most;
}

inline double absolute_error(double got, double wanted) {
    return std::abs(got - wanted);
}

inline double relative_error(double got, double wanted) {
    return got == wanted ? 0 : std::abs(got / wanted - 1);
}

template <typename Image>
auto itk_gaussian(const Image &image, itk::FixedArray<double, Image::ImageDimension> sigma) {
    auto filter = itk::SmoothingRecursiveGaussianImageFilter<Image>::New();
    filter->SetInput(&image);
    filter->SetSigmaArray(sigma);
    return result_of(*filter);
}

template <typename Mask> auto itk_labels(const Mask &mask, bool is_fully_connected) {
    using Labels = itk::Image<uint32_t, Mask::ImageDimension>;
    auto filter = itk::ConnectedComponentImageFilter<Mask, Labels>::New();
    filter->SetInput(&mask);
    filter->SetFullyConnected(is_fully_connected);
    return result_of(*filter);
}

// In double, so that ITK's own rounding does not count.
template <typename Mask> auto itk_maurer(const Mask &mask, typename Mask::PixelType background) {
    using Distances = itk::Image<double, Mask::ImageDimension>;
    auto filter = itk::SignedMaurerDistanceMapImageFilter<Mask, Distances>::New();
    filter->SetInput(&mask);
    filter->SetBackgroundValue(background);
    return result_of(*filter);
}

// imcl's signed distances for a mask of 0 and 1: Maurer's outside the object, and inside it minus
// Maurer's with the object and the background swapped.
template <typename Mask> auto itk_signed_distances(const Mask &mask) {
    const auto distances = itk_maurer(mask, 0), swapped = itk_maurer(mask, 1);
    const auto *is_inside = mask.GetBufferPointer();
    double *pixels = distances->GetBufferPointer();
    const double *inside = swapped->GetBufferPointer();
    for (size_t i = 0, count = pixels_of(mask); i < count; i++)
        if (is_inside[i])
            pixels[i] = -inside[i];
    return distances;
}

#endif
