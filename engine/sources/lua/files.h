/* A script's own files: its modules and its data, which are served from its bundle. data/modules.lua has the rest. */
#pragma once

#include "sources/lua/script.h"

/* A file's code as it was written, which lasts as long as the script. NULL if it is not text. */
const char *lua_files_code(script *script, const bundle_file *file, GError **error);

/* Pushes the file, compiled with any constants that have been set; or gives false and pushes the message. */
bool lua_files_push_chunk(lua_State *state, const bundle_file *file);

/* Has it compiled again when it is next needed. */
void lua_files_forget_chunk(script *script, const char *name);

/* Pushes the table of functions that the preludes build on. */
void lua_files_push_host(lua_State *state);
