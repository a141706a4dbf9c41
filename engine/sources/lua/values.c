/* Values on their way between Lua and C. */
#include "grid/glyphs.h"
#include "sources/lua/libraries.h"

#include <string.h>

typedef struct handle {
    void *object;
    guint64 generation;
    const char *type;
} handle;

void handle_define(lua_State *state, const char *type, const luaL_Reg *methods)
{
    luaL_newmetatable(state, type);
    luaL_setfuncs(state, methods, 0);
    if (lua_getfield(state, -1, "__index") == LUA_TNIL) {
        lua_pushvalue(state, -2);
        lua_setfield(state, -3, "__index");
    }
    lua_pop(state, 2);
}

void handle_push(lua_State *state, const char *type, void *object)
{
    *(handle *)lua_newuserdatauv(state, sizeof(handle), 0) = (handle){object, script_of(state)->generation, type};
    luaL_setmetatable(state, type);
}

/* Quicker than luaL_testudata, which looks the type up by name. The only other userdata, a file, has another size. */
static const handle *handle_at(lua_State *state, int place, const char *type)
{
    G_STATIC_ASSERT(sizeof(handle) != sizeof(luaL_Stream));
    const handle *found = lua_touserdata(state, place);
    bool is_handle = found && lua_rawlen(state, place) == sizeof(handle);
    return is_handle && (found->type == type || g_str_equal(found->type, type)) ? found : NULL;
}

void *handle_test(lua_State *state, int place, const char *type)
{
    const handle *found = handle_at(state, place, type);
    return found && found->generation == script_of(state)->generation ? found->object : NULL;
}

void *handle_check(lua_State *state, int place, const char *type)
{
    const handle *found = handle_at(state, place, type);
    if (!found) {
        luaL_typeerror(state, place, type);
        return NULL;
    }
    if (found->generation != script_of(state)->generation)
        luaL_error(state, "this %s belongs to an earlier sample; make a new one each time", type);
    return found->object;
}

const char *handle_type_of(const content_kind *kind)
{
    return kind == &GRID_CONTENT ? GRID_TYPE : kind == &VOXELS_CONTENT ? VOXELS_TYPE : NULL;
}

int argument_as_int(lua_State *state, int place)
{
    lua_Integer value = luaL_checkinteger(state, place);
    return (int)CLAMP(value, G_MININT / 2, G_MAXINT / 2);
}

uint32_t argument_as_colour(lua_State *state, int place)
{
    if (lua_type(state, place) != LUA_TSTRING)
        return (uint32_t)luaL_checkinteger(state, place);
    const char *text = lua_tostring(state, place);
    guint64 colour = 0;
    if (strlen(text) != strlen("#rrggbb") || *text != '#' ||
        !g_ascii_string_to_unsigned(text + 1, 16, 0, G_MAXUINT32, &colour, NULL))
        luaL_error(state, "a colour is like 0x3b6ea5 or \"#3b6ea5\", not \"%s\"", text);
    return (uint32_t)colour;
}

static const char *row_at(lua_State *state, int place, int y)
{
    const char *row = lua_rawgeti(state, place, y + 1) == LUA_TSTRING ? lua_tostring(state, -1) : NULL;
    lua_pop(state, 1);
    return row;
}

const rf_grid *value_to_grid(script *script, int place)
{
    lua_State *state = script->state;
    if (!lua_istable(state, place) || !row_at(state, place, 0))
        return handle_test(state, place, GRID_TYPE);
    size_t height = lua_rawlen(state, place);
    const char **rows = arena_new(&script->sample->arena, const char *, height);
    for (size_t y = 0; y < height; y++)
        if (!(rows[y] = row_at(state, place, (int)y)))
            return NULL;
    return grid_from_glyphs(script->sample, rows, height);
}
