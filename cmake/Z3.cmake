# Brings Z3 from its makers' wheel, z3-solver, and offers its headers as warplint_z3. The program loads the library from
# ../lib/warplint when it first needs it. The version is fixed, since the prover's limit is counted in Z3's own steps.
include_guard(GLOBAL)

set(warplint_z3_version 5.5.0.0)
set(WARPLINT_Z3_ROOT "" CACHE PATH "An unpacked z3-solver wheel's z3 folder, for a build without pip")

set(z3_root "${WARPLINT_Z3_ROOT}")
if(NOT z3_root)
  set(z3_home "${PROJECT_BINARY_DIR}/z3-${warplint_z3_version}")
  set(z3_root "${z3_home}/z3")
  if(NOT EXISTS "${z3_root}/lib/libz3.so")
    find_package(Python 3.8 COMPONENTS Interpreter)
    # A wheel's build has it already, and has no pip.
    execute_process(
      COMMAND "${Python_EXECUTABLE}" -c
              "import importlib.metadata as m; d = m.distribution('z3-solver'); assert d.version == '${warplint_z3_version}'; print(d.locate_file('z3'))"
      OUTPUT_VARIABLE z3_installed OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(z3_installed)
      file(COPY "${z3_installed}" DESTINATION "${z3_home}")
    else()
      execute_process(COMMAND "${Python_EXECUTABLE}" -m pip install --quiet --disable-pip-version-check --no-deps
                              --no-compile --only-binary :all: --upgrade --target "${z3_home}"
                              "z3-solver==${warplint_z3_version}" ERROR_VARIABLE z3_trouble)
    endif()
  endif()
endif()
if(NOT EXISTS "${z3_root}/lib/libz3.so" OR NOT EXISTS "${z3_root}/include/z3.h")
  message(FATAL_ERROR "warplint needs Z3, and could not get the package z3-solver ${warplint_z3_version} with pip. "
                      "Install Python 3 and pip, or unpack that wheel and pass -DWARPLINT_Z3_ROOT=<its z3 folder>.\n"
                      "${z3_trouble}")
endif()

set(WARPLINT_Z3_LIBRARY "${PROJECT_BINARY_DIR}/lib/warplint/libz3.so" CACHE INTERNAL "")
configure_file("${z3_root}/lib/libz3.so" "${WARPLINT_Z3_LIBRARY}" COPYONLY)

add_library(warplint_z3 INTERFACE)
target_include_directories(warplint_z3 SYSTEM INTERFACE "${z3_root}/include")
target_link_libraries(warplint_z3 INTERFACE ${CMAKE_DL_LIBS})
