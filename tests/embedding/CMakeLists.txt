# The embedding examples and their tests, against an installed imcl. .ci/embedding runs this.
cmake_minimum_required(VERSION 3.18)
project(imcl_embedding_tests LANGUAGES C CXX)
enable_testing()

# First, so that they inherit no package from here.
add_subdirectory(../../tools/examples/host host)
add_subdirectory(../../tools/examples/itk itk)

find_package(imcl REQUIRED)
find_package(ITK REQUIRED COMPONENTS ITKConnectedComponents ITKDistanceMap ITKIONIFTI ITKSmoothing)
include("${ITK_USE_FILE}")
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_file(IMCL_TEST_MRI ch2better.nii.gz PATHS /usr/share/mricron/templates REQUIRED)
# ITK's headers are not held to these warnings, but imcl's are.
include_directories(SYSTEM ${ITK_INCLUDE_DIRS})
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)

# The area is the one that scipy.ndimage.distance_transform_edt gives. Output alone decides a test
# with an expression, so the second run is for the exit status.
add_test(NAME host_example_status COMMAND opencl_host)
add_test(NAME host_example COMMAND opencl_host)
set_tests_properties(host_example PROPERTIES
  PASS_REGULAR_EXPRESSION "has 11205 pixels.\nimcl uploaded 0 bytes and downloaded 0.\n")

add_executable(test_adoption test_adoption.c)
target_link_libraries(test_adoption PRIVATE imcl::imcl "${CMOCKA_LIBRARY}")
add_test(NAME test_adoption COMMAND test_adoption)

add_executable(test_itk_filters test_itk_filters.cpp)
target_compile_features(test_itk_filters PRIVATE cxx_std_17)
target_link_libraries(test_itk_filters PRIVATE imcl::imcl ${ITK_LIBRARIES})
add_test(NAME test_itk_filters COMMAND test_itk_filters)

add_executable(test_itk_pipeline test_itk_pipeline.cpp)
target_compile_options(test_itk_pipeline PRIVATE -O1) # it runs ITK's filters on 35 million voxels
target_link_libraries(test_itk_pipeline PRIVATE ${ITK_LIBRARIES})
set(arguments "${IMCL_TEST_MRI}" 0.5 110 .)
add_test(NAME itk_example COMMAND itk_pipeline ${arguments})
add_test(NAME test_itk_pipeline COMMAND test_itk_pipeline ${arguments})
set_tests_properties(itk_example PROPERTIES FIXTURES_SETUP volumes)
set_tests_properties(test_itk_pipeline PROPERTIES FIXTURES_REQUIRED volumes)
