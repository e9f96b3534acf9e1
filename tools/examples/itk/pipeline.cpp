// An ITK pipeline with three of its filters on imcl. It smooths a scan, thresholds it, and writes
// the result's connected components and signed distances.
#include <imcl/itk.hpp>

#include <itkBinaryThresholdImageFilter.h>
#include <itkImageFileReader.h>
#include <itkImageFileWriter.h>

#include <iostream>
#include <string>

using Volume = itk::Image<float, 3>;
using Mask = itk::Image<uint8_t, 3>;
using Labels = itk::Image<uint32_t, 3>;

static void run(const std::string &scan, double sigma, float level, const std::string &folder) {
    const imcl::ContextPointer context = imcl::CreateContext();

    auto reader = itk::ImageFileReader<Volume>::New();
    reader->SetFileName(scan);

    auto smooth = imcl::GaussianImageFilter<Volume>::New();
    smooth->SetContext(context);
    smooth->SetInput(reader->GetOutput());
    smooth->SetSigma(sigma);

    auto threshold = itk::BinaryThresholdImageFilter<Volume, Mask>::New();
    threshold->SetInput(smooth->GetOutput());
    threshold->SetLowerThreshold(level);

    auto label = imcl::ConnectedComponentImageFilter<Mask, Labels>::New();
    label->SetContext(context);
    label->SetInput(threshold->GetOutput());

    auto distance = imcl::DistanceMapImageFilter<Mask, Volume>::New();
    distance->SetContext(context);
    distance->SetInput(threshold->GetOutput());

    itk::WriteImage(smooth->GetOutput(), folder + "/smooth.nii");
    itk::WriteImage(label->GetOutput(), folder + "/labels.nii");
    itk::WriteImage(distance->GetOutput(), folder + "/distance.nii");
    std::cout << label->GetObjectCount() << " components\n";
}

int main(int argc, char **argv) {
    if (argc != 5) {
        std::cerr << "usage: itk_pipeline SCAN.nii[.gz] SIGMA THRESHOLD OUTPUT_FOLDER\n";
        return 2;
    }
    try {
        run(argv[1], std::stod(argv[2]), std::stof(argv[3]), argv[4]);
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
