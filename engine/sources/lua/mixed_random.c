#include "sources/lua/mixed_random.h"

#include <string.h>

static int random_number(lua_State *state)
{
    uint64_t bits = rng_bits(script_random(state));
    int arguments = lua_gettop(state);
    if (arguments == 0) {
        lua_pushnumber(state, rf_bits_to_unit(bits));
        return 1;
    }
    lua_Integer low = arguments > 1 ? luaL_checkinteger(state, 1) : 1;
    lua_Integer high = luaL_checkinteger(state, MIN(arguments, 2));
    if (arguments == 1 && high == 0) {
        lua_pushinteger(state, (lua_Integer)bits);
        return 1;
    }
    luaL_argcheck(state, low <= high, MIN(arguments, 2), "interval is empty");
    unsigned __int128 count = (unsigned __int128)((uint64_t)high - (uint64_t)low) + 1;
    lua_pushinteger(state, (lua_Integer)((uint64_t)low + (uint64_t)(bits * count >> 64)));
    return 1;
}

static int reseed(lua_State *state)
{
    script *script = script_of(state);
    if (lua_isnone(state, 1) || script->file_read_the_clock || script->reseeding.has_read_clock)
        return 0;
    rng mixed = rng_new(script->sample ? (uint64_t)script->sample->seed.number : 0, 0);
    for (int place = 1; place <= lua_gettop(state); place++) {
        lua_Number number = luaL_checknumber(state, place);
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        mixed = rng_new(mixed.state, bits);
    }
    *script_random(state) = mixed;
    return 0;
}

void mixed_random_install(lua_State *state)
{
    static const luaL_Reg IN_MATH[] = {{"random", random_number}, {"randomseed", reseed}, {NULL, NULL}};
    lua_getglobal(state, "math");
    luaL_setfuncs(state, IN_MATH, 0);
    lua_pop(state, 1);
}
