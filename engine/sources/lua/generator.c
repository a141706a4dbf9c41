/* A generator written in Lua as a source. */
#include "base/error.h"
#include "grid/glyphs.h"
#include "model/code/lua_project.h"
#include "sources/first_samples.h"
#include "sources/lua/json_values.h"
#include "sources/lua/libraries.h"
#include "sources/lua/variables.h"
#include "sources/printed_content.h"
#include "toolkit/picture.h"

/* What a script makes is learned from its first samples. They are cut short by a count of steps, not by the clock, so
 * that every worker learns the same. */
enum { PROBES = 3, PROBE_STEPS = 100000000, LATER_PROBE_STEPS = 10000000 };

typedef struct lua_generator {
    source source;
    script script;
} lua_generator;

static bool push_generate(script *script)
{
    script_push_slot(script->state, SLOT_GLOBALS);
    lua_pushliteral(script->state, "generate");
    return lua_rawget(script->state, -2) == LUA_TFUNCTION;
}

/* The function is on the stack. */
static void push_seed(script *script, rf_sample *sample)
{
    lua_Debug function = {0};
    lua_pushvalue(script->state, -1);
    if (lua_isfunction(script->state, -1))
        lua_getinfo(script->state, ">u", &function);
    sample->knows_seed = function.nparams > 0;
    if (sample->has_mixed_streams)
        lua_pushnil(script->state);
    else if (seed_is_text(&sample->seed))
        lua_pushstring(script->state, sample->seed.spelling);
    else
        lua_pushinteger(script->state, sample->seed.number);
}

/* Leaves the content in its slot and on the stack. */
static void generate(script *script, rf_sample *sample)
{
    script_begin_sample(script, sample);
    push_generate(script);
    push_seed(script, sample);
    const char *problem = script_call(script, 1);
    if (problem && !script->reached_stage)
        rf_fail(sample, "%s", problem);
    if (sample->wanted_stage && !script->reached_stage)
        rf_fail(sample, "generate() ended without reaching the stage \"%s\"", sample->wanted_stage);
    if (!script->reached_stage)
        script_set_slot(script->state, SLOT_CONTENT);
    script_push_slot(script->state, SLOT_CONTENT);
}

static _Noreturn void refuse_content(script *script, const char *wanted)
{
    const char *type = luaL_typename(script->state, -1);
    lua_Debug function = {0};
    if (push_generate(script))
        lua_getinfo(script->state, ">S", &function);
    rf_fail(script->sample, "%s:%d: generate() returned a %s value, and must return %s", script->name,
            function.linedefined, type, wanted);
}

/* The script's own metrics get the content as they would from generate(). */
static content make_printed(lua_generator *generator, rf_sample *sample)
{
    script *script = &generator->script;
    content made = printed_content(&generator->source, sample, script->files->options);
    if (generator->source.own_metrics == 0 && lua_isnil(script->slots, SLOT_VISUALISER))
        return made;
    if (handle_type_of(made.kind))
        handle_push(script->state, handle_type_of(made.kind), (void *)made.data);
    else
        value_push_json(script->state,
                        made.kind->to_json ? sample_keep(sample, made.kind->to_json(made.data)) : made.data);
    script_set_slot(script->state, SLOT_CONTENT);
    return made;
}

static content make(source *source, rf_sample *sample, const double *settings)
{
    lua_generator *generator = (lua_generator *)source;
    script *script = &generator->script;
    printed_begin();
    script_prepare(script, sample, settings, source->about->parameter_count);
    if (script->is_printing_content)
        return make_printed(generator, sample);
    generate(script, sample);
    const content_kind *kind = source->content_kind;
    if (kind == &OTHER_CONTENT && lua_isnil(script->state, -1))
        refuse_content(script, "its content");
    if (kind == &OTHER_CONTENT)
        return (content){kind};
    const void *data = kind->has_tiles ? value_to_grid(script, -1)
                       : kind->read    ? NULL
                                       : handle_test(script->state, -1, handle_type_of(kind));
    if (!data && kind->read && (lua_istable(script->state, -1) || lua_type(script->state, -1) == LUA_TSTRING))
        data = kind->read(sample, value_to_json(script, -1));
    if (!data)
        refuse_content(script, kind->has_tiles ? "a grid or rows of text" : kind->name);
    return (content){kind, data};
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    return script_measure(&((lua_generator *)source)->script, metric);
}

static json_t *measure_fields(source *source, rf_sample *sample, content content, size_t metric)
{
    return script_measure_fields(&((lua_generator *)source)->script, metric);
}

static json_t *draw(source *source, rf_sample *sample, content content)
{
    script *script = &((lua_generator *)source)->script;
    json_t *drawn = script_draw(script);
    if (drawn || content.kind->draw)
        return drawn;
    /* Text and pictures show themselves. */
    script_push_slot(script->state, SLOT_CONTENT);
    const rf_picture *picture = lua_istable(script->state, -1) ? NULL : value_to_picture(script, -1);
    return picture ? json_incref(picture->json) : NULL;
}

static json_t *variables(source *source, GError **error)
{
    return lua_variables_list(&((lua_generator *)source)->script, error);
}

static void assign(source *source, size_t variable, double value)
{
    lua_generator *generator = (lua_generator *)source;
    if (lua_variables_assign(&generator->script, variable, value))
        generator->script.has_run = false;
}

static double peek(source *source, size_t variable)
{
    return lua_variables_peek(&((lua_generator *)source)->script, variable);
}

static bool restore(source *source, json_t *names)
{
    return script_restore(&((lua_generator *)source)->script, names);
}

static const source_methods METHODS = {make,
                                       measure,
                                       draw,
                                       .restore = restore,
                                       .variables = variables,
                                       .assign = assign,
                                       .peek = peek,
                                       .measure_fields = measure_fields};

static void cut_short(lua_State *state, lua_Debug *place)
{
    lua_sethook(state, cut_short, LUA_MASKCOUNT, 1);
    luaL_error(state, "too long for a first look");
}

typedef struct findings {
    json_t *values;
    const char *kind; /* where the content is not a value, or cannot be made one */
    bool has_sample, needs_more;
} findings;

static void probe_metrics(lua_generator *generator, rf_sample *sample, findings *found)
{
    const json_t *metrics = json_object_get(generator->source.description, "metrics");
    json_t *results = json_object();
    json_array_append_new(generator->source.first_results, results);
    for (volatile size_t i = 0; i < json_array_size(metrics); i++)
        if (!setjmp(sample->escape)) {
            json_t *result = script_measure_fields(&generator->script, i);
            json_object_set(results, json_get_text(json_array_get(metrics, i), "name", ""), result);
            found->needs_more |= json_is_object(result) || json_is_string(result);
        }
}

static void probe_content(lua_generator *generator, rf_sample *sample, findings *found)
{
    script *script = &generator->script;
    const rf_grid *grid = handle_test(script->state, -1, GRID_TYPE);
    if (grid && !found->kind)
        generator->source.solidity_unknown =
            !glyphs_adopt(&generator->source.legend, grid, generator->source.description);
    if (!lua_istable(script->state, -1) && lua_type(script->state, -1) != LUA_TSTRING) {
        found->kind = (grid                                          ? GRID_CONTENT
                       : handle_test(script->state, -1, VOXELS_TYPE) ? VOXELS_CONTENT
                                                                     : OTHER_CONTENT)
                          .name;
    } else if (setjmp(sample->escape)) {
        /* With no metrics of its own, its rows fail and say why. */
        bool has_metrics = json_array_size(json_object_get(generator->source.description, "metrics")) > 0;
        found->kind = (has_metrics ? OTHER_CONTENT : RECORD_CONTENT).name;
    } else {
        json_t *value = value_to_json(script, -1);
        json_array_append(found->values, value);
        found->needs_more |= json_is_object(value);
    }
}

static void probe(lua_generator *generator, rf_sample *sample, findings *found)
{
    if (setjmp(sample->escape))
        return;
    if (generator->script.file_follows_seed && script_run_file(&generator->script, sample, NULL))
        return;
    generate(&generator->script, sample);
    if (lua_isnil(generator->script.state, -1))
        return;
    found->has_sample = true;
    if (g_strcmp0(generator->script.declared_content, OTHER_CONTENT.name) != 0)
        probe_content(generator, sample, found);
    probe_metrics(generator, sample, found);
}

/* Gives false if it has learned nothing, and so the script may be one that prints. */
static bool learn_content(lua_generator *generator, const bundle *files, bool may_print)
{
    script *script = &generator->script;
    json_auto_t *values = json_array();
    findings found = {values};
    generator->source.first_results = json_array();
    static rf_sample sample;
    lua_sethook(script->state, cut_short, LUA_MASKCOUNT, PROBE_STEPS);
    for (int seed = 1; seed <= (found.has_sample ? found.needs_more * MOST_FIRST_SAMPLES : PROBES); seed++) {
        if (found.has_sample && lua_gethookcount(script->state) == PROBE_STEPS)
            lua_sethook(script->state, cut_short, LUA_MASKCOUNT, LATER_PROBE_STEPS);
        sample_begin(&sample, &(typed_seed){seed});
        sample.legend = &generator->source.legend;
        sample.has_mixed_streams = json_get_flag(files->options, "mixed_streams");
        probe(generator, &sample, &found);
    }
    lua_sethook(script->state, NULL, 0, 0);
    if (may_print && !found.has_sample)
        return false;
    first_samples_learn(&generator->source, files, values, script->declared_content ?: found.kind);
    return true;
}

static void print_sample(source *source, rf_sample *sample)
{
    script *script = &((lua_generator *)source)->script;
    printed_begin();
    lua_sethook(script->state, cut_short, LUA_MASKCOUNT, PROBE_STEPS);
    const char *problem = script_run_file(script, sample, NULL);
    lua_sethook(script->state, NULL, 0, 0);
    if (problem)
        rf_fail(sample, "%s", problem);
}

/* A script that prints may have a generate(width, height) for its own use. */
static bool has_generate(script *script)
{
    lua_Debug function = {0};
    return push_generate(script) && lua_getinfo(script->state, ">u", &function) &&
           (function.nparams < 2 || !script->has_printed);
}

static bool claims(const bundle *files)
{
    return bundle_find_ending(files, ".lua");
}

/* Levels and tables may have a script beside them, but one that loads other files has those for its data. */
static bool claims_with_its_data(const bundle *files)
{
    const bundle_file *entry = files->files->len > 1 && claims(files) ? lua_project_entry(files, NULL) : NULL;
    g_autoptr(tokens) tokens = entry ? tokens_of_lua(entry->bytes) : NULL;
    return tokens &&
           (json_object_get(files->options, "main") || tokens_have_any(tokens, "require") || lua_reads_files(tokens));
}

static source *open_generator(bundle *files, GError **error)
{
    const bundle_file *entry = lua_project_entry(files, error);
    if (!entry)
        return NULL;
    lua_generator *generator = g_new0(lua_generator, 1);
    script *script = &generator->script;
    source_init(&generator->source, &METHODS, "grid");
    glyphs_begin_legend(&generator->source.legend);
    if (!script_open(script, &generator->source, files, entry, error))
        return NULL;
    bool has_printed = script->has_printed;
    source_read_roles(&generator->source, files);
    if (has_generate(script) && learn_content(generator, files, has_printed))
        return &generator->source;
    if (!has_printed)
        return fail_null(error, ERROR_INPUT,
                         "%s has no global function generate(), and prints nothing. A file of only metrics is added to "
                         "a source with the option \"with\".",
                         script->name);
    script->is_printing_content = true;
    generator->source.first_results = NULL;
    printed_learn(&generator->source, files, print_sample, script->declared_content);
    return &generator->source;
}

const source_kind LUA_PROJECT_KIND = {"lua", claims_with_its_data, open_generator};
const source_kind LUA_GENERATOR_KIND = {"lua", claims, open_generator};
