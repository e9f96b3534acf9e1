// ITK filters that run on imcl. This header is optional: it needs C++11 and ITK 5's ITKCommon,
// and imcl.h does not include it.
//
// These hold for all three filters:
// - They take an itk::Image of 1 to 3 dimensions, whose pixels are integers, float or double.
// - They compute the largest possible region, whichever is requested.
// - An update copies the input to the device and the output back.
// - A failure is an itk::ExceptionObject with imcl's message.
#ifndef IMCL_ITK_HPP
#define IMCL_ITK_HPP

#include "imcl/distance.h"
#include "imcl/gaussian.h"
#include "imcl/label.h"

#include <itkImageToImageFilter.h>

#include <memory>
#include <type_traits>

namespace imcl {

using ContextPointer = std::shared_ptr<imcl_context>;
using ImagePointer = std::unique_ptr<imcl_image, decltype(&imcl_image_release)>;

inline void ThrowOnFailure(imcl_status status) {
    if (status != IMCL_OK)
        throw itk::ExceptionObject(__FILE__, __LINE__, imcl_last_error(), "imcl");
}

inline ContextPointer CreateContext(const imcl_context_params *params = nullptr) {
    imcl_context *context = nullptr;
    ThrowOnFailure(imcl_context_create(params, &context));
    return {context, imcl_context_release};
}

inline ContextPointer AdoptQueue(cl_command_queue queue,
                                 const imcl_context_params *params = nullptr) {
    imcl_context *context = nullptr;
    ThrowOnFailure(imcl_context_adopt(queue, params, &context));
    return {context, imcl_context_release};
}

template <typename TPixel> constexpr imcl_type TypeOf() {
    static_assert(std::is_arithmetic<TPixel>::value && !std::is_same<TPixel, bool>::value &&
                      sizeof(TPixel) <= 8,
                  "imcl takes pixels that are integers, float or double");
    using Signed = std::is_signed<TPixel>;
    return std::is_floating_point<TPixel>::value ? (sizeof(TPixel) == 4 ? IMCL_F32 : IMCL_F64)
           : sizeof(TPixel) == 1                 ? (Signed::value ? IMCL_I8 : IMCL_U8)
           : sizeof(TPixel) == 2                 ? (Signed::value ? IMCL_I16 : IMCL_U16)
           : sizeof(TPixel) == 4                 ? (Signed::value ? IMCL_I32 : IMCL_U32)
                                                 : (Signed::value ? IMCL_I64 : IMCL_U64);
}

// How an image's buffered region lies in its memory, on the host or in an itk::GPUImage's buffer.
template <typename TImage> imcl_layout LayoutOf(const TImage &image) {
    static_assert(TImage::ImageDimension <= 3, "imcl takes 1 to 3 dimensions");
    imcl_layout layout = imcl_layout_3d(TypeOf<typename TImage::PixelType>(), 1, 1, 1);
    layout.axes = TImage::ImageDimension;
    for (unsigned axis = 0; axis < TImage::ImageDimension; axis++) {
        layout.size[axis] = static_cast<int64_t>(image.GetBufferedRegion().GetSize(axis));
        layout.spacing[axis] = image.GetSpacing()[axis];
    }
    return imcl_layout_like(&layout, layout.type, 1);
}

// What the filters share. Derive from it to put another of imcl's calls into a pipeline.
template <typename TInputImage, typename TOutputImage>
class ImageFilter : public itk::ImageToImageFilter<TInputImage, TOutputImage> {
  public:
    using Superclass = itk::ImageToImageFilter<TInputImage, TOutputImage>;
    static constexpr unsigned ImageDimension = TInputImage::ImageDimension;
    static_assert(ImageDimension == TOutputImage::ImageDimension, "the dimensions must agree");

    // Give every filter the same context, so that each program is built once. A filter that has
    // none makes its own, on the default device, at its first update.
    itkSetMacro(Context, ContextPointer);
    itkGetConstMacro(Context, ContextPointer);

  protected:
    virtual imcl_status Run(imcl_image *input, imcl_image *output) = 0;
    virtual bool GetUseImageSpacing() const {
        return true;
    }

    void GenerateInputRequestedRegion() override {
        if (auto *input = const_cast<TInputImage *>(this->GetInput()))
            input->SetRequestedRegionToLargestPossibleRegion();
    }

    void EnlargeOutputRequestedRegion(itk::DataObject *output) override {
        output->SetRequestedRegionToLargestPossibleRegion();
    }

    void GenerateData() override {
        if (!m_Context)
            m_Context = CreateContext();
        this->AllocateOutputs();
        ThrowOnFailure(Run(Wrap(*this->GetInput()).get(), Wrap(*this->GetOutput()).get()));
    }

    void PrintSelf(std::ostream &out, itk::Indent indent) const override {
        Superclass::PrintSelf(out, indent);
        out << indent
            << "Device: " << (m_Context ? imcl_context_device(m_Context.get())->name : "none yet")
            << '\n';
    }

  private:
    template <typename TImage> ImagePointer Wrap(const TImage &image) const {
        auto *pixels = const_cast<typename TImage::PixelType *>(image.GetBufferPointer());
        imcl_layout layout = LayoutOf(image);
        if (!GetUseImageSpacing())
            layout.spacing[0] = layout.spacing[1] = layout.spacing[2] = 1;
        imcl_image *wrapped = nullptr;
        ThrowOnFailure(imcl_image_wrap_host(m_Context.get(), &layout, pixels, &wrapped));
        return {wrapped, imcl_image_release};
    }

    ContextPointer m_Context;
};

// What ITK asks of every filter. The three macros are itkNewMacro, less its stray semicolon in 5.2.
#define IMCL_ITK_FILTER(name)                                                                      \
    using Self = name;                                                                             \
    using Superclass = ImageFilter<TInputImage, TOutputImage>;                                     \
    using Pointer = itk::SmartPointer<Self>;                                                       \
    using ConstPointer = itk::SmartPointer<const Self>;                                            \
    itkSimpleNewMacro(Self);                                                                       \
    itkCreateAnotherMacro(Self);                                                                   \
    itkCloneMacro(Self);                                                                           \
    itkTypeMacro(name, ImageFilter)

// imcl_gaussian, in place of itk::SmoothingRecursiveGaussianImageFilter.
template <typename TInputImage, typename TOutputImage = TInputImage>
class GaussianImageFilter : public ImageFilter<TInputImage, TOutputImage> {
  public:
    IMCL_ITK_FILTER(GaussianImageFilter);
    using SigmaArrayType = itk::FixedArray<double, TInputImage::ImageDimension>;

    // In the units of the spacing; 1 by default, and 0 skips an axis.
    itkSetMacro(SigmaArray, SigmaArrayType);
    itkGetConstMacro(SigmaArray, SigmaArrayType);
    void SetSigma(double sigma) {
        SetSigmaArray(SigmaArrayType(sigma));
    }
    double GetSigma() const {
        return m_SigmaArray[0];
    }

  protected:
    GaussianImageFilter() = default;

    imcl_status Run(imcl_image *input, imcl_image *output) override {
        imcl_gaussian_params params = IMCL_GAUSSIAN_DEFAULTS;
        for (unsigned axis = 0; axis < Superclass::ImageDimension; axis++)
            params.sigma[axis] = m_SigmaArray[axis];
        return imcl_gaussian(input, output, &params);
    }

    void PrintSelf(std::ostream &out, itk::Indent indent) const override {
        Superclass::PrintSelf(out, indent);
        out << indent << "SigmaArray: " << m_SigmaArray << '\n';
    }

  private:
    SigmaArrayType m_SigmaArray = SigmaArrayType(1.0);
};

// imcl_label, in place of itk::ConnectedComponentImageFilter.
template <typename TInputImage, typename TOutputImage>
class ConnectedComponentImageFilter : public ImageFilter<TInputImage, TOutputImage> {
  public:
    IMCL_ITK_FILTER(ConnectedComponentImageFilter);
    static_assert(std::is_integral<typename TOutputImage::PixelType>::value, "labels are integers");

    // Pixels that share only an edge or a corner join too. Off by default.
    itkSetMacro(FullyConnected, bool);
    itkGetConstMacro(FullyConnected, bool);
    itkBooleanMacro(FullyConnected);

    // Of the latest update.
    itkGetConstMacro(ObjectCount, uint64_t);

  protected:
    ConnectedComponentImageFilter() = default;

    imcl_status Run(imcl_image *input, imcl_image *output) override {
        const int all_neighbours[] = {2, 8, 26};
        imcl_label_params params = IMCL_LABEL_DEFAULTS;
        if (m_FullyConnected)
            params.connectivity = all_neighbours[Superclass::ImageDimension - 1];
        return imcl_label(input, output, &m_ObjectCount, &params);
    }

    void PrintSelf(std::ostream &out, itk::Indent indent) const override {
        Superclass::PrintSelf(out, indent);
        out << indent << "FullyConnected: " << m_FullyConnected << '\n'
            << indent << "ObjectCount: " << m_ObjectCount << '\n';
    }

  private:
    bool m_FullyConnected = false;
    uint64_t m_ObjectCount = 0;
};

// imcl_distance, in place of itk::SignedMaurerDistanceMapImageFilter. The object is the pixels that
// are not zero. Outside it the two filters agree. Inside, this one measures to the nearest pixel of
// the background, and ITK's to the object's own outermost pixels.
template <typename TInputImage, typename TOutputImage>
class DistanceMapImageFilter : public ImageFilter<TInputImage, TOutputImage> {
  public:
    IMCL_ITK_FILTER(DistanceMapImageFilter);
    static_assert(std::is_floating_point<typename TOutputImage::PixelType>::value,
                  "distances are float or double");

    // On by default. Off gives 0 in place of the negative distances, for half the work.
    itkSetMacro(Signed, bool);
    itkGetConstMacro(Signed, bool);
    itkBooleanMacro(Signed);

    // Off by default: the distances inside the object are the negative ones.
    itkSetMacro(InsideIsPositive, bool);
    itkGetConstMacro(InsideIsPositive, bool);
    itkBooleanMacro(InsideIsPositive);

    // Off by default. Squares keep their sign.
    itkSetMacro(SquaredDistance, bool);
    itkGetConstMacro(SquaredDistance, bool);
    itkBooleanMacro(SquaredDistance);

    // On by default. Off measures in pixels.
    itkSetMacro(UseImageSpacing, bool);
    bool GetUseImageSpacing() const override {
        return m_UseImageSpacing;
    }
    itkBooleanMacro(UseImageSpacing);

  protected:
    DistanceMapImageFilter() = default;

    imcl_status Run(imcl_image *input, imcl_image *output) override {
        imcl_distance_params params = IMCL_DISTANCE_DEFAULTS;
        params.is_signed = m_Signed;
        params.squared = m_SquaredDistance;
        // imcl's signed distances are positive outside the object, and its plain ones inside.
        params.invert = m_Signed == m_InsideIsPositive;
        return imcl_distance(input, output, nullptr, &params);
    }

    void PrintSelf(std::ostream &out, itk::Indent indent) const override {
        Superclass::PrintSelf(out, indent);
        out << indent << "Signed: " << m_Signed << '\n'
            << indent << "InsideIsPositive: " << m_InsideIsPositive << '\n'
            << indent << "SquaredDistance: " << m_SquaredDistance << '\n'
            << indent << "UseImageSpacing: " << m_UseImageSpacing << '\n';
    }

  private:
    bool m_Signed = true;
    bool m_InsideIsPositive = false;
    bool m_SquaredDistance = false;
    bool m_UseImageSpacing = true;
};

#undef IMCL_ITK_FILTER

} // namespace imcl

#endif
