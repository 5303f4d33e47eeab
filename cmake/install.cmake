# What `cmake --install` puts in place, and the .deb that `cpack` makes of it.
include(CMakePackageConfigHelpers)

install(TARGETS quern quern_static quern_command EXPORT quern)
install(DIRECTORY include/quern TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/quern)
install(EXPORT quern NAMESPACE quern:: FILE quern-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(quern-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/quern-config-version.cmake DESTINATION ${package_folder})

# Paths relative to the file itself stay right under any prefix.
file(RELATIVE_PATH includes_from_libraries
    ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN system_libraries " " private_libraries)
configure_file(packaging/quern.pc.in quern.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/quern.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${reference}/quern.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${reference}/quern DESTINATION ${share}/bash-completion/completions)
install(FILES ${reference}/quern.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES ${reference}/_quern DESTINATION ${share}/zsh/site-functions)
install(FILES README.md LICENSE packaging/NOTICES TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The quern developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A command and a C library for Callgrind, perf, pprof, JFR, XRay, heaptrack
and other profiles: tables, annotated source, call graphs, flame graphs, HTML.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "binutils, graphviz, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "linux-perf, valgrind")
include(CPack)
