/* Requests that wait for news, such as a job's end. Each is a parked connection, and holds no thread meanwhile. */
#pragma once

#include "loop/bridge.h"

#include <stdbool.h>

typedef struct long_polls long_polls;
typedef struct long_poll long_poll;

long_polls *long_polls_new(uv_loop_t *loop, bridge *bridge);

/* From any thread. */
void long_polls_announce(long_polls *polls, const char *topic);

/* The rest are for the event loop. A poll begins before its request is first tried, so that no news is missed. */
long_poll *long_poll_begin(long_polls *polls, const char *topic, bridge_function *try_again, void *data);

/* Calls `try_again` once there is news since the last try, or at that time on the monotonic clock. */
void long_poll_park(long_poll *poll, gint64 until);

void long_poll_end(long_poll *poll);

int long_polls_count(const long_polls *polls);
