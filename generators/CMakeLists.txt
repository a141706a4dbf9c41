# How every generator in C is compiled: the bundled ones here, and users' own by server/workers/compiler.c.
#   -g, -fno-ipa-reference-addressable  keep variables that are never written, so that they can be found and set
#   -fno-toplevel-reorder               keeps the annotations in the author's order
#   -ffp-contract=off, -fsigned-char    give the same rows on ARM as on x86-64
#   -Bsymbolic                          stops a global such as `daylight` from binding to the C library's
#   --wrap                              see heap.h, seeding.h and files.h in engine/sources/c
#   -Dpthread_create                    likewise, as libgcc has a __wrap_pthread_create of its own
set(command gcc -O3 -g -fPIC -shared -fno-plt -ffp-contract=off -fno-math-errno -fno-ipa-reference-addressable
    -fsigned-char -fno-toplevel-reorder -Wl,-Bsymbolic -fmax-errors=5 -ftrack-macro-expansion=0 -Werror=implicit-function-declaration
    -Werror=int-conversion -Werror=incompatible-pointer-types -Werror=return-type
    -Wl,--wrap=srand,--wrap=srandom,--wrap=srand48,--wrap=time,--wrap=gettimeofday,--wrap=clock_gettime,--wrap=clock,--wrap=getpid
    -Wl,--wrap=fopen,--wrap=fopen64,--wrap=fclose,--wrap=open,--wrap=open64,--wrap=close,--wrap=access,--wrap=stat
    -Wl,--wrap=opendir,--wrap=fork,--wrap=system,--wrap=popen -Dpthread_create=__wrap_thread_start
    -Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=reallocarray,--wrap=realloc,--wrap=strdup,--wrap=free
    -Wl,--wrap=getline,--wrap=getdelim,--wrap=__getdelim)
list(JOIN command " " joined)
set(GENERATOR_COMMAND "${joined}" PARENT_SCOPE)

file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/include/*.h)
foreach(name IN LISTS names)
    add_custom_command(OUTPUT ${PROGRAMS_FOLDER}/${name}.so
        COMMAND ${command} -isystem ../engine/include -ffile-prefix-map=${PROJECT_SOURCE_DIR}=. -o ${PROGRAMS_FOLDER}/${name}.so ${name} -lm
        DEPENDS ${name} ${headers}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
    list(APPEND libraries ${PROGRAMS_FOLDER}/${name}.so)
endforeach()
add_custom_target(generators DEPENDS ${libraries})
set(GENERATOR_LIBRARIES ${libraries} PARENT_SCOPE)
