# Lets the tests make a wheel in seconds: it runs the install rules of a finished build, and compiles nothing.
cmake_minimum_required(VERSION 3.25)
project(prebuilt LANGUAGES NONE)
install(SCRIPT "$ENV{WARPLINT_BUILD}/cmake_install.cmake")
