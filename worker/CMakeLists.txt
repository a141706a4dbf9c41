add_library(confinement STATIC confine.c)
target_include_directories(confinement PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(confinement PUBLIC engine PkgConfig::SECCOMP)

# Generators call the toolkit, so all of it is linked and exported, whether the worker itself uses it or not.
file(STRINGS ${PROJECT_SOURCE_DIR}/engine/include/rangefinder.h declarations REGEX "^[_a-zA-Z].*rf_[a-z_]+\\(")
list(FILTER declarations EXCLUDE REGEX "^static")
string(REGEX MATCHALL "rf_[a-z_]+\\(" toolkit "${declarations}")
list(TRANSFORM toolkit REPLACE "(.*)\\(" "-Wl,--require-defined=\\1")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/include/rangefinder.h)

add_executable(rangefinder-worker main.c last_words.c serve.c)
target_link_libraries(rangefinder-worker PRIVATE confinement worker_engine)
target_link_options(rangefinder-worker PRIVATE ${toolkit} -Wl,--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/exports.list)
set_target_properties(rangefinder-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROGRAMS_FOLDER})
embed_assets(rangefinder-worker FOLDERS ${ENGINE_ASSETS})
