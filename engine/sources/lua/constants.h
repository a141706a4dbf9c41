/* The numbers and flags that Lua's debugging calls cannot reach: the first values of locals inside functions and in
 * modules, of <const> locals, and of the fields of tables that are given to such locals or, in a function, to a field.
 * They are set by changing the code as it is loaded. No line moves. */
#pragma once

#include "model/bundle.h"

typedef struct lua_constants lua_constants;

lua_constants *lua_constants_new(void);

/* Appends a file's to `variables`, as source.h describes them. The entry's plain top-level locals are left out. */
void lua_constants_find(lua_constants *constants, const char *name, const char *code, bool is_entry, json_t *variables);

/* Gives each a name that no other has. Call it once, after all the files. */
void lua_constants_name(const lua_constants *constants, json_t *variables);

/* The code, with the values that have been set, for g_free. `values` has NaN, or a value, for each variable. */
char *lua_constants_apply(const lua_constants *constants, const char *name, const char *code, const double *values);
