/* The values lie on the stack of a thread that never runs, a record after another:
 *
 *     an upvalue    function, value
 *     a global      key, value
 *     a table       table, key, value, key, value...
 *
 * That stack is also the queue of a breadth-first walk. Lua's own libraries are left out, and new globals are caught by
 * __newindex, so that checking a small script takes a few dozen nanoseconds. */
#include "sources/lua/snapshot.h"

typedef enum record_kind { RECORD_UPVALUE, RECORD_GLOBAL, RECORD_TABLE } record_kind;

typedef struct record {
    record_kind kind;
    int slot;
    int number;       /* of the upvalue, or of the table's entries */
    const char *name; /* of the variable through which it was reached */
} record;

struct snapshot {
    lua_State *state, *values;
    int reference;
    GArray *records;
    GPtrArray *names;    /* for each slot, as in a record */
    GHashTable *seen;    /* objects and upvalues */
    json_t *new_globals; /* their names */
};

enum { GLOBALS = 1, MOST_PUSHED_AT_ONCE = 4, QUICKLY_COMPARED_SLOTS = 1000 };

/* Makes a record of the slots that have been pushed since the last. */
static void add_record(snapshot *snapshot, record_kind kind, int number, const char *name)
{
    record added = {kind, (int)snapshot->names->len + 1, number, name};
    g_array_append_val(snapshot->records, added);
    while ((int)snapshot->names->len < lua_gettop(snapshot->values))
        g_ptr_array_add(snapshot->names, (char *)name);
}

static bool add_upvalues(snapshot *snapshot, int function)
{
    lua_State *values = snapshot->values;
    lua_Debug about;
    lua_pushvalue(values, function);
    lua_getinfo(values, ">Su", &about);
    for (int number = 1; number <= about.nups && !g_str_equal(about.source, SCRIPT_OWN_CODE); number++) {
        if (!lua_checkstack(values, MOST_PUSHED_AT_ONCE))
            return false;
        if (!g_hash_table_add(snapshot->seen, lua_upvalueid(values, function, number)))
            continue;
        lua_pushvalue(values, function);
        add_record(snapshot, RECORD_UPVALUE, number, lua_getupvalue(values, function, number));
    }
    return true;
}

static bool add_entries(snapshot *snapshot, int table, const char *name)
{
    lua_State *values = snapshot->values;
    int entries = 0;
    lua_pushvalue(values, table);
    for (lua_pushnil(values); lua_next(values, table); lua_pushvalue(values, -2)) {
        entries++;
        if (!lua_checkstack(values, MOST_PUSHED_AT_ONCE))
            return false;
    }
    /* It is not compared, but what it holds is. */
    lua_getmetatable(values, table);
    add_record(snapshot, RECORD_TABLE, entries, name);
    return true;
}

static bool walk(snapshot *snapshot)
{
    lua_State *values = snapshot->values;
    for (int slot = 1; slot <= lua_gettop(values); slot++) {
        int type = lua_type(values, slot);
        if (type == LUA_TTHREAD || type == LUA_TUSERDATA || !lua_checkstack(values, MOST_PUSHED_AT_ONCE))
            return false;
        if ((type != LUA_TTABLE && type != LUA_TFUNCTION) ||
            !g_hash_table_add(snapshot->seen, (void *)lua_topointer(values, slot)))
            continue;
        if (type == LUA_TTABLE ? !add_entries(snapshot, slot, snapshot->names->pdata[slot - 1])
                               : !add_upvalues(snapshot, slot))
            return false;
    }
    return true;
}

static int note_new_global(lua_State *state)
{
    const snapshot *snapshot = script_of(state)->snapshot;
    if (snapshot && json_array_size(snapshot->new_globals) < MAX_LISTED_PARAMETERS)
        json_array_append_new(snapshot->new_globals,
                              json_text(lua_type(state, 2) == LUA_TSTRING ? lua_tostring(state, 2) : "_G"));
    lua_rawset(state, 1);
    return 0;
}

/* A script that has a metatable of its own on its globals has them compared as any other table. */
static bool add_globals(snapshot *snapshot)
{
    enum { OWN = 1, FIRST, KEY, VALUE };
    lua_State *state = snapshot->state;
    lua_settop(state, 0);
    script_push_slot(state, SLOT_GLOBALS);
    script_push_slot(state, SLOT_FIRST_GLOBALS);
    bool has_metatable = lua_getmetatable(state, OWN);
    lua_settop(state, FIRST);
    for (lua_pushnil(state); lua_next(state, OWN); lua_settop(state, KEY)) {
        lua_pushvalue(state, KEY);
        lua_rawget(state, FIRST);
        if (lua_rawequal(state, VALUE, -1)) {
            g_hash_table_add(snapshot->seen, (void *)lua_topointer(state, VALUE));
        } else if (lua_checkstack(snapshot->values, MOST_PUSHED_AT_ONCE)) {
            lua_pushvalue(state, KEY);
            lua_pushvalue(state, VALUE);
            lua_xmove(state, snapshot->values, 2);
            add_record(snapshot, RECORD_GLOBAL, 0, lua_type(state, KEY) == LUA_TSTRING ? lua_tostring(state, KEY) : "");
        } else {
            return false;
        }
    }
    if (has_metatable)
        return true;
    g_hash_table_add(snapshot->seen, (void *)lua_topointer(state, OWN));
    lua_createtable(state, 0, 1);
    lua_pushcfunction(state, note_new_global);
    lua_setfield(state, -2, "__newindex");
    lua_setmetatable(state, OWN);
    return true;
}

/* A Lua function, so that running out of memory here is an error like any other. */
static int fill(lua_State *state)
{
    static const int ROOTS[] = {SLOT_GLOBALS, SLOT_METRICS, SLOT_VISUALISER};
    snapshot *snapshot = lua_touserdata(state, 1);
    snapshot->values = lua_newthread(state);
    snapshot->reference = luaL_ref(state, LUA_REGISTRYINDEX);
    for (size_t i = 0; i < G_N_ELEMENTS(ROOTS); i++) {
        script_push_slot(snapshot->values, ROOTS[i]);
        g_ptr_array_add(snapshot->names, "");
    }
    lua_pushboolean(state, add_globals(snapshot) && walk(snapshot));
    return 1;
}

snapshot *snapshot_take(script *script)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    snapshot *taken = g_new(snapshot, 1);
    *taken = (snapshot){script->state, NULL, LUA_NOREF,   g_array_new(false, false, sizeof(record)),
                        names,         seen, json_array()};
    lua_pushcfunction(script->state, fill);
    lua_pushlightuserdata(script->state, taken);
    if (script_call(script, 1) || !lua_toboolean(script->state, -1))
        g_clear_pointer(&taken, snapshot_free);
    return taken;
}

/* An unchanged table is walked in the same order as before. */
static bool table_is_unchanged(lua_State *values, const record *table)
{
    int slot = table->slot + 1;
    int end = slot + 2 * table->number;
    for (lua_pushnil(values); lua_next(values, table->slot); lua_pop(values, 1), slot += 2)
        if (slot == end || !lua_rawequal(values, -1, slot + 1) || !lua_rawequal(values, -2, slot)) {
            lua_pop(values, 2);
            return false;
        }
    return slot == end;
}

static bool is_unchanged(lua_State *values, const record *record)
{
    if (record->kind == RECORD_TABLE)
        return table_is_unchanged(values, record);
    if (record->kind == RECORD_UPVALUE) {
        lua_getupvalue(values, record->slot, record->number);
    } else {
        lua_pushvalue(values, record->slot);
        lua_rawget(values, GLOBALS);
    }
    bool is_equal = lua_rawequal(values, -1, record->slot + 1);
    lua_pop(values, 1);
    return is_equal;
}

bool snapshot_differs(const snapshot *snapshot, json_t *names)
{
    bool differs = json_array_size(snapshot->new_globals) > 0;
    if (names)
        json_array_extend(names, snapshot->new_globals);
    /* The garbage collector takes back a thread's spare room. */
    if (!lua_checkstack(snapshot->values, MOST_PUSHED_AT_ONCE))
        return true;
    for (guint i = 0; i < snapshot->records->len && (names || !differs); i++) {
        const record *each = &g_array_index(snapshot->records, record, i);
        if (is_unchanged(snapshot->values, each))
            continue;
        differs = true;
        if (names && *each->name)
            json_array_append_new(names, json_text(each->name));
    }
    return differs;
}

bool snapshot_is_slow_to_compare(const snapshot *snapshot)
{
    return lua_gettop(snapshot->values) > QUICKLY_COMPARED_SLOTS;
}

void snapshot_free(snapshot *snapshot)
{
    luaL_unref(snapshot->state, LUA_REGISTRYINDEX, snapshot->reference);
    g_array_unref(snapshot->records);
    json_decref(snapshot->new_globals);
    g_free(snapshot);
}
