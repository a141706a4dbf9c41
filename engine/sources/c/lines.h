/* Which line of a compiled generator is running. */
#pragma once

#include "sources/c/library.h"

/* The table is read beforehand, since a crash may leave the heap unusable. It is a finder for fault_line.h. */
void c_lines_read(const c_library *library, GBytes *compiled);

typedef struct c_line {
    const char *file; /* NULL if none of the generator's own code is on the stack */
    int number;
    gint64 depth;
} c_line;

c_line c_lines_innermost(void);
