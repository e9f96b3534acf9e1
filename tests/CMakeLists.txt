find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(imcl_test_support STATIC ${sources})
target_include_directories(imcl_test_support PUBLIC . ../src)
target_include_directories(imcl_test_support SYSTEM PUBLIC "${CMOCKA_INCLUDE_DIR}")
target_link_libraries(imcl_test_support PUBLIC imcl_reference Threads::Threads "${CMOCKA_LIBRARY}")

function(add_test_programs library)
  foreach(source IN LISTS ARGN)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE ${library})
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS ops/test_*.c runtime/test_*.c)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(FILTER sources EXCLUDE REGEX test_drivers) # it needs the linker's --wrap
endif()
add_test_programs(imcl_test_support ${sources})
# tests/fuzz/run links it. Here it is only kept compiling.
add_library(fuzz_cube OBJECT fuzz/fuzz_cube.c)
target_link_libraries(fuzz_cube PRIVATE imcl)
if(TARGET test_drivers)
  target_link_options(test_drivers PRIVATE
    -Wl,--wrap=clGetDeviceInfo,--wrap=clEnqueueNDRangeKernel,--wrap=clFinish
    -Wl,--wrap=clGetKernelWorkGroupInfo,--wrap=clBuildProgram)
endif()

if(IMCL_BUILD_TOOLS AND TARGET test_drivers)
  add_library(small_gpu MODULE drivers/small_gpu.c)
  target_include_directories(small_gpu PRIVATE ../include)
  target_link_libraries(small_gpu PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
  set_target_properties(small_gpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS drivers/watch.c)
  file(STRINGS drivers/watch.c wraps REGEX "^WRAP")
  list(TRANSFORM wraps REPLACE "^[A-Z_]+\\(([A-Za-z_]+).*" "LINKER:--wrap=\\1")
  add_library(imcl_faults OBJECT drivers/watch.c faults/tour.c)
  target_link_libraries(imcl_faults PUBLIC imcl_test_support imcl_cases)
  target_link_options(imcl_faults INTERFACE ${wraps})
  file(GLOB sources CONFIGURE_DEPENDS faults/test_*.c)
  add_test_programs(imcl_faults ${sources})
  # Early and alone, so that the others find its programs in the driver's cache.
  set_tests_properties(test_failing_operations PROPERTIES COST 500)
endif()

if(IMCL_BUILD_TOOLS)
  add_library(fuzz_files OBJECT fuzz/fuzz_files.c)
  target_link_libraries(fuzz_files PRIVATE imcl_io)
  add_test_programs("imcl_test_support;imcl_cases" devices/test_block_sizes.c devices/test_identical.c
    tools/test_descent.c)
  target_sources(test_descent PRIVATE ../tools/cl-bench/descent.c)
  add_executable(cl-bench-with-fault tools/fault.c)
  target_link_libraries(cl-bench-with-fault PRIVATE imcl_bench)
  target_link_options(cl-bench-with-fault PRIVATE LINKER:--wrap=imcl_resample)
  foreach(name fusion gaussian)
    add_executable(reference-${name} tools/reference_${name}.c)
    target_link_libraries(reference-${name} PRIVATE imcl_reference)
  endforeach()
  find_program(IMCL_PYTHON python3 REQUIRED DOC "A Python with pytest, SciPy, nibabel, tifffile and Pillow")
  set(pytest "${IMCL_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}/tools")
  add_test(NAME test_tools COMMAND ${pytest} "${folder}" "--ignore=${folder}/files")
  add_test(NAME test_files COMMAND ${pytest} "${folder}/files")
  set_tests_properties(test_tools test_files PROPERTIES
    ENVIRONMENT "IMCL_BUILD_DIR=${PROJECT_BINARY_DIR}" COST 1000) # the longest, so they start first
endif()
