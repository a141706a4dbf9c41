# embed_assets(target [FOLDERS prefix=folder...] [DEPENDS ...]) builds every file in the folders into the target, under
# "prefix/name". engine/base/assets.h reads them. Folders that the build fills are listed when it runs, and DEPENDS names
# what fills them.
function(embed_assets target)
    cmake_parse_arguments(PARSE_ARGV 1 EMBED "" "" "FOLDERS;DEPENDS")
    foreach(pair IN LISTS EMBED_FOLDERS)
        string(REGEX REPLACE "^[^=]*=" "" folder "${pair}")
        cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${folder}" is_built)
        if(NOT is_built)
            file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*")
            list(APPEND EMBED_DEPENDS ${files})
        endif()
    endforeach()
    set(list_file "${CMAKE_CURRENT_BINARY_DIR}/${target}-assets.c")
    add_custom_command(OUTPUT "${list_file}"
        COMMAND "${CMAKE_COMMAND}" "-DFOLDERS=${EMBED_FOLDERS}" "-DOUTPUT=${list_file}" -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
        DEPENDS ${EMBED_DEPENDS} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
        VERBATIM)
    target_sources(${target} PRIVATE "${list_file}")
endfunction()

# The engine's own data files, which every program that links it needs.
set(ENGINE_ASSETS "include=${PROJECT_SOURCE_DIR}/engine/include" "data=${PROJECT_SOURCE_DIR}/engine/data")
set(PROGRAMS_FOLDER "${PROJECT_BINARY_DIR}/programs")
file(MAKE_DIRECTORY "${PROGRAMS_FOLDER}")
