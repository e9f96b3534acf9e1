# The extension module. A wheel takes it alone; any other build gets the whole package in python/.
if(CMAKE_VERSION VERSION_LESS 3.26)
  set(kind Module)
else()
  set(kind SABIModule)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.${kind})

set(package "${PROJECT_BINARY_DIR}/python/imcl")
file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(imcl_python MODULE ${sources} ../common/cache.c)
target_include_directories(imcl_python PRIVATE ..)
target_compile_definitions(imcl_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(imcl_python PRIVATE imcl Python::${kind})
set_target_properties(imcl_python PROPERTIES
  PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
if(WIN32)
  set_target_properties(imcl_python PROPERTIES SUFFIX .pyd)
elseif(NOT APPLE)
  # Another copy of imcl in the process must not take the place of this one.
  target_link_options(imcl_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
  install(TARGETS imcl_python DESTINATION imcl)
  return()
endif()
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/imcl"
  imcl/*.py imcl/*.pyi imcl/py.typed)
foreach(file IN LISTS files)
  configure_file("imcl/${file}" "${package}/${file}" COPYONLY)
endforeach()
