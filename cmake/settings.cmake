# How quern's own sources, tests included, are compiled.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(quern_flags INTERFACE)
target_compile_options(quern_flags INTERFACE
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wvla -Wstrict-prototypes
    -Wmissing-prototypes -Wno-missing-field-initializers
    $<$<BOOL:${QUERN_WERROR}>:-Werror>)

if(QUERN_SANITIZE)
    target_compile_definitions(quern_flags INTERFACE QUERN_SANITIZED)
    target_compile_options(quern_flags INTERFACE
        -fsanitize=${QUERN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(quern_flags INTERFACE -fsanitize=${QUERN_SANITIZE})
endif()
if(QUERN_FUZZ)
    target_compile_options(quern_flags INTERFACE -fsanitize=fuzzer-no-link)
endif()

add_library(quern_settings INTERFACE)
target_link_libraries(quern_settings INTERFACE quern_flags)
target_include_directories(quern_settings INTERFACE include src)
target_compile_definitions(quern_settings INTERFACE _GNU_SOURCE QUERN_VERSION="${PROJECT_VERSION}")
