cmake_minimum_required(VERSION 3.18)
project(itk_pipeline LANGUAGES C CXX)

find_package(imcl REQUIRED)
find_package(ITK REQUIRED COMPONENTS ITKIONIFTI ITKThresholding)
include("${ITK_USE_FILE}")

add_executable(itk_pipeline pipeline.cpp)
target_link_libraries(itk_pipeline PRIVATE imcl::imcl ${ITK_LIBRARIES})
