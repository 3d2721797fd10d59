# warplint_add_target(NAME [ALL] [PATHS path...] [OPTIONS option...])
#
# Adds the target NAME, which lints with the flags of this build, and NAME-fix, which applies the safe fixes.
# PATHS are relative to the current source folder, which is also the default.
# Get it with find_package(warplint), or copy this file and include() it. It needs CMake 3.20.
include_guard(GLOBAL)

find_program(WARPLINT_EXECUTABLE warplint HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" DOC "The warplint program")

# A target takes the setting when it is created, so those that exist already need it one by one.
function(_warplint_export_commands folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    _warplint_export_commands("${subfolder}")
  endforeach()
endfunction()

function(warplint_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "PATHS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warplint_add_target: unexpected ${arg_UNPARSED_ARGUMENTS}; use PATHS or OPTIONS")
  endif()
  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()

  set(CMAKE_EXPORT_COMPILE_COMMANDS ON CACHE BOOL "Write compile_commands.json" FORCE)
  _warplint_export_commands("${CMAKE_SOURCE_DIR}")
  set(options "")
  if(CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    list(APPEND options -p "${CMAKE_BINARY_DIR}")
  endif()
  # The build folder holds fetched dependencies and generated code.
  file(RELATIVE_PATH build "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_BINARY_DIR}")
  if(build AND NOT build MATCHES "^\\.\\.")
    list(APPEND options --exclude "/${build}/")
  endif()

  set(lint "${WARPLINT_EXECUTABLE}" ${arg_PATHS} ${options} ${arg_OPTIONS})
  set(fix "${WARPLINT_EXECUTABLE}" --fix ${arg_PATHS} ${options} ${arg_OPTIONS})
  if(NOT WARPLINT_EXECUTABLE)
    # The project still configures and builds; only linting fails.
    set(lint "${CMAKE_COMMAND}" -E echo "warplint was not found: install it and run CMake again, or set WARPLINT_EXECUTABLE"
             COMMAND "${CMAKE_COMMAND}" -E false)
    set(fix ${lint})
  endif()
  add_custom_target(${name} ${all} COMMAND ${lint} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
  add_custom_target(${name}-fix COMMAND ${fix} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
endfunction()
