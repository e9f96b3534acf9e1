find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
# nifti_clib's CMake package names programs that its development package does not ship.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_path(EXIF_INCLUDE_DIR libexif/exif-data.h REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h REQUIRED)
find_library(CLBLAST_LIBRARY clblast REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS common/*.c io/*.c)
add_library(imcl_io STATIC ${sources})
target_include_directories(imcl_io PUBLIC .)
target_include_directories(imcl_io SYSTEM PRIVATE "${EXIF_INCLUDE_DIR}" "${NIFTI_INCLUDE_DIR}")
target_link_libraries(imcl_io PUBLIC imcl
  PRIVATE "${EXIF_LIBRARY}" "${NIFTI_LIBRARY}" JPEG::JPEG PNG::PNG ZLIB::ZLIB)

file(GLOB sources CONFIGURE_DEPENDS imcl/*.c)
add_executable(imcl_command ${sources})
set_target_properties(imcl_command PROPERTIES OUTPUT_NAME imcl)
target_link_libraries(imcl_command PRIVATE imcl_io)

file(GLOB sources CONFIGURE_DEPENDS cl-bench/cases/*.c)
add_library(imcl_cases STATIC ${sources})
target_link_libraries(imcl_cases PUBLIC imcl_io imcl_reference)

file(GLOB sources CONFIGURE_DEPENDS cl-bench/*.c)
add_library(imcl_bench OBJECT ${sources})
target_include_directories(imcl_bench SYSTEM PRIVATE "${CLBLAST_INCLUDE_DIR}")
target_link_libraries(imcl_bench PUBLIC imcl_cases "${CLBLAST_LIBRARY}")
add_executable(cl-bench)
target_link_libraries(cl-bench PRIVATE imcl_bench)

foreach(name distance kernel label table)
  add_executable(example_${name} examples/${name}.c)
  target_link_libraries(example_${name} PRIVATE imcl)
endforeach()
