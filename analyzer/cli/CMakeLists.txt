find_package(CLI11 2.1 REQUIRED)

add_executable(warplint arguments.cpp lint_command.cpp main.cpp terminal.cpp)
target_link_libraries(warplint PRIVATE warplint_checks warplint_fix warplint_lsp warplint_policy warplint_project
                                       warplint_report CLI11::CLI11)
# Options are parsed once, and CLI11 is slow to optimize.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
