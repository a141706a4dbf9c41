/* The line of a generator's code at which it crashed or hung. All of this is safe in a signal handler. */
#pragma once

#include <glib.h>

enum { FAULT_LINE_BYTES = 160 };

/* Where "file:line" is kept: memory that outlives the process. */
void fault_line_begin(char note[FAULT_LINE_BYTES]);

/* A finder calls fault_line_note, at once or as the code goes on. A generator in C may have metrics in Lua. */
void fault_line_add_finder(void (*finder)(void));

void fault_line_find(void);

/* A loop is seen at many lines, so the first line of the outermost call is kept, and every hang in it gets the same. */
void fault_line_note(gint64 depth, const char *file, int line);
