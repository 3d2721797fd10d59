# How every library and test of warplint is declared.
find_package(fmt 9 REQUIRED)
find_package(Threads REQUIRED)

add_library(warplint_options INTERFACE)
target_include_directories(warplint_options INTERFACE "${PROJECT_SOURCE_DIR}/analyzer" "${PROJECT_SOURCE_DIR}")
target_compile_options(warplint_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                       $<$<BOOL:${WARPLINT_WERROR}>:-Werror>)
# Clang blames the caller of std::stable_sort for a deprecated function that libstdc++ 12 uses inside it.
target_compile_options(warplint_options INTERFACE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
target_link_libraries(warplint_options INTERFACE Threads::Threads)

# warplint_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...]) declares warplint_NAME.
function(warplint_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(warplint_${name} STATIC ${arg_SOURCES})
  target_link_libraries(warplint_${name} PUBLIC warplint_options fmt::fmt ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# warplint_test(NAME SOURCES ... LIBRARIES ...) declares the GoogleTest program NAME_test.
function(warplint_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_compile_options(${name}_test PRIVATE -O0) # Tests spend their time compiling, not running.
  target_compile_definitions(${name}_test PRIVATE WARPLINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE warplint_options GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()
