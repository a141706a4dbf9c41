# Two libraries. Whatever runs users' code or parses their files is in worker_engine, which the daemon does not link.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cc)
file(GLOB_RECURSE worker_sources CONFIGURE_DEPENDS
    sources/*.c sources/*.cc formats/levels/*.c formats/minecraft/*.c formats/tables/*.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS grid/kernels/*.c)
list(REMOVE_ITEM sources ${kernel_sources} ${worker_sources})

add_library(engine STATIC ${sources})
target_include_directories(engine PUBLIC . include)
target_link_libraries(engine PUBLIC PkgConfig::ENGINE_LIBRARIES csv m)

add_library(worker_engine STATIC ${worker_sources})
target_link_libraries(worker_engine PUBLIC engine PkgConfig::WORKER_LIBRARIES)

function(add_kernel_set name)
    add_library(${name}_kernels OBJECT ${kernel_sources})
    target_include_directories(${name}_kernels PRIVATE . include)
    target_link_libraries(${name}_kernels PRIVATE PkgConfig::ENGINE_LIBRARIES)
    target_compile_definitions(${name}_kernels PRIVATE KERNEL_SET=${name})
    target_compile_options(${name}_kernels PRIVATE ${ARGN})
    target_sources(engine PRIVATE $<TARGET_OBJECTS:${name}_kernels>)
endfunction()

add_kernel_set(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    add_kernel_set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
endif()
