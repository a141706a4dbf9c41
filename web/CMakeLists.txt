set(folder ${CMAKE_CURRENT_BINARY_DIR}/client)
set(CLIENT_FOLDER ${folder} PARENT_SCOPE)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT ${folder}/index.html
    COMMAND node build.mjs ${folder}
    DEPENDS ${sources} build.mjs ${PROJECT_SOURCE_DIR}/engine/limits.json ${PROJECT_SOURCE_DIR}/package-lock.json
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
add_custom_target(client DEPENDS ${folder}/index.html)
