# The extension module has the library linked in, and sees only its public headers. It keeps to
# Python's stable ABI, so one build serves every version from 3.11 on.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(quern_python MODULE ${native_sources})
target_compile_definitions(quern_python PRIVATE Py_LIMITED_API=0x030B0000)
target_include_directories(quern_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_link_libraries(quern_python PRIVATE quern::static quern_flags)
target_link_options(quern_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${CMAKE_CURRENT_BINARY_DIR}/quern)
set_target_properties(quern_python PROPERTIES
    OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
    install(TARGETS quern_python LIBRARY DESTINATION quern)
    return()
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/quern quern/*.py)
foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/quern/${module} ${package}/${module} SYMBOLIC)
endforeach()
