#include "sources/lua/script.h"

#include "base/assets.h"
#include "base/error.h"
#include "sources/fault_line.h"
#include "sources/lua/files.h"
#include "sources/lua/json_values.h"
#include "sources/lua/libraries.h"
#include "sources/lua/mixed_random.h"
#include "sources/lua/snapshot.h"
#include "sources/lua/variables.h"
#include "sources/runtime.h"
#include "toolkit/picture.h"
#include "voxel/voxels.h"

#include <lualib.h>
#include <string.h>

enum { MOST_MEMORY = 1 << 30, MOST_COUNTED_CALLS = 30 };

/* The state that script_call is in, or NULL. */
static lua_State *volatile running;

static void *allocate(void *context, void *block, size_t old_size, size_t size)
{
    script *script = context;
    size_t others = script->memory - (block ? old_size : 0);
    if (size == 0) {
        script->memory = others;
        free(block);
        return NULL;
    }
    void *moved = others + size <= MOST_MEMORY ? realloc(block, size) : NULL;
    if (moved)
        script->memory = others + size;
    return moved;
}

void script_push_slot(lua_State *state, int slot)
{
    lua_pushvalue(script_of(state)->slots, slot);
    lua_xmove(script_of(state)->slots, state, 1);
}

void script_set_slot(lua_State *state, int slot)
{
    lua_xmove(state, script_of(state)->slots, 1);
    lua_replace(script_of(state)->slots, slot);
}

void script_begin_sample(script *script, rf_sample *sample)
{
    lua_settop(script->state, 0);
    script->sample = sample;
    script->generation++;
    script->reached_stage = false;
    reseeding_begin(&script->reseeding, sample);
    library_seed(script->state, sample);
}

rf_sample *script_sample(lua_State *state)
{
    if (!script_of(state)->sample)
        luaL_error(state, "this belongs to a sample, so do it inside a function such as generate()");
    return script_of(state)->sample;
}

const char *script_call(script *script, int arguments)
{
    running = script->state;
    int outcome = lua_pcall(script->state, arguments, 1, 0);
    running = NULL;
    bool has_exited = script->has_exited && script->is_running_the_file;
    script->has_exited = false;
    if (outcome == LUA_OK || has_exited)
        return NULL;
    if (outcome == LUA_ERRMEM)
        return "ran out of memory (the limit for Lua is 1024 MB)";
    return lua_type(script->state, -1) == LUA_TSTRING ? lua_tostring(script->state, -1)
                                                      : "raised an error that is not text";
}

/* A Lua function, so that running out of memory here is an error like any other. */
static int run_with_fresh_globals(lua_State *state)
{
    if (!lua_files_push_chunk(state, script_of(state)->entry))
        return lua_error(state);
    lua_createtable(state, 0, 32);
    script_push_slot(state, SLOT_FIRST_GLOBALS);
    for (lua_pushnil(state); lua_next(state, 3); lua_rawset(state, 2)) {
        lua_pushvalue(state, -2);
        lua_insert(state, -2);
    }
    lua_settop(state, 2);
    lua_pushvalue(state, 2);
    lua_setfield(state, 2, "_G");
    lua_pushvalue(state, 2);
    script_set_slot(state, SLOT_GLOBALS);
    if (script_of(state)->uses_modules) {
        script_push_slot(state, SLOT_BEGIN_MODULES);
        lua_pushvalue(state, 2);
        lua_call(state, 1, 0);
    }
    lua_setupvalue(state, 1, 1);
    lua_newtable(state);
    script_set_slot(state, SLOT_METRICS);
    if (script_of(state)->tracked)
        lua_variables_run_chunk(state);
    else
        lua_call(state, 0, 0);
    return 0;
}

const char *script_run_file(script *script, rf_sample *sample, const double *settings)
{
    script_begin_sample(script, sample);
    g_clear_pointer(&script->snapshot, snapshot_free);
    script->has_run = false;
    script->settings = settings;
    script->next_parameter = 0;
    script->file_random = rng_new(0, 0);
    script->file_read_the_clock = false;
    script->file_times = script->file_seedings = 0;
    script->is_running_the_file = true;
    lua_pushcfunction(script->state, run_with_fresh_globals);
    const char *problem = script_call(script, 0);
    script->is_running_the_file = false;
    return problem;
}

void script_prepare(script *script, rf_sample *sample, const double *settings, size_t count)
{
    double *last = script->last_settings.values;
    bool is_same = script->has_run && memcmp(last, settings, count * sizeof *last) == 0;
    if (is_same && !script->is_spent)
        return;
    bool is_for_sample = script->is_printing_content || script->file_follows_seed;
    const char *problem =
        script_run_file(script, is_for_sample ? sample : NULL, memcpy(last, settings, count * sizeof *last));
    if (problem)
        rf_fail(sample, "%s", problem);
    if (is_for_sample)
        return;
    script->has_run = true;
    script->is_spent = false;
    /* A snapshot pays only where settings come again, and samples are likely to leave it as it was. */
    if (is_same && (!script->is_stateful || sample->keeps_state)) {
        script->snapshot = snapshot_take(script);
        script->is_stateful |= !script->snapshot;
    }
}

bool script_restore(script *script, json_t *names)
{
    bool has_changed = script->snapshot && snapshot_differs(script->snapshot, names);
    script->is_stateful |= has_changed;
    script->is_spent = has_changed || !script->snapshot;
    return script->is_stateful || (script->snapshot && snapshot_is_slow_to_compare(script->snapshot));
}

/* It is given the host's functions and the first globals, and leaves one result. */
static void run_prelude(lua_State *state, const char *name)
{
    const asset *prelude = asset_find(name);
    luaL_loadbuffer(state, prelude->start, asset_size(prelude), SCRIPT_OWN_CODE);
    lua_files_push_host(state);
    script_push_slot(state, SLOT_FIRST_GLOBALS);
    lua_call(state, 2, 1);
}

static void open_libraries(lua_State *state)
{
    luaL_openlibs(state);
    lua_newtable(state);
    library_add_declarations(state);
    library_add_random(state);
    library_add_grids(state);
    library_add_voxels(state);
    library_add_pictures(state);
    lua_setglobal(state, "rf");
    run_prelude(state, "data/prelude.lua");
    script_set_slot(state, SLOT_FIRST_GLOBALS);
    run_prelude(state, "data/modules.lua");
    script_set_slot(state, SLOT_BEGIN_MODULES);
}

static void note_line(lua_State *state, lua_Debug *event)
{
    int depth = 1;
    while (depth < MOST_COUNTED_CALLS && lua_getstack(state, depth, &(lua_Debug){0}))
        depth++;
    if (lua_getinfo(state, "Sl", event) && !g_str_equal(event->source, SCRIPT_OWN_CODE))
        fault_line_note(depth, event->short_src, event->currentline);
}

static void watch_lines(void)
{
    if (running)
        lua_sethook(running, note_line, LUA_MASKLINE, 0);
}

bool script_open(script *script, source *source, const bundle *files, const bundle_file *file, GError **error)
{
    *script = (struct script){.name = file->name, .files = files, .entry = file, .source = source};
    script->code = g_hash_table_new(NULL, NULL);
    lua_State *state = script->state = lua_newstate(allocate, script);
    *(struct script **)lua_getextraspace(state) = script;
    script->slots = lua_newthread(state);
    luaL_ref(state, LUA_REGISTRYINDEX);
    lua_settop(script->slots, SLOT_END);
    fault_line_add_finder(watch_lines);
    open_libraries(state);
    if (json_get_flag(files->options, "mixed_streams"))
        mixed_random_install(state);
    else
        run_prelude(state, "data/luajit.lua");
    /* The headers' version may not be the library's. */
    g_auto(GStrv) identity = g_strsplit(lua_ident, " ", 4);
    runtime_add("lua", identity[2]);

    const char *code = lua_files_code(script, file, error);
    if (!code)
        return false;
    script->uses_modules = g_regex_match_simple("require|package|load|dofile", code, 0, 0);
    const char *problem = script_run_file(script, NULL, NULL);
    script->file_follows_seed =
        script->file_times > script->file_seedings && !json_get_flag(files->options, "mixed_streams");
    script->is_declared = true;
    return !problem || fail(error, ERROR_INPUT, "%s", problem);
}

/* Grids and voxels are handed over as copies, so that one metric cannot change what the others see. */
static void push_own_content(lua_State *state)
{
    script_push_slot(state, SLOT_CONTENT);
    const rf_grid *grid = handle_test(state, -1, GRID_TYPE);
    const rf_voxels *voxels = handle_test(state, -1, VOXELS_TYPE);
    if (!grid && !voxels)
        return;
    lua_pop(state, 1);
    handle_push(state, grid ? GRID_TYPE : VOXELS_TYPE, grid ? (void *)rf_grid_copy(grid) : voxels_copy(voxels));
}

/* Calls the function on the stack with the content, notes where that function begins, and gives its result's type. */
static const char *apply_to_content(script *script, lua_Debug *function)
{
    lua_State *state = script->state;
    if (!lua_isfunction(state, -1))
        rf_fail(script->sample, "%s declares other metrics at these settings than at its defaults", script->name);
    lua_pushvalue(state, -1);
    lua_getinfo(state, ">S", function);
    push_own_content(state);
    const char *problem = script_call(script, 1);
    if (problem)
        rf_fail(script->sample, "%s", problem);
    return luaL_typename(state, -1);
}

static const char *call_metric(script *script, size_t metric, lua_Debug *function)
{
    lua_settop(script->state, 0);
    script_push_slot(script->state, SLOT_METRICS);
    lua_rawgeti(script->state, 1, (lua_Integer)metric + 1);
    return apply_to_content(script, function);
}

json_t *script_measure_fields(script *script, size_t metric)
{
    call_metric(script, metric, &(lua_Debug){0});
    return value_to_json(script, -1);
}

double script_measure(script *script, size_t metric)
{
    lua_State *state = script->state;
    lua_Debug function;
    const char *type = call_metric(script, metric, &function);
    if (lua_isboolean(state, -1))
        return lua_toboolean(state, -1);
    if (lua_type(state, -1) != LUA_TNUMBER && !lua_isnil(state, -1))
        rf_fail(script->sample, "%s:%d: this metric returned a %s, and must return a number unless it lists its fields",
                script->name, function.linedefined, type);
    return lua_isnil(state, -1) ? NAN : lua_tonumber(state, -1);
}

json_t *script_draw(script *script)
{
    lua_State *state = script->state;
    lua_settop(state, 0);
    script_push_slot(state, SLOT_VISUALISER);
    if (lua_isnil(state, -1))
        return NULL;
    lua_Debug function;
    const char *type = apply_to_content(script, &function);
    const rf_picture *picture = value_to_picture(script, -1);
    if (!picture)
        rf_fail(script->sample, "%s:%d: the visualiser returned a %s, and must return a picture, a grid, rows or text",
                script->name, function.linedefined, type);
    return json_incref(picture->json);
}
