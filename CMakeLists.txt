cmake_minimum_required(VERSION 3.22)
project(quern VERSION 0.1.0 DESCRIPTION "Read, add up, compare and draw profiles" LANGUAGES C)

option(QUERN_TESTS "Build the tests" OFF)
option(QUERN_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(QUERN_WERROR "Treat warnings as errors" OFF)
set(QUERN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM library_sources ${command_sources})

file(GLOB_RECURSE viewer_files CONFIGURE_DEPENDS viewer/*)
add_custom_command(OUTPUT assets.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/viewer -DOUTPUT=assets.c
        -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${viewer_files} cmake/embed.cmake)

add_library(quern STATIC ${library_sources} assets.c)
add_library(quern::quern ALIAS quern)
target_include_directories(quern PUBLIC include)
target_link_libraries(quern PRIVATE quern_settings quern_dependencies)

add_executable(quern_command ${command_sources})
set_target_properties(quern_command PROPERTIES OUTPUT_NAME quern)
target_link_libraries(quern_command PRIVATE quern quern_settings)

if(QUERN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
