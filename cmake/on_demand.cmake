# Loading every library at the start would take several times as long as a small job, so those that few runs need are
# opened with dlopen. add_on_demand(name header...) writes <on_demand/NAME.h>, which includes the library's own headers
# and turns each of its functions into a call through dlsym (engine/base/on_demand.h).
function(add_on_demand name)
    find_library(${name}_FILE ${name} REQUIRED)
    execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${${name}_FILE}" OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "SONAME +([^\n]+)" soname "${headers}")
    set(soname "${CMAKE_MATCH_1}")
    execute_process(COMMAND "${CMAKE_NM}" -D "${${name}_FILE}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL " T [A-Za-z][A-Za-z0-9_]*" functions "${symbols}")
    list(TRANSFORM functions REPLACE " T (.*)" "#undef \\1\n#define \\1 ON_DEMAND(\"${soname}\", \\1)\n")
    list(TRANSFORM ARGN REPLACE "(.+)" "#include <\\1>\n")
    string(JOIN "" text "#pragma once\n#include \"base/on_demand.h\"\n" ${ARGN} ${functions})
    file(CONFIGURE OUTPUT generated/on_demand/${name}.h CONTENT "${text}")
endfunction()
