/* How a local program is started, which follows from its name and its first lines. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct interpreter_call {
    GStrv words;  /* the whole command */
    char *folder; /* to run in; NULL for the present one */
    bool is_love;
} interpreter_call;

/* `words` is NULL if the path is not a local program. */
interpreter_call interpreter_call_for(const char *path);

void interpreter_call_clear(interpreter_call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(interpreter_call, interpreter_call_clear)
