/* math.random and math.randomseed for bundle_with_mixed_streams. */
#pragma once

#include "sources/lua/script.h"

void mixed_random_install(lua_State *state);
