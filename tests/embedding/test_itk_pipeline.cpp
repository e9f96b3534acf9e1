// Checks the files that tools/examples/itk wrote, given the same arguments, against ITK's filters.
#include "itk_reference.hpp"

#include <itkImageFileReader.h>

#include <algorithm>
#include <iostream>

using Volume = itk::Image<float, 3>;
using Mask = itk::Image<uint8_t, 3>;
using Labels = itk::Image<uint32_t, 3>;

template <typename Image> static double maximum(const Image &image) {
    return *std::max_element(image.GetBufferPointer(), image.GetBufferPointer() + pixels_of(image));
}

static void check_gaussian(const Volume &scan, const Volume &smooth, double sigma) {
    const auto wanted = itk_gaussian(scan, itk::FixedArray<double, 3>(sigma));
    const double error = largest(smooth, *wanted, absolute_error) / maximum(scan);
    std::cout << "Gaussian: within " << error << " of the largest value\n";
    CHECK(error <= gaussian_tolerance);
}

static void check_labels(const Mask &mask, const Labels &labels) {
    CHECK(maximum(labels) > 1);
    CHECK(largest(labels, *itk_labels(mask, false), absolute_error) == 0);
    std::cout << "Labels: the same " << maximum(labels) << '\n';
}

static void check_distances(const Mask &mask, const Volume &distances) {
    const double error = largest(distances, *itk_signed_distances(mask), relative_error);
    std::cout << "Distances: within " << error << " of each\n";
    CHECK(error <= distance_tolerance);
}

int main(int argc, char **argv) {
    CHECK(argc == 5);
    const std::string folder = argv[4];
    const auto smooth = itk::ReadImage<Volume>(folder + "/smooth.nii");
    check_gaussian(*itk::ReadImage<Volume>(argv[1]), *smooth, std::stod(argv[2]));

    // From imcl's Gaussian, since with ITK's a few voxels could round across the threshold.
    const float level = std::stof(argv[3]), *values = smooth->GetBufferPointer();
    const auto mask = image_like<Mask>(*smooth, [&](size_t i) { return values[i] >= level; });
    check_labels(*mask, *itk::ReadImage<Labels>(folder + "/labels.nii"));
    check_distances(*mask, *itk::ReadImage<Volume>(folder + "/distance.nii"));
}
