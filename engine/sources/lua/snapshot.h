/* A record of every value that a script's functions can reach, for telling quickly whether a sample has changed any. */
#pragma once

#include "sources/lua/script.h"

typedef struct snapshot snapshot;

/* NULL if the script holds too much, or something that cannot be looked into, such as a coroutine. */
snapshot *snapshot_take(script *script);

/* Adds the names of the changed variables to `names`, unless that is NULL. */
bool snapshot_differs(const snapshot *snapshot, json_t *names);

bool snapshot_is_slow_to_compare(const snapshot *snapshot);

void snapshot_free(snapshot *snapshot);
