# Builds inside warplint's tree, and alone: cmake -S runtime-verifier -B build. Neither way needs LLVM or CUDA.
cmake_minimum_required(VERSION 3.18)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(warplint-verify VERSION 0.1.0 LANGUAGES CXX)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_STANDARD_REQUIRED ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  find_package(GTest QUIET)
  option(WARPLINT_TESTS "Build the tests" ${GTest_FOUND})
  enable_testing()
endif()

find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(FMT_INCLUDE_DIR fmt/format.h DOC "The folder that holds fmt's headers; its library is not needed" REQUIRED)

# The tracer is compiled where it runs, with that machine's toolkit, so the program carries its sources.
set(embedded "")
foreach(name c_library.h calls.h driver.h entry_points.h exports.map interference.h log.h memory.h origins.h pieces.cuh
             pieces.h printf_probe.cuh tracer.cpp watcher.h)
  file(READ "tracer/${name}" source)
  string(APPEND embedded "      {\"${name}\", R\"embedded(${source})embedded\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "tracer/${name}")
endforeach()
configure_file(gpu/tracer_sources.cpp.in tracer_sources.cpp @ONLY)

add_library(warplint_verifier STATIC
  base/system.cpp base/text.cpp
  plan/hunks.cpp plan/line_diff.cpp plan/plan.cpp
  trace/ordering.cpp trace/printf_text.cpp trace/recording.cpp trace/run.cpp
  cli/options.cpp cli/report.cpp
  gpu/build.cpp gpu/gpu_lab.cpp gpu/harnesses.cpp gpu/machine.cpp gpu/project.cpp gpu/scratch.cpp gpu/sites.cpp
  gpu/sources.cpp gpu/written_files.cpp
  verdict/compare_files.cpp verdict/compare_memory.cpp verdict/compare_output.cpp verdict/derive.cpp
  verdict/evidence.cpp verdict/evidence_order.cpp verdict/evidence_shape.cpp verdict/harness_inputs.cpp
  verdict/judge.cpp verdict/reference.cpp verdict/side_effects.cpp verdict/trial.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/tracer_sources.cpp")
set_target_properties(warplint_verifier PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10) # In half the time.
set_source_files_properties(base/text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(warplint_verifier PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(warplint_verifier SYSTEM PUBLIC "${FMT_INCLUDE_DIR}")

target_compile_options(warplint_verifier PUBLIC -Wall -Wextra -Wno-missing-field-initializers
                       $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations> # Raised inside libstdc++ 12.
                       $<$<BOOL:${WARPLINT_WERROR}>:-Werror>)
target_compile_options(warplint_verifier PRIVATE $<$<CONFIG:Release>:-O1>) # A run's time goes to nvcc and the GPU.
target_link_libraries(warplint_verifier PUBLIC Threads::Threads nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(warplint_verifier PUBLIC JSON_DIAGNOSTICS=1) # So that an error names its key.

add_executable(warplint-verify cli/main.cpp)
target_compile_definitions(warplint-verify PRIVATE WARPLINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(warplint-verify PRIVATE warplint_verifier)
install(TARGETS warplint-verify RUNTIME DESTINATION bin)

if(WARPLINT_TESTS)
  add_subdirectory(tests)
endif()
