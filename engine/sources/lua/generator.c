/* A generator written in Lua as a source. */
#include "base/error.h"
#include "grid/glyphs.h"
#include "sources/lua/libraries.h"
#include "sources/lua/variables.h"
#include "toolkit/picture.h"

/* What a script makes is learned from its first samples. They are cut short by a count of steps, not by the clock, so
 * that every worker learns the same. */
enum { PROBES = 3, PROBE_STEPS = 100000000 };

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

/* Leaves the content in its slot and on the stack. */
static void generate(script *script, rf_sample *sample)
{
    script_begin_sample(script, sample);
    push_generate(script);
    const char *problem = script_call(script, 0);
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

static content make(source *source, rf_sample *sample, const double *settings)
{
    lua_generator *generator = (lua_generator *)source;
    script *script = &generator->script;
    script_prepare(script, sample, settings, source->about->parameter_count);
    generate(script, sample);
    const content_kind *kind = source->content_kind;
    if (kind == &OTHER_CONTENT && lua_isnil(script->state, -1))
        refuse_content(script, "its content");
    if (kind == &OTHER_CONTENT)
        return (content){kind};
    const void *data =
        kind->has_tiles ? value_to_grid(script, -1) : handle_test(script->state, -1, handle_type_of(kind));
    if (!data)
        refuse_content(script, kind->has_tiles ? "a grid or rows of text" : kind->name);
    return (content){kind, data};
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    return script_measure(&((lua_generator *)source)->script, metric);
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

static const source_methods METHODS = {
    make, measure, draw, .restore = restore, .variables = variables, .assign = assign, .peek = peek};

static void cut_short(lua_State *state, lua_Debug *place)
{
    lua_sethook(state, cut_short, LUA_MASKCOUNT, 1);
    luaL_error(state, "too long for a first look");
}

/* Gives false if the sample told nothing. A list of strings of different lengths is a list, not a broken grid. */
static bool probe(lua_generator *generator, rf_sample *sample)
{
    script *script = &generator->script;
    volatile bool was_made = false;
    if (!setjmp(sample->escape)) {
        generate(script, sample);
        was_made = !lua_isnil(script->state, -1);
        if (handle_test(script->state, -1, VOXELS_TYPE) && !script->declared_content) {
            source_set_content(&generator->source, VOXELS_CONTENT.name);
            return true;
        }
        const rf_grid *grid = value_to_grid(script, -1);
        if (grid) {
            generator->source.solidity_unknown =
                !glyphs_adopt(&generator->source.legend, grid, generator->source.description);
            return true;
        }
    }
    bool has_own_metrics = json_array_size(json_object_get(generator->source.description, "metrics")) > 0;
    if (was_made && !script->declared_content && (has_own_metrics || !*sample->failure))
        source_set_content(&generator->source, OTHER_CONTENT.name);
    return was_made;
}

static void learn_content(lua_generator *generator)
{
    script *script = &generator->script;
    if (script->declared_content)
        source_set_content(&generator->source, script->declared_content);
    static rf_sample sample;
    lua_sethook(script->state, cut_short, LUA_MASKCOUNT, PROBE_STEPS);
    for (uint32_t seed = 1; generator->source.content_kind->has_tiles && seed <= PROBES; seed++) {
        sample_begin(&sample, seed);
        sample.legend = &generator->source.legend;
        *sample.failure = '\0';
        if (probe(generator, &sample))
            break;
    }
    lua_sethook(script->state, NULL, 0, 0);
}

/* Other Lua files, such as a game's levels, have readers of their own. */
static bool claims(const bundle *files)
{
    return files->files->len == 1 && bundle_find_ending(files, ".lua");
}

static source *open_generator(bundle *files, GError **error)
{
    if (!claims(files))
        return fail_null(error, ERROR_INPUT, "A generator in Lua is one file, whose name ends in .lua.");
    lua_generator *generator = g_new0(lua_generator, 1);
    source_init(&generator->source, &METHODS, "grid");
    glyphs_begin_legend(&generator->source.legend);
    if (!script_open(&generator->script, &generator->source, bundle_file_at(files, 0), error))
        return NULL;
    if (!push_generate(&generator->script))
        return fail_null(error, ERROR_INPUT,
                         "%s has no global function generate(). A file of only metrics is added to a source with the "
                         "option \"with\".",
                         generator->script.name);
    learn_content(generator);
    return &generator->source;
}

const source_kind LUA_GENERATOR_KIND = {"lua", claims, open_generator};
