/* A script's unannotated variables, as source.h's three methods need them. data/variables.lua does the looking, and
 * constants.h has those that it cannot see. */
#pragma once

#include "sources/lua/script.h"

/* Runs the file to find them. From then on, each run of the file is watched. */
json_t *lua_variables_list(script *script, GError **error);

/* The value holds from the next run of the file. Gives whether it is a new one. */
bool lua_variables_assign(script *script, size_t variable, double value);

double lua_variables_peek(script *script, size_t variable);

/* In place of a plain call of the chunk, which is on the stack. */
void lua_variables_run_chunk(lua_State *state);

/* A file's code, with the constants that have been set. For g_free. */
char *lua_variables_apply(const script *script, const char *name, const char *code);
