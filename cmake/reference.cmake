# The manual page and the shells' completions, made from the table of options.
find_program(SCDOC scdoc REQUIRED)

file(GLOB reference_sources CONFIGURE_DEPENDS src/cli/reference/*.c)
add_executable(quern_reference ${reference_sources})
target_link_libraries(quern_reference PRIVATE quern_commands)

set(reference ${PROJECT_BINARY_DIR}/reference)
file(MAKE_DIRECTORY ${reference})
set(reference_files ${reference}/quern ${reference}/_quern ${reference}/quern.fish
    ${reference}/quern.1)
add_custom_command(OUTPUT ${reference_files}
    COMMAND quern_reference ${PROJECT_SOURCE_DIR}/packaging/quern.1.scd
    COMMAND ${SCDOC} < quern.1.scd > quern.1
    WORKING_DIRECTORY ${reference}
    BYPRODUCTS ${reference}/quern.1.scd
    DEPENDS quern_reference packaging/quern.1.scd)
add_custom_target(quern_reference_files ALL DEPENDS ${reference_files})
