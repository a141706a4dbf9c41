/* What a program's main(), and C++, expect of a process: standard streams, exit, atexit and an environment. Such
 * generators are linked with --wrap for those functions, so their calls come here and end only the sample. */
#pragma once

#include "toolkit/sample.h"

/* From now on, an exception that nothing catches fails this sample. With NULL it ends the worker. */
void c_process_begin(rf_sample *sample);

/* Whether that has happened since the last call. The C++ library must then be started afresh. */
bool c_process_has_aborted(void);

typedef int c_main_function(int count, char **arguments, char **environment);

typedef struct c_program {
    void (*start)(void *context); /* runs its constructors */
    void *context;
    c_main_function *main;
    bool has_status;
    bool survives_crashes; /* a crash only fails the sample. It is for a first look, as memory may be left spoiled */
} c_program;

/* What it prints goes to sources/printed_content.h. It calls rf_fail unless the program succeeds. */
void c_process_run(const c_program *program, rf_sample *sample);
