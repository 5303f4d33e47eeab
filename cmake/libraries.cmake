# The library three times: with its internals for the command and the tests, shared, and static.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c)
list(FILTER library_sources EXCLUDE REGEX "^src/(cli|tui)/")

file(GLOB_RECURSE viewer_files CONFIGURE_DEPENDS viewer/*)
add_custom_command(OUTPUT assets.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/viewer -DOUTPUT=assets.c
        -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${viewer_files} cmake/embed.cmake
    VERBATIM)

add_library(quern_internals STATIC ${library_sources} assets.c)
target_link_libraries(quern_internals PUBLIC quern_settings quern_dependencies)

# One object in which only the public names are global, so that none can clash with a user's.
add_custom_command(OUTPUT quern.o
    COMMAND ${CMAKE_LINKER} -r -o all.o --whole-archive $<TARGET_FILE:quern_internals>
        --no-whole-archive ${IBERTY_LIBRARY}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=quern_* all.o quern.o
    BYPRODUCTS all.o
    DEPENDS quern_internals
    VERBATIM)
add_custom_target(quern_object DEPENDS quern.o)

set(system_libraries ${QUERN_LIBRARIES_LDFLAGS} -lm -pthread)
add_library(quern SHARED quern.o)
add_library(quern_static STATIC quern.o)
add_library(quern::quern ALIAS quern)
add_library(quern::static ALIAS quern_static)
set_target_properties(quern PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(quern_static PROPERTIES EXPORT_NAME static)
foreach(library quern quern_static)
    add_dependencies(${library} quern_object)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME quern LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()
