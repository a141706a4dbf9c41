/* math.random, which is Lua's own and is seeded as sources/reseeding.h says, and the toolkit's random numbers. */
#include "sources/lua/libraries.h"

static void seed_with(lua_State *state, lua_Integer first, lua_Integer second)
{
    script_push_slot(state, SLOT_RANDOMSEED);
    lua_pushinteger(state, first);
    lua_pushinteger(state, second);
    lua_call(state, 2, 0);
}

void library_seed(lua_State *state, const rf_sample *sample)
{
    seed_with(state, sample ? sample->seed.number : 0, 0);
}

/* A fraction is dropped, since LuaJIT and later releases of Lua take one. Text counts as a seed that was typed. */
static lua_Integer argument_as_seed(lua_State *state, int place)
{
    typed_seed typed;
    lua_Integer whole = 0;
    if (lua_type(state, place) == LUA_TSTRING && seed_parse(lua_tostring(state, place), &typed, NULL))
        return typed.number;
    if (lua_isinteger(state, place))
        return lua_tointeger(state, place);
    return lua_numbertointeger(floor(luaL_optnumber(state, place, 0)), &whole) ? whole : 0;
}

static int reseed(lua_State *state)
{
    script *script = script_of(state);
    gint64 number = argument_as_seed(state, 1);
    script->file_seedings += script->file_seedings < script->file_times;
    bool follows_clock = script->file_read_the_clock && !(script->sample && script->sample->knows_seed);
    script->reseeding.has_read_clock |= follows_clock;
    bool keeps_second = !script->reseeding.has_read_clock || (script->sample && script->sample->knows_seed);
    if (!lua_isnone(state, 1) && reseeding_decide(&script->reseeding, "math.randomseed", &number))
        seed_with(state, number, keeps_second ? argument_as_seed(state, 2) : 0);
    return 0;
}

/* Stands in for the function that is its upvalue. */
static int read_the_clock(lua_State *state)
{
    script *script = script_of(state);
    script->reseeding.has_read_clock = true;
    script->file_read_the_clock |= script->is_running_the_file;
    return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

static int time_of_day(lua_State *state)
{
    script *script = script_of(state);
    if (lua_istable(state, 1))
        return lua_tocfunction(state, lua_upvalueindex(1))(state);
    script->file_read_the_clock |= script->is_running_the_file;
    script->file_times += script->is_running_the_file;
    lua_pushinteger(state, reseeding_time_of_day(&script->reseeding));
    return 1;
}

/* Leaves the function that it replaces as the new one's upvalue. */
static void replace(lua_State *state, const char *library, const char *name, lua_CFunction function)
{
    lua_getglobal(state, library);
    lua_getfield(state, -1, name);
    lua_pushcclosure(state, function, 1);
    lua_setfield(state, -2, name);
    lua_pop(state, 1);
}

static int random_normal(lua_State *state)
{
    lua_pushnumber(state, rng_normal(script_random(state)));
    return 1;
}

static int shuffle(lua_State *state)
{
    luaL_checktype(state, 1, LUA_TTABLE);
    for (lua_Integer left = luaL_len(state, 1); left > 1; left--) {
        lua_Integer chosen = (lua_Integer)rng_below(script_random(state), (size_t)left) + 1;
        lua_geti(state, 1, left);
        lua_geti(state, 1, chosen);
        lua_seti(state, 1, left);
        lua_seti(state, 1, chosen);
    }
    lua_settop(state, 1);
    return 1;
}

static int noise(lua_State *state)
{
    int octaves = lua_isnoneornil(state, 3) ? 1 : argument_as_int(state, 3);
    lua_pushnumber(state,
                   rf_noise(script_sample(state), luaL_checknumber(state, 1), luaL_checknumber(state, 2), octaves));
    return 1;
}

void library_add_random(lua_State *state)
{
    static const luaL_Reg FUNCTIONS[] = {
        {"random_normal", random_normal}, {"shuffle", shuffle}, {"noise", noise}, {NULL, NULL}};
    luaL_setfuncs(state, FUNCTIONS, 0);
    lua_getglobal(state, "math");
    lua_getfield(state, -1, "randomseed");
    script_set_slot(state, SLOT_RANDOMSEED);
    lua_pop(state, 1);
    replace(state, "math", "randomseed", reseed);
    replace(state, "os", "time", time_of_day);
    replace(state, "os", "clock", read_the_clock);
}
