# A project that uses imcl: the installed package, or with -DFROM_GIT=URL the sources.
# The tests copy it out of the checkout, with tools/examples/distance.c.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES ${LANGUAGE})

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(imcl GIT_REPOSITORY "${FROM_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(imcl)
else()
  find_package(imcl ${WANTED_VERSION} REQUIRED)
endif()

set_source_files_properties(distance.c PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(consumer distance.c)
target_link_libraries(consumer PRIVATE ${LIBRARY})
install(TARGETS consumer)
