#include "sources/lua/files.h"

#include "base/text.h"
#include "model/code/paths.h"
#include "sources/lua/variables.h"
#include "sources/printed_content.h"
#include "sources/refusals.h"

#include <string.h>

static const char CHUNKS[] = "rangefinder.chunks";

const char *lua_files_code(script *script, const bundle_file *file, GError **error)
{
    char *code = g_hash_table_lookup(script->code, file);
    if (code)
        return code;
    code = text_decode(file->bytes, error);
    if (!code) {
        g_prefix_error(error, "%s cannot be read: ", file->name);
        return NULL;
    }
    if (*code == '#')
        memset(code, ' ', strcspn(code, "\n"));
    g_hash_table_insert(script->code, (void *)file, code);
    return code;
}

static bool compile(lua_State *state, const bundle_file *file)
{
    script *script = script_of(state);
    g_autoptr(GError) problem = NULL;
    const char *code = lua_files_code(script, file, &problem);
    if (!code) {
        lua_pushstring(state, problem->message);
        return false;
    }
    g_autofree char *changed = lua_variables_apply(script, file->name, code);
    g_autofree char *label = g_strconcat("@", file->name, NULL);
    return luaL_loadbufferx(state, changed, strlen(changed), label, "t") == LUA_OK;
}

bool lua_files_push_chunk(lua_State *state, const bundle_file *file)
{
    luaL_getsubtable(state, LUA_REGISTRYINDEX, CHUNKS);
    bool has_chunk = lua_getfield(state, -1, file->name) == LUA_TFUNCTION;
    if (!has_chunk) {
        lua_pop(state, 1);
        has_chunk = compile(state, file);
        lua_pushvalue(state, -1);
        lua_setfield(state, -3, file->name);
    }
    lua_remove(state, -2);
    return has_chunk;
}

void lua_files_forget_chunk(script *script, const char *name)
{
    luaL_getsubtable(script->state, LUA_REGISTRYINDEX, CHUNKS);
    lua_pushnil(script->state);
    lua_setfield(script->state, -2, name);
    lua_pop(script->state, 1);
}

static const bundle_file *file_named(lua_State *state)
{
    return path_find(script_of(state)->files, script_of(state)->name, luaL_checkstring(state, 1));
}

/* read(path) gives the bytes, or nil. */
static int read_file(lua_State *state)
{
    const bundle_file *file = file_named(state);
    if (file)
        lua_pushlstring(state, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes));
    return file != NULL;
}

/* compile(path, is_own) gives the chunk, which is shared unless `is_own`; or nil and a message; or nothing. */
static int compile_file(lua_State *state)
{
    const bundle_file *file = file_named(state);
    if (!file)
        return 0;
    if ((lua_toboolean(state, 2) ? compile : lua_files_push_chunk)(state, file))
        return 1;
    lua_pushnil(state);
    lua_insert(state, -2);
    return 2;
}

static int refuse(lua_State *state)
{
    refusals_note(luaL_checkstring(state, 1), luaL_optstring(state, 2, NULL), luaL_checkstring(state, 3));
    return 0;
}

static int remark(lua_State *state)
{
    if (script_of(state)->sample)
        sample_remark(script_of(state)->sample, "%s", luaL_checkstring(state, 1));
    return 0;
}

static void put(lua_State *state, const char *text, size_t length, bool is_error)
{
    script *script = script_of(state);
    script->has_printed |= !is_error;
    if (is_error || !script->is_printing_content)
        (void)fwrite(text, 1, length, stdout);
    else if (!printed_add(text, length))
        luaL_error(state, TOO_MUCH_PRINTED);
}

static int write_values(lua_State *state, bool is_error)
{
    for (int place = 1; place <= lua_gettop(state); place++) {
        /* Unlike print, io.write gives 1.0 as 1. */
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        bool is_real = lua_type(state, place) == LUA_TNUMBER && !lua_isinteger(state, place);
        size_t length = is_real ? (size_t)g_snprintf(digits, sizeof digits, "%.14g", lua_tonumber(state, place)) : 0;
        const char *text = is_real ? digits : luaL_checklstring(state, place, &length);
        put(state, text, length, is_error);
    }
    return 0;
}

static int write_output(lua_State *state)
{
    return write_values(state, false);
}

static int write_error(lua_State *state)
{
    return write_values(state, true);
}

static int print(lua_State *state)
{
    int count = lua_gettop(state);
    for (int place = 1; place <= count; place++, lua_pop(state, 1)) {
        size_t length;
        const char *text = luaL_tolstring(state, place, &length);
        put(state, "\t", place > 1, false);
        put(state, text, length, false);
    }
    put(state, "\n", 1, false);
    return 0;
}

/* The way out is an error, which the caller knows by `has_exited`. */
static int exit_script(lua_State *state)
{
    lua_Integer status = lua_isboolean(state, 1) ? !lua_toboolean(state, 1) : luaL_optinteger(state, 1, 0);
    script_of(state)->has_exited = status == 0;
    return luaL_error(state, "exited with status %I", status);
}

void lua_files_push_host(lua_State *state)
{
    static const luaL_Reg FUNCTIONS[] = {
        {"read", read_file}, {"compile", compile_file}, {"refuse", refuse},
        {"remark", remark},  {"write", write_output},   {"write_error", write_error},
        {"print", print},    {"exit", exit_script},     {NULL, NULL},
    };
    luaL_newlib(state, FUNCTIONS);
}
