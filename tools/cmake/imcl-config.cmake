# Defines imcl::imcl, the shared library, and imcl::static.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/imcl-targets.cmake")
