#include "sources/lua/json_values.h"

#include "grid/grid.h"
#include "sources/lua/libraries.h"

#include <string.h>

enum { DEEPEST = 32, MOST_VALUES = 1 << 23 };

typedef struct conversion {
    lua_State *state;
    rf_sample *sample;
    const void *tables[DEEPEST];
    int depth;
    long values;
} conversion;

static void fill_value(conversion *walk, json_t *made);

static lua_Integer first_index(lua_State *state)
{
    lua_Integer first = lua_rawgeti(state, -1, 0) == LUA_TNIL;
    lua_pop(state, 1);
    return first;
}

static bool is_list(lua_State *state)
{
    if (lua_rawlen(state, -1) > 0 || first_index(state) == 0)
        return true;
    lua_pushnil(state);
    bool is_empty = !lua_next(state, -2);
    lua_pop(state, is_empty ? 0 : 2);
    return is_empty;
}

static json_t *begin_value(conversion *walk)
{
    lua_State *state = walk->state;
    const rf_grid *grid = handle_test(state, -1, GRID_TYPE);
    json_auto_t *picture = grid ? grid_to_picture(grid) : NULL;
    switch (lua_type(state, -1)) {
    case LUA_TBOOLEAN:
        return json_boolean(lua_toboolean(state, -1));
    case LUA_TNUMBER:
        return json_measure(lua_tonumber(state, -1));
    case LUA_TSTRING:
        return json_text(lua_tostring(state, -1));
    case LUA_TTABLE:
        return is_list(state) ? json_array() : json_object();
    default:
        return grid ? json_incref(json_object_get(picture, "rows")) : json_null();
    }
}

static int compare_keys(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

/* In order of key, since Lua's own differs between processes. */
static void fill_object(conversion *walk, json_t *made)
{
    lua_State *state = walk->state;
    size_t count = 0;
    for (lua_pushnil(state); lua_next(state, -2); lua_pop(state, 1))
        count++;
    const char **keys = arena_new(&walk->sample->arena, const char *, count);
    count = 0;
    for (lua_pushnil(state); lua_next(state, -2); lua_pop(state, 1))
        if (lua_type(state, -2) == LUA_TSTRING && !lua_isfunction(state, -1))
            keys[count++] = lua_tostring(state, -2);
    qsort((void *)keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++, lua_pop(state, 1)) {
        lua_pushstring(state, keys[i]);
        lua_rawget(state, -2);
        json_t *member = begin_value(walk);
        if (json_object_set_new(made, keys[i], member) == 0)
            fill_value(walk, member);
    }
}

/* A value joins its parent before it is filled, so that a failure leaks nothing. */
static void fill_value(conversion *walk, json_t *made)
{
    lua_State *state = walk->state;
    if (++walk->values > MOST_VALUES)
        rf_fail(walk->sample, "the content has over %d values", MOST_VALUES);
    if (!lua_istable(state, -1))
        return;
    for (int i = 0; i < walk->depth; i++)
        if (walk->tables[i] == lua_topointer(state, -1))
            rf_fail(walk->sample, "the content is cyclic: a table holds itself. Refer to a part by its number or name");
    if (walk->depth == DEEPEST || !lua_checkstack(state, 4))
        rf_fail(walk->sample, "the content's tables are nested over %d deep", DEEPEST);
    walk->tables[walk->depth++] = lua_topointer(state, -1);
    if (json_is_object(made))
        fill_object(walk, made);
    lua_Integer last = json_is_array(made) ? (lua_Integer)lua_rawlen(state, -1) : -1;
    for (lua_Integer i = first_index(state); i <= last; i++, lua_pop(state, 1)) {
        lua_rawgeti(state, -1, i);
        json_t *item = begin_value(walk);
        json_array_append_new(made, item);
        fill_value(walk, item);
    }
    walk->depth--;
}

json_t *value_to_json(script *script, int place)
{
    lua_State *state = script->state;
    conversion walk = {state, script->sample};
    lua_pushvalue(state, place);
    json_t *made = sample_keep(script->sample, begin_value(&walk));
    fill_value(&walk, made);
    if (json_is_array(json_object_get(made, "nodes")) && json_object_get(made, "edges")) {
        lua_pushliteral(state, "nodes");
        if (lua_rawget(state, -2) == LUA_TTABLE)
            json_object_update_missing_new(made, json_pack("{s:I}", "first_index", (json_int_t)first_index(state)));
        lua_pop(state, 1);
    }
    lua_pop(state, 1);
    return made;
}

void value_push_json(lua_State *state, const json_t *value)
{
    if (json_is_string(value)) {
        lua_pushstring(state, json_string_value(value));
    } else if (json_is_number(value)) {
        lua_pushnumber(state, json_number_value(value));
    } else if (json_is_boolean(value)) {
        lua_pushboolean(state, json_is_true(value));
    } else if (json_is_null(value) || !lua_checkstack(state, 2)) {
        lua_pushnil(state);
    } else {
        lua_newtable(state);
        for (size_t i = 0; i < json_array_size(value); i++) {
            value_push_json(state, json_array_get(value, i));
            lua_rawseti(state, -2, (lua_Integer)i + 1);
        }
        const char *key;
        json_t *member;
        json_object_foreach((json_t *)value, key, member) {
            value_push_json(state, member);
            lua_setfield(state, -2, key);
        }
    }
}
