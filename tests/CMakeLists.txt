pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTHON python3 REQUIRED)

add_library(test_support STATIC fuzz/check.c fuzz/check_binary.c)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC
    TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" TEST_SKIPPED=77)
target_link_libraries(test_support PUBLIC quern_commands)

# The library, through cmocka: one program per file.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source ${unit_tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
target_link_options(no_memory_test PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# The command, as users run it.
file(GLOB command_tests CONFIGURE_DEPENDS command/test_*.py)
foreach(source ${command_tests})
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME ${name} COMMAND ${PYTHON} -B -m unittest -v ${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/command)
    # unittest prints this only if nothing failed.
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK [(]skipped="
        ENVIRONMENT "QUERN=$<TARGET_FILE:quern_command>;QUERN_SANITIZE=${QUERN_SANITIZE}")
endforeach()

# The Python package. The system's interpreter is the one that sees Debian's pandas and Dask.
find_program(PACKAGE_PYTHON python3 HINTS /usr/bin REQUIRED)
set(python_environment QUERN=$<TARGET_FILE:quern_command> QUERN_SANITIZE=${QUERN_SANITIZE}
    PYTHONPATH=${PROJECT_BINARY_DIR}/python)
if(QUERN_SANITIZE MATCHES address)
    execute_process(OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE
        COMMAND ${CMAKE_C_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
    # The interpreter itself leaves much unfreed at its end.
    list(APPEND python_environment LD_PRELOAD=${runtime} LSAN_OPTIONS=detect_leaks=0)
endif()
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(source ${python_tests})
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME python_${name} COMMAND ${PACKAGE_PYTHON} -B -m unittest -v ${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(python_${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK [(]skipped="
        ENVIRONMENT "${python_environment}")
endforeach()

# The pictures and pages, in Chromium and Firefox.
find_program(NODE node REQUIRED)
file(GLOB browser_tests CONFIGURE_DEPENDS browser/*.test.js)
foreach(source ${browser_tests})
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME browser_${name} COMMAND ${NODE} --test-reporter=tap ${source})
    # A skip must not hide a failure, so this matches the totals only if nothing failed.
    set_tests_properties(browser_${name} PROPERTIES
        SKIP_REGULAR_EXPRESSION "\n# fail 0\n# cancelled 0\n# skipped [1-9]"
        ENVIRONMENT "QUERN=$<TARGET_FILE:quern_command>")
endforeach()

# Only clang has libFuzzer. Elsewhere the target is compiled but not linked, for the linter.
add_library(fuzz_target OBJECT fuzz/target.c)
target_link_libraries(fuzz_target PUBLIC test_support)
if(QUERN_FUZZ)
    add_executable(fuzzer $<TARGET_OBJECTS:fuzz_target>)
    target_link_libraries(fuzzer PRIVATE test_support -fsanitize=fuzzer)
endif()

file(GLOB examples CONFIGURE_DEPENDS ../examples/*.c)
foreach(source ${examples})
    get_filename_component(name ${source} NAME_WE)
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE quern::static quern_settings)
endforeach()

# The tests compile these with flags of their own. This is for the warnings and the linter.
file(GLOB programs CONFIGURE_DEPENDS programs/*.c)
add_library(programs OBJECT ${programs})
target_link_libraries(programs PRIVATE quern_settings)
