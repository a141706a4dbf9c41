/* What confinement refused a sample. Code that ignores the error goes wrong somewhere else, so its row must say. */
#pragma once

#include <glib.h>

enum { REFUSAL_BYTES = 200 };

/* Where the note is kept: memory that outlives the process. Emptying it is up to its owner. */
void refusals_begin(char note[REFUSAL_BYTES]);

/* Keeps the first. `call` is "fopen", say, and `path` may be NULL. It is safe in a signal handler. */
void refusals_note(const char *call, const char *path, const char *reason);
