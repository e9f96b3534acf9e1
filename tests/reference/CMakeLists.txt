# The tests and cl-bench check against these. They share no code with the library.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(imcl_reference STATIC ${sources})
target_include_directories(imcl_reference PUBLIC ..)
target_link_libraries(imcl_reference PUBLIC imcl imcl_openmp $<$<BOOL:${UNIX}>:m>)
