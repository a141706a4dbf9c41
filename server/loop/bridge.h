/* Between the event loop, which never computes or waits, and the threads that do. */
#pragma once

#include <glib.h>
#include <uv.h>

typedef struct bridge bridge;
typedef void bridge_function(void *data);

/* It lasts as long as the program. */
bridge *bridge_new(uv_loop_t *loop);

/* Calls `work` on a thread, and then `done` on the loop. */
void bridge_offload(bridge *bridge, bridge_function *work, bridge_function *done, void *data);

/* From any thread, has the loop call `function`. */
void bridge_post(bridge *bridge, bridge_function *function, void *data);
