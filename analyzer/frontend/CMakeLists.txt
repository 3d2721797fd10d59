include(Clang)

file(GLOB_RECURSE builtin_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/builtin" builtin/*.h builtin/*.txt)
# Of Clang's own headers: those of the language, and SSE, which the headers of other libraries include unasked.
file(GLOB clang_files RELATIVE "${WARPLINT_CLANG_HEADERS}" "${WARPLINT_CLANG_HEADERS}/std*.h"
     "${WARPLINT_CLANG_HEADERS}/__std*.h" "${WARPLINT_CLANG_HEADERS}/__float*.h" "${WARPLINT_CLANG_HEADERS}/?mmintrin.h")
list(REMOVE_ITEM clang_files immintrin.h ammintrin.h wmmintrin.h)
list(APPEND clang_files float.h inttypes.h iso646.h limits.h tgmath.h unwind.h cpuid.h mm_malloc.h mmintrin.h
     popcntintrin.h crc32intrin.h)

set(embedded_list "")
set(embedded_paths "")
macro(warplint_embed name path)
  if(EXISTS "${path}")
    string(APPEND embedded_list "${name}=${path}\n")
    list(APPEND embedded_paths "${path}")
  endif()
endmacro()
foreach(file IN LISTS builtin_files)
  warplint_embed("${file}" "${CMAKE_CURRENT_SOURCE_DIR}/builtin/${file}")
endforeach()
foreach(file IN LISTS clang_files)
  warplint_embed("clang/${file}" "${WARPLINT_CLANG_HEADERS}/${file}")
endforeach()
file(GENERATE OUTPUT embedded.txt CONTENT "${embedded_list}")
add_custom_command(OUTPUT embedded.cpp
                   COMMAND "${CMAKE_COMMAND}" -DLIST=embedded.txt -DOUTPUT=embedded.cpp
                           -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
                   DEPENDS ${embedded_paths} "${CMAKE_CURRENT_BINARY_DIR}/embedded.txt"
                           "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
                   COMMENT "Embedding the built-in headers" VERBATIM)

warplint_library(frontend
  SOURCES builtin_files.cpp chevrons.cpp compiler.cpp deferred_bodies.cpp sides.cpp dialect.cpp error_clues.cpp
          file_system.cpp frontend.cpp header_cache.cpp ladder.cpp parse.cpp preamble.cpp rung.cpp system_folders.cpp
          "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp"
  PUBLIC warplint_model
  PRIVATE warplint_lex warplint_extract warplint_clang)
