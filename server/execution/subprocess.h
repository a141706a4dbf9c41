/* A child process that is written to and read from without blocking: a worker, the compiler, or a local program. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct subprocess {
    GPid id;           /* 0 once it has been ended */
    int input, output; /* this side's ends, or -1. They are the same for a socket */
    GString *unread;
    const char *unsent;
    size_t unsent_size;
} subprocess;

#define SUBPROCESS_INIT ((subprocess){.input = -1, .output = -1, .unread = g_string_new("")})

/* Moves what bytes it can, waiting at most that long. Gives how many came, or -1 once the child has hung up. */
gssize subprocess_exchange(subprocess *child, int milliseconds);

/* Kills it with its process group, and gives its wait status. What it had written can still be read. */
int subprocess_end(subprocess *child);

/* Ends it, and closes and frees the rest. */
void subprocess_clear(subprocess *child);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(subprocess, subprocess_clear)
