/* The table `rf`: the same toolkit as rangefinder.h, with cells counted from 1. */
#pragma once

#include "sources/lua/script.h"

/* Each adds its functions to the table on top of the stack. */
void library_add_declarations(lua_State *state);
void library_add_random(lua_State *state);
void library_add_grids(lua_State *state);
void library_add_voxels(lua_State *state);
void library_add_pictures(lua_State *state);

/* Starts math.random for a sample or, with NULL, for a run of the file. */
void library_seed(lua_State *state, const rf_sample *sample);

/* A toolkit object that lives in a sample's memory. Using one from an earlier sample is a Lua error. */
void handle_push(lua_State *state, const char *type, void *object);
void *handle_check(lua_State *state, int place, const char *type);

/* NULL if the value is of another type, or stale. */
void *handle_test(lua_State *state, int place, const char *type);

/* Makes a type, with these methods. */
void handle_define(lua_State *state, const char *type, const luaL_Reg *methods);

/* A whole number that fits an int. Lua's arithmetic makes 3.0 as readily as 3. */
int argument_as_int(lua_State *state, int place);

/* A colour as rangefinder.h has them, from a number or from "#rrggbb". */
uint32_t argument_as_colour(lua_State *state, int place);

#define GRID_TYPE "rf.grid"
#define VOXELS_TYPE "rf.voxels"

/* The type of handle that stands for this kind of content, or NULL. */
const char *handle_type_of(const content_kind *kind);

/* These run outside Lua, give NULL for a value of another kind, and may call rf_fail. A list of strings is a grid. */
const rf_grid *value_to_grid(script *script, int place);
const rf_picture *value_to_picture(script *script, int place);
