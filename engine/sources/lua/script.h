/* A user's Lua file, in a state of its own with no way to reach the system, or any files but its bundle's.
 *
 * The file is run again, with fresh globals and modules, whenever the settings change or a sample has changed a
 * variable. rf.tunable sets its variable as the file runs, so whatever is derived from it further down follows. */
#pragma once

#include "model/settings.h"
#include "sources/reseeding.h"
#include "sources/source.h"

#include <lauxlib.h>
#include <lua.h>

/* The chunk name of the Lua code that is ours. */
#define SCRIPT_OWN_CODE "=[Rangefinder]"

/* Places at the bottom of the state's stack. */
enum {
    SLOT_BEGIN_MODULES = 1,
    SLOT_FIRST_GLOBALS,
    SLOT_GLOBALS,
    SLOT_METRICS,
    SLOT_VISUALISER,
    SLOT_RANDOMSEED,
    SLOT_CONTENT,
    SLOT_END = SLOT_CONTENT
};

typedef struct script {
    lua_State *state;
    lua_State *slots; /* a thread that never runs, whose stack holds the slots */
    const char *name;
    const bundle *files;
    const bundle_file *entry;
    GHashTable *code;  /* bundle_file -> its text, for those that have been compiled */
    bool uses_modules; /* or `load`. Making `package` would slow a small script that does not */
    size_t memory;

    source *source;   /* what the first run declares goes into its description and legend */
    bool is_declared; /* the first run is over */
    bool is_running_the_file;
    const double *settings; /* for this run of the file; NULL for the defaults */
    size_t next_parameter;
    const char *declared_content;
    struct lua_variables *tracked; /* NULL unless its unannotated variables are in use */

    bool has_run; /* the file, at `last_settings`, and without an error */
    settings last_settings;
    struct snapshot *snapshot; /* of the last run of the file, or NULL */
    bool is_spent;             /* a sample may have changed something since */
    bool is_stateful;          /* one has been seen to */

    rf_sample *sample;  /* NULL while the file runs for no sample in particular */
    guint64 generation; /* counts samples, so that a grid kept from an earlier one is noticed */
    rng file_random;
    reseeding reseeding;
    bool file_read_the_clock;
    int file_times, file_seedings; /* how often this run has called os.time, and math.randomseed */
    bool reached_stage;

    bool has_printed, has_exited;
    bool is_printing_content; /* it has no generate(), and each run of the file is a sample */
    bool file_follows_seed;   /* the file starts random numbers of its own from the time, so each sample runs it */
} script;

bool script_open(script *script, source *source, const bundle *files, const bundle_file *file, GError **error);

/* The sample may be NULL. Gives NULL, or a message that lasts until the script is next used. */
const char *script_run_file(script *script, rf_sample *sample, const double *settings);

/* Runs the file if this sample needs it. It may call rf_fail. */
void script_prepare(script *script, rf_sample *sample, const double *settings, size_t count);

/* As source.h's `restore`. */
bool script_restore(script *script, json_t *names);

static inline script *script_of(lua_State *state)
{
    return *(script **)lua_getextraspace(state);
}

static inline rng *script_random(lua_State *state)
{
    script *script = script_of(state);
    return script->sample ? &script->sample->random : &script->file_random;
}

void script_push_slot(lua_State *state, int slot);

/* Pops the value. */
void script_set_slot(lua_State *state, int slot);

/* Starts a sample: the toolkit and math.random now work on it. */
void script_begin_sample(script *script, rf_sample *sample);

/* For the toolkit: the present sample, or a Lua error. */
rf_sample *script_sample(lua_State *state);

/* Calls the function on the stack. Gives NULL and leaves one result, or gives the error's message. */
const char *script_call(script *script, int arguments);

/* These work on the content in SLOT_CONTENT, and may call rf_fail. */
double script_measure(script *script, size_t metric);
json_t *script_measure_fields(script *script, size_t metric);
json_t *script_draw(script *script);
