/* The toolkit's voxels in Lua, where a block goes by its name. Whatever rf_fail would refuse is refused here first. */
#include "voxel/voxels.h"

#include "sources/lua/libraries.h"

static rf_voxels *self(lua_State *state)
{
    return handle_check(state, 1, VOXELS_TYPE);
}

static rf_size three_from(lua_State *state, int place, int first)
{
    return (rf_size){argument_as_int(state, place) - first, argument_as_int(state, place + 1) - first,
                     argument_as_int(state, place + 2) - first};
}

static int new_voxels(lua_State *state)
{
    rf_size size = three_from(state, 1, 0);
    if (!voxels_size_is_allowed(size))
        return luaL_error(state, "voxels cannot be %d by %d by %d: a side is 1 to %d cells, and all of them at most %d",
                          size.x, size.y, size.z, VOXELS_MAX_SIDE, VOXELS_MAX_CELLS);
    handle_push(state, VOXELS_TYPE, rf_voxels_new(script_sample(state), size.x, size.y, size.z));
    return 1;
}

static int size(lua_State *state)
{
    rf_size sides = rf_voxels_size(self(state));
    lua_pushinteger(state, sides.x);
    lua_pushinteger(state, sides.y);
    lua_pushinteger(state, sides.z);
    return 3;
}

static int get(lua_State *state)
{
    rf_size cell = three_from(state, 2, 1);
    lua_pushstring(state, rf_voxels_name(self(state), rf_voxels_get(self(state), cell.x, cell.y, cell.z)));
    return 1;
}

static int fill_with(lua_State *state, rf_size extent, const char *name)
{
    rf_voxels *world = self(state);
    rf_size corner = three_from(state, 2, 1);
    if (world->name_count == VOXELS_MAX_KINDS && voxels_find_block(world, name) < 0)
        return luaL_error(state, "voxels may have at most %d kinds of block", VOXELS_MAX_KINDS);
    rf_voxels_fill(world, corner.x, corner.y, corner.z, extent.x, extent.y, extent.z, rf_voxels_block(world, name));
    lua_settop(state, 1);
    return 1;
}

static int set(lua_State *state)
{
    return fill_with(state, (rf_size){1, 1, 1}, luaL_checkstring(state, 5));
}

static int fill(lua_State *state)
{
    return fill_with(state, three_from(state, 5, 0), luaL_checkstring(state, 8));
}

static int top(lua_State *state)
{
    int x = argument_as_int(state, 2) - 1;
    lua_pushinteger(state, rf_voxels_top(self(state), x, argument_as_int(state, 3) - 1) + 1);
    return 1;
}

void library_add_voxels(lua_State *state)
{
    static const luaL_Reg METHODS[] = {{"size", size}, {"get", get}, {"set", set},
                                       {"fill", fill}, {"top", top}, {NULL, NULL}};
    handle_define(state, VOXELS_TYPE, METHODS);
    lua_pushcfunction(state, new_voxels);
    lua_setfield(state, -2, "voxels");
}
