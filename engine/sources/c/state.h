/* What a compiled generator keeps between samples: its static variables, and the memory that it has allocated. Both are
 * put back, so that each sample is what a new process would make. */
#pragma once

#include "sources/c/heap.h"
#include "sources/c/library.h"

typedef struct c_state {
    char *live, *initial; /* the library's writable segment, and a copy; NULL if it cannot be put back */
    size_t size;
    uintptr_t start; /* the segment's address within the file */
    c_heap heap;
    GBytes *compiled;

    /* Set before the capture, for C++ and programs: `initial` is from before the constructors, which run again. */
    bool restarts;
    char *constructed; /* the segment after they last did */
    void *handle;
    const char *thread_image; /* what its thread-local variables begin as; the rest are zero */
    size_t thread_image_size, thread_size;
} c_state;

/* Takes the loaded library as it is now for its initial state. */
void c_state_capture(c_state *state, const c_library *library, GBytes *compiled);

/* Makes a variable's present value its initial one, as a setting is. */
void c_state_keep(c_state *state, const void *variable, size_t size);

/* As source.h's `restore`. */
bool c_state_restore(c_state *state, json_t *names);

/* For a state that restarts: puts it back to before the constructors. */
void c_state_reset(c_state *state);

/* Notes what they have made of it; and names the variables that samples have changed since. */
void c_state_note_constructed(c_state *state);
void c_state_name_changes(const c_state *state, json_t *names);
