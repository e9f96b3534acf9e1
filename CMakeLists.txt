cmake_minimum_required(VERSION 3.18)
project(imcl LANGUAGES C)

# Not given to project(), which would make it the version of a parent that states none.
file(STRINGS include/imcl/api.h version_line REGEX "^#define IMCL_VERSION ")
string(REGEX MATCH "([0-9]+)\\.[0-9]+\\.[0-9]+" imcl_VERSION "${version_line}")
set(imcl_VERSION_MAJOR ${CMAKE_MATCH_1})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/imcl/api.h)
set(imcl_DESCRIPTION "Image computing on any OpenCL device")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(IMCL_BUILD_TOOLS "Build imcl and cl-bench (needs CLBlast and the file libraries)" ${is_top_level})
option(IMCL_BUILD_TESTS "Build the tests (needs cmocka)" ${is_top_level})
option(IMCL_INSTALL "Install imcl with `cmake --install`" ${is_top_level})

if(is_top_level)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_XOPEN_SOURCE=700)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)
endif()
if(MINGW)
  add_compile_options(-Wno-float-conversion) # its own isnan and isfinite set it off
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
add_library(imcl_objects OBJECT ${sources} "${PROJECT_BINARY_DIR}/embedded.c")
target_include_directories(imcl_objects PRIVATE include src cl)
target_link_libraries(imcl_objects PRIVATE OpenCL::OpenCL Threads::Threads)

add_library(imcl STATIC $<TARGET_OBJECTS:imcl_objects>)
add_library(imcl_shared SHARED $<TARGET_OBJECTS:imcl_objects>)
set_target_properties(imcl_shared PROPERTIES
  OUTPUT_NAME imcl VERSION ${imcl_VERSION} SOVERSION ${imcl_VERSION_MAJOR})
foreach(library imcl imcl_shared)
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${library} PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads $<$<BOOL:${UNIX}>:m>)
endforeach()
if(WIN32)
  include(tools/cmake/dll_exports.cmake)
endif()

add_library(imcl::static ALIAS imcl)
if(BUILD_SHARED_LIBS)
  add_library(imcl::imcl ALIAS imcl_shared)
else()
  add_library(imcl::imcl ALIAS imcl)
endif()

if(IMCL_BUILD_TOOLS OR IMCL_BUILD_TESTS)
  add_library(imcl_openmp INTERFACE)
  find_package(OpenMP QUIET)
  if(OpenMP_C_FOUND)
    target_link_libraries(imcl_openmp INTERFACE OpenMP::OpenMP_C)
  elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(imcl_openmp INTERFACE -Wno-unknown-pragmas)
  endif()
  add_subdirectory(tests/reference)
endif()
if(IMCL_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(IMCL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(IMCL_INSTALL)
  include(tools/cmake/install.cmake)
  if(is_top_level)
    include(tools/cmake/package.cmake)
  endif()
elseif(NOT is_top_level)
  # The parent builds only the one that it links.
  set_target_properties(imcl imcl_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
