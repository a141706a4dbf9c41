/* What a script says about itself: rf.tunable, rf.metric and the like. */
#include "grid/glyphs.h"
#include "model/settings.h"
#include "sources/lua/libraries.h"

#include <string.h>

static script *declaring(lua_State *state)
{
    if (!script_of(state)->is_running_the_file)
        luaL_error(state, "declare this at the top level of the file, not while a sample is made");
    return script_of(state);
}

/* The number of the caller's innermost local of this name, or 0. */
static int find_local(lua_State *state, lua_Debug *caller, const char *name, size_t length)
{
    int found = 0;
    const char *each;
    for (int number = 1; lua_getstack(state, 1, caller) && (each = lua_getlocal(state, caller, number)); number++) {
        if (strlen(each) == length && strncmp(each, name, length) == 0)
            found = number;
        lua_pop(state, 1);
    }
    return found;
}

/* A local of the caller's, or else the table and key that are left on the stack. */
typedef struct variable {
    lua_Debug caller;
    int local;
    int table;
} variable;

/* Finds "name" or "table.field", and pushes its value. */
static variable find_variable(lua_State *state, const char *path)
{
    variable found = {0};
    size_t length = strcspn(path, ".");
    found.local = find_local(state, &found.caller, path, length);
    if (found.local)
        lua_getlocal(state, &found.caller, found.local);
    else
        script_push_slot(state, SLOT_GLOBALS);
    for (const char *rest = found.local ? path + length : path; *rest; rest += strcspn(rest, ".")) {
        rest += *rest == '.';
        if (!lua_istable(state, -1))
            luaL_error(state, "there is no table that holds \"%s\"", path);
        luaL_checkstack(state, 3, path);
        found = (variable){.table = lua_gettop(state)};
        lua_pushlstring(state, rest, strcspn(rest, "."));
        lua_pushvalue(state, -1);
        lua_gettable(state, found.table);
    }
    if (lua_isnil(state, -1))
        luaL_error(state, "there is no variable \"%s\" here; give it its default first, and do not make it <const>",
                   path);
    return found;
}

static void push_setting(lua_State *state, const parameter *parameter, double value)
{
    if (parameter->type == PARAMETER_CHOICE)
        lua_pushstring(state, json_string_value(json_array_get(parameter->choices, (size_t)value)));
    else if (parameter->type == PARAMETER_BOOL)
        lua_pushboolean(state, value != 0);
    else if (parameter->type == PARAMETER_INT)
        lua_pushinteger(state, (lua_Integer)value);
    else
        lua_pushnumber(state, value);
}

/* On a later run of the file, gives the variable its setting. */
static int apply_setting(lua_State *state, const char *name)
{
    script *script = script_of(state);
    if (!script->settings)
        return 0;
    const description *about = script->source->about;
    size_t position = script->next_parameter++;
    if (position >= about->parameter_count || strcmp(about->parameters[position].declared, name) != 0)
        return luaL_error(state, "the file must declare the same parameters, in the same order, at every setting");
    variable place = find_variable(state, name);
    lua_pop(state, 1);
    push_setting(state, &about->parameters[position], script->settings[position]);
    if (place.local)
        lua_setlocal(state, &place.caller, place.local);
    else
        lua_settable(state, place.table);
    return 0;
}

static int declare_number(lua_State *state, bool held)
{
    script *script = declaring(state);
    parameter declared = {.name = luaL_checkstring(state, 1), .type = PARAMETER_BOOL, .max = 1, .held = held};
    if (script->is_declared)
        return apply_setting(state, declared.name);
    lua_settop(state, 3);
    find_variable(state, declared.name);
    if (lua_isboolean(state, -1)) {
        declared.initial = lua_toboolean(state, -1);
    } else if (lua_type(state, -1) == LUA_TNUMBER) {
        declared.type = lua_isinteger(state, -1) && lua_isinteger(state, 2) && lua_isinteger(state, 3) ? PARAMETER_INT
                                                                                                       : PARAMETER_REAL;
        declared.initial = lua_tonumber(state, -1);
        declared.min = luaL_checknumber(state, 2);
        declared.max = luaL_checknumber(state, 3);
    } else {
        return luaL_error(state, "\"%s\" is a %s; a tunable is a number or a boolean, and rf.choice is for strings",
                          declared.name, luaL_typename(state, -1));
    }
    if (!(declared.min <= declared.initial && declared.initial <= declared.max))
        return luaL_error(state, "\"%s\" is %f, which is not between its bounds", declared.name, declared.initial);
    description_add_parameter(script->source->description, &declared);
    return 0;
}

static int declare_tunable(lua_State *state)
{
    return declare_number(state, false);
}

static int declare_held(lua_State *state)
{
    return declare_number(state, true);
}

/* The strings from this argument on, whether they are spread out or in one list, are left spread out. */
static void spread_names(lua_State *state, int first)
{
    if (lua_istable(state, first)) {
        lua_settop(state, first);
        for (lua_Integer i = 1; i <= luaL_len(state, first); i++) {
            luaL_checkstack(state, 1, "too many names");
            lua_geti(state, first, i);
        }
        lua_remove(state, first);
    }
    for (int place = first; place <= MAX(lua_gettop(state), first); place++)
        luaL_checktype(state, place, LUA_TSTRING);
}

static json_t *names_to_json(lua_State *state, int first, int last)
{
    json_t *names = json_array();
    for (int place = first; place <= last; place++)
        json_array_append_new(names, json_text(lua_tostring(state, place)));
    return names;
}

static int declare_choice(lua_State *state)
{
    script *script = declaring(state);
    parameter declared = {.name = luaL_checkstring(state, 1), .type = PARAMETER_CHOICE, .initial = -1};
    if (script->is_declared)
        return apply_setting(state, declared.name);
    spread_names(state, 2);
    int last = lua_gettop(state);
    luaL_checkstack(state, LUA_MINSTACK, "too many names");
    find_variable(state, declared.name);
    for (int place = last; place >= 2; place--)
        if (lua_rawequal(state, place, -1))
            declared.initial = place - 2;
    if (declared.initial < 0)
        return luaL_error(state, "\"%s\" must start as one of its choices", declared.name);
    declared.max = last - 2;
    declared.choices = names_to_json(state, 2, last);
    description_add_parameter(script->source->description, &declared);
    json_decref(declared.choices);
    return 0;
}

/* rf.metric(name, function, help, low, high). A list of fields may stand in place of the name. */
static int declare_metric(lua_State *state)
{
    script *script = declaring(state);
    lua_settop(state, 5);
    bool has_fields = lua_istable(state, 1);
    if (has_fields) {
        lua_pushvalue(state, 1);
        spread_names(state, 6);
    }
    metric declared = {luaL_checkstring(state, has_fields ? 6 : 1), luaL_optstring(state, 3, ""),
                       luaL_optnumber(state, 4, NAN), luaL_optnumber(state, 5, NAN), true};
    luaL_checktype(state, 2, LUA_TFUNCTION);
    json_t *metrics = json_object_get(script->source->description, "metrics");
    if (!script->is_declared)
        description_add_metric(script->source->description, &declared);
    if (!script->is_declared && has_fields)
        json_object_set_new(json_array_get(metrics, json_array_size(metrics) - 1), "fields",
                            names_to_json(state, 6, lua_gettop(state)));
    script_push_slot(state, SLOT_METRICS);
    lua_pushvalue(state, 2);
    lua_rawseti(state, -2, (lua_Integer)lua_rawlen(state, -2) + 1);
    return 0;
}

static int declare_visualiser(lua_State *state)
{
    declaring(state);
    luaL_checktype(state, 1, LUA_TFUNCTION);
    lua_settop(state, 1);
    script_set_slot(state, SLOT_VISUALISER);
    return 0;
}

/* rf.tile(glyph, name, solid, colour) gives the tile's number. */
static int declare_tile(lua_State *state)
{
    script *script = declaring(state);
    const char *glyph = luaL_checkstring(state, 1);
    const char *name = luaL_optstring(state, 2, "");
    uint32_t colour = lua_isnoneornil(state, 4) ? TILE_NO_COLOUR : argument_as_colour(state, 4);
    GError *error = NULL;
    lua_pushinteger(state,
                    glyphs_declare(&script->source->legend, glyph, name, lua_toboolean(state, 3), colour, &error));
    if (!error)
        return 1;
    lua_pushstring(state, error->message);
    g_error_free(error);
    return luaL_error(state, "%s", lua_tostring(state, -1));
}

static int declare_content(lua_State *state)
{
    static const char *const KINDS[] = {"grid", "voxels", "heights", "graph", "record", "text", "other", NULL};
    declaring(state)->declared_content = KINDS[luaL_checkoption(state, 1, NULL, KINDS)];
    return 0;
}

static int declare_requirements(lua_State *state)
{
    script *script = declaring(state);
    for (int i = 1; !script->is_declared && i <= MAX(lua_gettop(state), 1); i++)
        description_add_requirement(script->source->description, luaL_checkstring(state, i));
    return 0;
}

static int declare_stages(lua_State *state)
{
    script *script = declaring(state);
    spread_names(state, 1);
    if (!script->is_declared)
        json_object_set_new(script->source->description, "stages", names_to_json(state, 1, lua_gettop(state)));
    return 0;
}

/* The way out of generate() from any depth is an error, which the caller knows by `reached_stage`. */
static int end_stage(lua_State *state)
{
    const char *name = luaL_checkstring(state, 1);
    const char *wanted = script_sample(state)->wanted_stage;
    luaL_checkany(state, 2);
    if (!wanted || strcmp(name, wanted) != 0 || script_of(state)->reached_stage)
        return 0;
    lua_settop(state, 2);
    script_set_slot(state, SLOT_CONTENT);
    script_of(state)->reached_stage = true;
    return lua_error(state);
}

void library_add_declarations(lua_State *state)
{
    static const luaL_Reg FUNCTIONS[] = {
        {"tunable", declare_tunable},
        {"held", declare_held},
        {"choice", declare_choice},
        {"metric", declare_metric},
        {"visualiser", declare_visualiser},
        {"tile", declare_tile},
        {"content", declare_content},
        {"require", declare_requirements},
        {"stages", declare_stages},
        {"stage", end_stage},
        {NULL, NULL},
    };
    luaL_setfuncs(state, FUNCTIONS, 0);
}
