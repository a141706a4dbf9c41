# The limits that the browser's forms share with the C code stand in engine/limits.json. This gives C <shared_limits.h>.
set(file ${PROJECT_SOURCE_DIR}/engine/limits.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
file(READ ${file} limits)
string(REGEX REPLACE "\"([A-Z_]+)\":" "\\1 =" limits "${limits}")
file(CONFIGURE OUTPUT generated/shared_limits.h CONTENT "#pragma once\nenum ${limits};\n")
