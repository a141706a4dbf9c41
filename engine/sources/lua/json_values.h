/* Lua's values as JSON, and back. */
#pragma once

#include "sources/lua/script.h"

/* It lasts as long as the sample. A list may start at 0 or 1. A value that JSON cannot hold is null. It runs outside
 * Lua, and calls rf_fail for a table that holds itself. */
json_t *value_to_json(script *script, int place);

void value_push_json(lua_State *state, const json_t *value);
