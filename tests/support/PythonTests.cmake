# warplint_python_tests(SUITE MODULE) makes a CTest test of each unittest method in MODULE.py, so that one that is
# skipped for want of a tool is reported as skipped.
function(warplint_python_tests suite module)
  set(file "${CMAKE_CURRENT_SOURCE_DIR}/${module}.py")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(STRINGS "${file}" lines REGEX "^(class |    def test_)")
  foreach(line IN LISTS lines)
    if(line MATCHES "^class ([A-Za-z]+)")
      set(class ${CMAKE_MATCH_1})
    elseif(line MATCHES "def test_([a-z0-9_]+)")
      set(name ${suite}.${class}.${CMAKE_MATCH_1})
      # Through env, since scripts/test puts its own Python on PATH after configuring.
      add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
               COMMAND env "WARPLINT=$<TARGET_FILE:warplint>" "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache"
                       python3 -B -m unittest ${module}.${class}.test_${CMAKE_MATCH_1})
      set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\\(skipped=1\\)" TIMEOUT 900)
    endif()
  endforeach()
endfunction()
