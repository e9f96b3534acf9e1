cmake_minimum_required(VERSION 3.18)
project(imcl LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(IMCL_BUILD_TOOLS "Build imcl and cl-bench (needs CLBlast and the file libraries)" ${is_top_level})
option(IMCL_BUILD_TESTS "Build the tests (needs cmocka)" ${is_top_level})

if(is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_compile_definitions(_XOPEN_SOURCE=700)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)
endif()

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS cl/*.cl)
add_custom_command(
  OUTPUT embedded.c
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/cl" -DOUTPUT=embedded.c
          -P "${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake"
  DEPENDS ${kernels} tools/cmake/embed.cmake
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(imcl STATIC ${sources} "${PROJECT_BINARY_DIR}/embedded.c")
add_library(imcl::imcl ALIAS imcl)
target_include_directories(imcl PUBLIC include PRIVATE src cl)
target_link_libraries(imcl PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads $<$<BOOL:${UNIX}>:m>)

if(IMCL_BUILD_TOOLS OR IMCL_BUILD_TESTS)
  add_subdirectory(tests/reference)
endif()
if(IMCL_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(IMCL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
