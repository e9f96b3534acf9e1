cmake_minimum_required(VERSION 3.18)
project(opencl_host LANGUAGES C)

find_package(imcl REQUIRED)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h REQUIRED)
find_library(CLBLAST_LIBRARY clblast REQUIRED)

add_executable(opencl_host host.c)
target_include_directories(opencl_host SYSTEM PRIVATE "${CLBLAST_INCLUDE_DIR}")
target_link_libraries(opencl_host PRIVATE imcl::imcl "${CLBLAST_LIBRARY}")
