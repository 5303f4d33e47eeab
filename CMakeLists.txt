cmake_minimum_required(VERSION 3.22)
project(quern VERSION 0.1.0 DESCRIPTION "Read, add up, compare and draw profiles" LANGUAGES C)

option(QUERN_INSTALL "Build the manual and the completions, and install" ${PROJECT_IS_TOP_LEVEL})
option(QUERN_TESTS "Build the tests" OFF)
option(QUERN_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(QUERN_WERROR "Treat warnings as errors" OFF)
set(QUERN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/libraries.cmake)

# All of the command but main(), so that the tests and the manual can use it too.
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c src/cli/record/*.c src/tui/*.c)
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
add_library(quern_commands STATIC ${command_sources})
target_link_libraries(quern_commands PUBLIC quern_internals PkgConfig::QUERN_CURSES)

add_executable(quern_command src/cli/main.c)
add_executable(quern::command ALIAS quern_command)
set_target_properties(quern_command PROPERTIES OUTPUT_NAME quern EXPORT_NAME command)
target_link_libraries(quern_command PRIVATE quern_commands)

if(QUERN_INSTALL)
    include(cmake/reference.cmake)
    include(cmake/install.cmake)
endif()
if(QUERN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
