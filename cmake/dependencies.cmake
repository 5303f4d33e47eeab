find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(QUERN_LIBRARIES REQUIRED IMPORTED_TARGET zlib libzstd libpcre2-8 yaml-0.1 libelf
    libdw)
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(quern_dependencies INTERFACE)
target_include_directories(quern_dependencies SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})
target_link_libraries(quern_dependencies INTERFACE PkgConfig::QUERN_LIBRARIES ${IBERTY_LIBRARY}
    Threads::Threads m)
