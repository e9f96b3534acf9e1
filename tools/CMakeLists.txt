find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
# nifti_clib's CMake package names programs that its development package does not ship.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h REQUIRED)
find_library(CLBLAST_LIBRARY clblast REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS common/*.c io/*.c)
add_library(imcl_io STATIC ${sources})
target_include_directories(imcl_io PUBLIC .)
target_include_directories(imcl_io SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
target_link_libraries(imcl_io PUBLIC imcl PRIVATE "${NIFTI_LIBRARY}" PNG::PNG ZLIB::ZLIB)

file(GLOB sources CONFIGURE_DEPENDS imcl/*.c)
add_executable(imcl_command ${sources})
set_target_properties(imcl_command PROPERTIES OUTPUT_NAME imcl)
target_link_libraries(imcl_command PRIVATE imcl_io)

file(GLOB sources CONFIGURE_DEPENDS cl-bench/*.c)
add_executable(cl-bench ${sources})
target_include_directories(cl-bench SYSTEM PRIVATE "${CLBLAST_INCLUDE_DIR}")
target_link_libraries(cl-bench PRIVATE imcl_io imcl_reference "${CLBLAST_LIBRARY}")

add_executable(example_distance examples/distance.c)
target_link_libraries(example_distance PRIVATE imcl)
add_executable(example_kernel examples/kernel.c)
target_link_libraries(example_kernel PRIVATE imcl)
