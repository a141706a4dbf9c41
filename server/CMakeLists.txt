file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(rangefinder ${sources})
add_library(glib_order OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/support/glib_order.c)
target_link_libraries(glib_order PRIVATE PkgConfig::ENGINE_LIBRARIES)
if(SANITIZE STREQUAL thread)
    target_link_libraries(rangefinder PRIVATE glib_order)
endif()
target_include_directories(rangefinder PRIVATE .)
target_link_libraries(rangefinder PRIVATE confinement PkgConfig::SERVER_LIBRARIES)
target_compile_definitions(rangefinder PRIVATE RANGEFINDER_VERSION="${PROJECT_VERSION}" GENERATOR_COMMAND="${GENERATOR_COMMAND}")
set_target_properties(rangefinder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(responses ${CMAKE_CURRENT_BINARY_DIR}/openapi/responses.json)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/openapi)
file(GLOB_RECURSE declarations CONFIGURE_DEPENDS api/*.ts)
add_custom_command(OUTPUT ${responses}
    COMMAND node api/responses.mjs ${responses}
    DEPENDS ${declarations} api/responses.mjs
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)

embed_assets(rangefinder
    FOLDERS
        ${ENGINE_ASSETS}
        generators=${PROJECT_SOURCE_DIR}/generators
        migrations=${PROJECT_SOURCE_DIR}/migrations
        openapi=${CMAKE_CURRENT_BINARY_DIR}/openapi
        programs=${PROGRAMS_FOLDER}
        web=${CLIENT_FOLDER}
    DEPENDS rangefinder-worker generators ${GENERATOR_LIBRARIES} client ${CLIENT_FOLDER}/index.html ${responses})
