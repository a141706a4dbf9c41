/* Long computations stop here now and then, so that a server can share its cores between people. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct yield_handler yield_handler;
struct yield_handler {
    bool (*yield)(yield_handler *handler, GError **error);
};

/* For this thread; it may be NULL. Gives the one that it replaces. */
yield_handler *yield_set_handler(yield_handler *handler);

/* It may wait, so no lock should be held. It gives false if nobody wants the result any more. */
bool yield(GError **error);
