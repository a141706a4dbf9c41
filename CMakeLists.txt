cmake_minimum_required(VERSION 3.22)
project(rangefinder VERSION 0.1.0 LANGUAGES C CXX)

set(SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
option(STRICT "Treat warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_SKIP_RPATH ON)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_DEBUG "-Og -g1")
add_compile_definitions(_GNU_SOURCE)
# Contracting a * b + c into one instruction would make results differ between processors, and so would
# ARM's unsigned char.
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -Wno-psabi -ffp-contract=off
                    -fsigned-char -fno-math-errno -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
                    $<$<BOOL:${STRICT}>:-Werror> -Wno-error=deprecated-declarations)
add_link_options(-Wl,--as-needed -static-libstdc++)
if(SANITIZE)
    add_compile_options(-fsanitize=${SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # The sanitizers look for the C++ library's throw only at the start, before libclingo is loaded.
    add_link_options(-fsanitize=${SANITIZE} LINKER:--no-as-needed,-l:libstdc++.so.6,--as-needed)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(ENGINE_LIBRARIES REQUIRED IMPORTED_TARGET
    glib-2.0>=2.72
    gsl
    jansson>=2.14
    libpng
    libsodium
    libxxhash
    libzstd
    zlib
)
pkg_check_modules(WORKER_LIBRARIES REQUIRED IMPORTED_TARGET
    expat
    libdw
    libelf
    liblz4
    lua5.4
)
pkg_check_modules(SERVER_LIBRARIES REQUIRED IMPORTED_TARGET
    libuv
    sqlite3
)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp)

# Only their headers are used in building.
pkg_check_modules(RARE_LIBRARIES REQUIRED libarchive libcurl libmicrohttpd libnats libwebsockets uchardet)
include_directories(SYSTEM ${RARE_LIBRARIES_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/generated)
include(cmake/on_demand.cmake)
add_on_demand(archive archive.h archive_entry.h)
add_on_demand(clingo)
add_on_demand(curl curl/curl.h)
add_on_demand(microhttpd microhttpd.h)
add_on_demand(nats nats/nats.h)
add_on_demand(uchardet uchardet/uchardet.h)
add_on_demand(websockets libwebsockets.h)

include(cmake/limits.cmake)
include(cmake/assets.cmake)
add_subdirectory(engine)
add_subdirectory(worker)
add_subdirectory(generators)
add_subdirectory(web)
add_subdirectory(server)
add_subdirectory(packaging)
add_subdirectory(tests/unit EXCLUDE_FROM_ALL)
