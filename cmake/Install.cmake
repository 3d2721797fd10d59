# What `cmake --install` and the wheel hold, and how warplint comes to start with no library but the C one.
# The verifier has an install rule of its own, since it also builds alone.
include(CheckCXXSourceCompiles)

# Every build links as the wheel's does, so the tests run what is shipped. It also starts sooner.
get_target_property(fmt_type fmt::fmt TYPE)
set(fmt_is_linked_in ON)
if(fmt_type STREQUAL SHARED_LIBRARY)
  if(fmt_VERSION_MAJOR EQUAL 9)
    # With these definitions in the program, the linker finds libfmt.so unneeded.
    target_sources(warplint PRIVATE "${CMAKE_CURRENT_LIST_DIR}/fmt_library.cpp")
  elseif(SKBUILD)
    target_compile_definitions(warplint_options INTERFACE FMT_HEADER_ONLY) # Slower to compile.
  else()
    set(fmt_is_linked_in OFF)
  endif()
endif()

set(static_runtime -static-libstdc++ -static-libgcc)
block()
  set(CMAKE_REQUIRED_LINK_OPTIONS ${static_runtime})
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("int main() { try { throw 0; } catch (int) {} }" WARPLINT_HAS_STATIC_RUNTIME)
endblock()
if(WARPLINT_HAS_STATIC_RUNTIME)
  target_link_options(warplint-verify PRIVATE ${static_runtime})
  # A shared C++ library would bring a second runtime.
  if(fmt_is_linked_in AND WARPLINT_STATIC_CLANG)
    target_link_options(warplint PRIVATE ${static_runtime})
  endif()
endif()
if(NOT WARPLINT_STATIC_CLANG)
  set_target_properties(warplint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  if(SKBUILD)
    message(WARNING "This LLVM has no static libraries, so the wheel will work only where it is installed.")
  endif()
endif()

install(TARGETS warplint RUNTIME DESTINATION bin)
install(FILES "${WARPLINT_Z3_LIBRARY}" DESTINATION lib/warplint)
install(FILES integrations/cmake/warplint-config.cmake DESTINATION share/cmake/warplint)
install(FILES THIRD_PARTY_NOTICES.md DESTINATION share/doc/warplint)
