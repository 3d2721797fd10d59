# Finds LLVM and Clang 22, and offers them as two targets:
#   warplint_llvm_support   LLVMSupport alone
#   warplint_clang          the parser
# Both link statically where the archives exist: the program then starts in a few milliseconds and needs no LLVM.
# LLVM's own CMake package is not used, since it links libLLVM.so and demands libraries that warplint never calls.
include_guard(GLOBAL)

set(warplint_llvm_major 22)

function(warplint_accept_llvm_config result candidate)
  execute_process(COMMAND "${candidate}" --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES "^${warplint_llvm_major}\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(WARPLINT_LLVM_CONFIG NAMES llvm-config-${warplint_llvm_major} llvm-config NAMES_PER_DIR
             HINTS ${LLVM_ROOT} $ENV{LLVM_ROOT} $ENV{CONDA_PREFIX}
             PATHS /usr/lib/llvm-${warplint_llvm_major} /usr/lib64/llvm${warplint_llvm_major}
                   /usr/lib/llvm${warplint_llvm_major} /usr/lib/llvm/${warplint_llvm_major}
             PATH_SUFFIXES bin VALIDATOR warplint_accept_llvm_config DOC "llvm-config of LLVM ${warplint_llvm_major}")

string(CONCAT warplint_llvm_advice
       "On Debian and Ubuntu, install llvm-${warplint_llvm_major}-dev, libclang-${warplint_llvm_major}-dev, "
       "zlib1g-dev and libzstd-dev (scripts/run does). For an LLVM elsewhere, pass -DLLVM_ROOT=<its folder>.")
if(NOT WARPLINT_LLVM_CONFIG)
  message(FATAL_ERROR "warplint needs LLVM and Clang ${warplint_llvm_major}, and found none. ${warplint_llvm_advice}")
endif()

foreach(question includedir libdir has-rtti)
  execute_process(COMMAND "${WARPLINT_LLVM_CONFIG}" --${question} OUTPUT_VARIABLE warplint_llvm_${question}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
set(WARPLINT_CLANG_HEADERS "${warplint_llvm_libdir}/clang/${warplint_llvm_major}/include" CACHE INTERNAL "")
foreach(file "${warplint_llvm_includedir}/clang/Sema/Sema.h" "${WARPLINT_CLANG_HEADERS}/stddef.h")
  if(NOT EXISTS "${file}")
    message(FATAL_ERROR "Clang's development files are incomplete: ${file} is missing. ${warplint_llvm_advice}")
  endif()
endforeach()

# Sets `result` to the archives of `names`, or to the shared libraries `fallback` if one is absent.
function(warplint_llvm_libraries result names fallback)
  list(TRANSFORM names REPLACE ".+" "${warplint_llvm_libdir}/lib\\0.a" OUTPUT_VARIABLE archives)
  foreach(archive IN LISTS archives)
    if(NOT EXISTS "${archive}")
      set(archives "")
    endif()
  endforeach()
  if(archives)
    list(JOIN archives "," group)
    set(${result} "$<LINK_GROUP:RESCAN,${group}>" PARENT_SCOPE)
    return()
  endif()
  foreach(name IN LISTS fallback)
    find_library(WARPLINT_${name}_LIBRARY ${name} PATHS "${warplint_llvm_libdir}" NO_DEFAULT_PATH)
    if(NOT WARPLINT_${name}_LIBRARY)
      message(FATAL_ERROR "lib${name} is not in ${warplint_llvm_libdir}. ${warplint_llvm_advice}")
    endif()
    list(APPEND archives "${WARPLINT_${name}_LIBRARY}")
  endforeach()
  set(${result} "${archives}" PARENT_SCOPE)
endfunction()

set(warplint_clang_names
    clangDriver clangOptions clangFrontend clangSerialization clangParse clangSema clangAPINotes clangAnalysis
    clangAnalysisLifetimeSafety clangASTMatchers clangEdit clangAST clangLex clangBasic clangSupport
    LLVMWindowsDriver LLVMOption LLVMFrontendDriver LLVMFrontendOpenMP LLVMFrontendDirective LLVMFrontendAtomic
    LLVMFrontendOffloading LLVMFrontendHLSL LLVMInstrumentation LLVMObjectYAML LLVMScalarOpts LLVMInstCombine
    LLVMAggressiveInstCombine LLVMTransformUtils LLVMAnalysis LLVMProfileData LLVMSymbolize LLVMDebugInfoBTF
    LLVMDebugInfoPDB LLVMDebugInfoMSF LLVMDebugInfoCodeView LLVMDebugInfoGSYM LLVMDebugInfoDWARF
    LLVMDebugInfoDWARFLowLevel LLVMObject LLVMTextAPI LLVMMCParser LLVMIRReader LLVMAsmParser LLVMMC LLVMBitReader
    LLVMCore LLVMRemarks LLVMBitstreamReader LLVMBinaryFormat LLVMTargetParser)
warplint_llvm_libraries(warplint_clang_libraries "${warplint_clang_names}" "clang-cpp;LLVM")
if(warplint_clang_libraries MATCHES "LINK_GROUP")
  set(WARPLINT_STATIC_CLANG ON CACHE INTERNAL "")
  warplint_llvm_libraries(warplint_support_libraries "LLVMSupport;LLVMDemangle" LLVM)
else()
  set(WARPLINT_STATIC_CLANG OFF CACHE INTERNAL "")
  # A static copy of LLVMSupport beside libLLVM.so would register every option twice.
  warplint_llvm_libraries(warplint_support_libraries "" LLVM)
endif()

add_library(warplint_llvm_support INTERFACE)
target_include_directories(warplint_llvm_support SYSTEM INTERFACE "${warplint_llvm_includedir}")
target_link_libraries(warplint_llvm_support INTERFACE ${warplint_support_libraries} ${CMAKE_DL_LIBS})
foreach(name z zstd)
  find_library(WARPLINT_${name}_LIBRARY NAMES lib${name}.a ${name} HINTS "${warplint_llvm_libdir}")
  if(WARPLINT_${name}_LIBRARY)
    target_link_libraries(warplint_llvm_support INTERFACE "${WARPLINT_${name}_LIBRARY}")
  endif()
endforeach()
target_link_options(warplint_llvm_support INTERFACE LINKER:--gc-sections LINKER:--as-needed)

add_library(warplint_clang INTERFACE)
target_link_libraries(warplint_clang INTERFACE ${warplint_clang_libraries} warplint_llvm_support)
# A position-independent program would relocate Clang's tables at every start.
target_link_options(warplint_clang INTERFACE -no-pie)
if(NOT warplint_llvm_has-rtti)
  target_compile_options(warplint_clang INTERFACE -fno-rtti)
endif()
# GCC sees a null `this` in Clang's lazy pointers once they are inlined, system headers or not.
target_compile_options(warplint_clang INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
