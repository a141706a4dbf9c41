#include "sources/lua/variables.h"

#include "base/assets.h"
#include "base/error.h"
#include "sources/lua/constants.h"
#include "sources/lua/files.h"
#include "sources/printed_content.h"

static const char REGISTERED_AS[] = "rangefinder.watcher";

struct lua_variables {
    json_t *variables; /* NULL until the first watched run is over */
    double *values;    /* NaN for those that are left alone */
    lua_constants *constants;
    size_t first_constant;
    GPtrArray *files; /* for each constant, the name of its own */
};

static void push_function(lua_State *state, const char *name)
{
    lua_getfield(state, LUA_REGISTRYINDEX, REGISTERED_AS);
    lua_getfield(state, -1, name);
    lua_remove(state, -2);
}

static void push_value(lua_State *state, const json_t *variable, double value)
{
    const char *type = json_get_text(variable, "type", "");
    lua_Integer whole;
    if (g_str_equal(type, "bool"))
        lua_pushboolean(state, value != 0);
    else if (g_str_equal(type, "choice"))
        lua_pushstring(state, json_string_value(json_array_get(json_object_get(variable, "choices"), (size_t)value)));
    else if (g_str_equal(type, "int") && value == floor(value) && lua_numbertointeger(value, &whole))
        lua_pushinteger(state, whole);
    else
        lua_pushnumber(state, value);
}

/* A choice counts as its position. */
static double number_on_top(lua_State *state, const json_t *choices)
{
    for (size_t i = 0; lua_type(state, -1) == LUA_TSTRING && i < json_array_size(choices); i++)
        if (g_str_equal(lua_tostring(state, -1), json_string_value(json_array_get(choices, i))))
            return (double)i;
    if (lua_isboolean(state, -1))
        return lua_toboolean(state, -1);
    return lua_type(state, -1) == LUA_TNUMBER ? lua_tonumber(state, -1) : NAN;
}

/* From the {path, value, choice...} on top. NULL if its value is of no use. */
static json_t *read_variable(lua_State *state)
{
    int found = lua_gettop(state);
    json_auto_t *choices = json_array();
    for (lua_Integer i = 3; lua_rawgeti(state, found, i) == LUA_TSTRING; i++, lua_pop(state, 1))
        json_array_append_new(choices, json_text(lua_tostring(state, -1)));
    lua_rawgeti(state, found, 1);
    lua_rawgeti(state, found, 2);
    double value = number_on_top(state, choices);
    const char *type = lua_isboolean(state, -1) ? "bool" : lua_isinteger(state, -1) ? "int" : "float";
    if (!isfinite(value))
        return NULL;
    json_t *variable = json_pack("{s:s, s:s, s:o, s:b}", "name", lua_tostring(state, -2), "type", type, "default",
                                 json_measure(value), "loose", true);
    if (json_array_size(choices) > 0)
        json_object_update_new(variable, json_pack("{s:s, s:O, s:i, s:I}", "type", "choice", "choices", choices, "min",
                                                   0, "max", (json_int_t)json_array_size(choices) - 1));
    return variable;
}

static bool is_declared(const json_t *parameters, const char *name)
{
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *each = json_array_get(parameters, i);
        if (g_str_equal(json_get_text(each, "declared", json_get_text(each, "name", "")), name))
            return true;
    }
    return false;
}

static json_t *read_found(lua_State *state)
{
    const json_t *declared = json_object_get(script_of(state)->source->description, "parameters");
    json_t *variables = json_array();
    int found = lua_gettop(state);
    for (lua_Integer i = 1; lua_rawgeti(state, found, i) == LUA_TTABLE; i++, lua_settop(state, found)) {
        json_auto_t *variable = read_variable(state);
        if (variable && !is_declared(declared, json_get_text(variable, "name", "")))
            json_array_append(variables, variable);
    }
    return variables;
}

void lua_variables_run_chunk(lua_State *state)
{
    struct lua_variables *tracked = script_of(state)->tracked;
    push_function(state, "run");
    lua_insert(state, -2);
    script_push_slot(state, SLOT_GLOBALS);
    lua_newtable(state);
    lua_newtable(state);
    for (size_t i = 0; i < tracked->first_constant; i++) {
        const json_t *variable = json_array_get(tracked->variables, i);
        if (isnan(tracked->values[i]))
            continue;
        push_value(state, variable, tracked->values[i]);
        lua_setfield(state, -3, json_get_text(variable, "name", ""));
        push_value(state, variable, json_get_number(variable, "default", 0));
        lua_setfield(state, -2, json_get_text(variable, "name", ""));
    }
    lua_call(state, 4, 1);
    if (!tracked->variables)
        tracked->variables = read_found(state);
}

/* In the files that have been loaded, by the run of the entry or by the first samples. */
static void find_constants(script *script)
{
    struct lua_variables *tracked = script->tracked;
    tracked->first_constant = json_array_size(tracked->variables);
    tracked->constants = lua_constants_new();
    tracked->files = g_ptr_array_new();
    for (guint i = 0; i < script->files->files->len; i++) {
        const bundle_file *file = bundle_file_at(script->files, i);
        const char *code = g_hash_table_lookup(script->code, file);
        if (code)
            lua_constants_find(tracked->constants, file->name, code, file == script->entry, tracked->variables);
        while (tracked->first_constant + tracked->files->len < json_array_size(tracked->variables))
            g_ptr_array_add(tracked->files, file->name);
    }
    lua_constants_name(tracked->constants, tracked->variables);
}

char *lua_variables_apply(const script *script, const char *name, const char *code)
{
    const struct lua_variables *tracked = script->tracked;
    return tracked && tracked->values ? lua_constants_apply(tracked->constants, name, code, tracked->values)
                                      : g_strdup(code);
}

json_t *lua_variables_list(script *script, GError **error)
{
    const asset *code = asset_find("data/variables.lua");
    luaL_loadbuffer(script->state, code->start, asset_size(code), SCRIPT_OWN_CODE);
    lua_call(script->state, 0, 1);
    lua_setfield(script->state, LUA_REGISTRYINDEX, REGISTERED_AS);
    struct lua_variables *tracked = script->tracked = g_new0(struct lua_variables, 1);
    printed_begin();
    const char *problem = script_run_file(script, NULL, NULL);
    if (problem)
        return fail_null(error, ERROR_INPUT, "%s", problem);
    tracked->variables = tracked->variables ?: json_array();
    find_constants(script);
    tracked->values = g_new(double, json_array_size(tracked->variables));
    for (size_t i = 0; i < json_array_size(tracked->variables); i++)
        tracked->values[i] = NAN;
    return json_incref(tracked->variables);
}

bool lua_variables_assign(script *script, size_t variable, double value)
{
    bool is_new = script->tracked->values[variable] != value;
    script->tracked->values[variable] = value;
    if (is_new && variable >= script->tracked->first_constant)
        lua_files_forget_chunk(script, script->tracked->files->pdata[variable - script->tracked->first_constant]);
    return is_new;
}

double lua_variables_peek(script *script, size_t variable)
{
    const json_t *listed = json_array_get(script->tracked->variables, variable);
    if (variable >= script->tracked->first_constant)
        return json_get_number(listed, "default", 0);
    push_function(script->state, "peek");
    lua_pushstring(script->state, json_get_text(listed, "name", ""));
    double value = script_call(script, 1) ? NAN : number_on_top(script->state, json_object_get(listed, "choices"));
    lua_pop(script->state, 1);
    return value;
}
