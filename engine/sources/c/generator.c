/* A generator written in C or C++ as a source. The daemon has compiled it already. */
#include "base/error.h"
#include "content/record.h"
#include "grid/glyphs.h"
#include "model/settings.h"
#include "sources/c/files.h"
#include "sources/c/lines.h"
#include "sources/c/process.h"
#include "sources/c/seeding.h"
#include "sources/c/state.h"
#include "sources/c/statics.h"
#include "sources/printed_content.h"
#include "toolkit/picture.h"

#include <dlfcn.h>

typedef struct c_generator {
    source source;
    c_library library;
    const bundle *files;
    const json_t *build; /* what the daemon says of it: {entry, has_cpp, is_program, has_void_main, constants} */
    const char *entry;
    GBytes *compiled;
    GArray *statics; /* of c_static */
    c_state state;
    settings settings; /* as the variables hold them */
    bool has_settings;
    c_program program;  /* its `main` is NULL unless that is the generator */
    bool needs_restart; /* for a state that restarts */
} c_generator;

static const void *generate_up_to_stage(const c_library *library, rf_sample *sample)
{
    if (setjmp(sample->stage_exit))
        return sample->staged;
    library->generate(sample);
    rf_fail(sample, "%s ended without reaching the stage \"%s\"", library->generator_name, sample->wanted_stage);
}

static void apply_settings(c_generator *generator, const double *settings)
{
    static const size_t SIZES[] = {
        [RF_INT] = sizeof(int), [RF_BOOL] = sizeof(bool), [RF_FLOAT] = sizeof(float), [RF_DOUBLE] = sizeof(double)};
    const GArray *variables = generator->library.variables;
    for (guint i = 0; i < variables->len; i++) {
        const rf_parameter_annotation *variable = &g_array_index(variables, c_variable, i).annotation;
        c_variable_set(variable, settings[i]);
        if (!generator->has_settings || generator->settings.values[i] != settings[i]) {
            c_state_keep(&generator->state, variable->address, SIZES[variable->type]);
            generator->needs_restart = true;
        }
        generator->settings.values[i] = settings[i];
    }
    generator->has_settings = true;
}

/* Values are given before the constructors, so that what they derive follows, and after, as they may cover them. */
static void restart(void *context)
{
    c_generator *generator = context;
    c_state_reset(&generator->state);
    c_files_close_all(generator->files);
    c_library_construct(&generator->library);
    for (guint i = 0; generator->has_settings && i < generator->library.variables->len; i++)
        c_variable_set(&g_array_index(generator->library.variables, c_variable, i).annotation,
                       generator->settings.values[i]);
    for (guint i = 0; generator->statics && i < generator->statics->len; i++) {
        const c_static *place = &g_array_index(generator->statics, c_static, i);
        if (place->is_assigned)
            c_static_set(place, place->assigned);
    }
    if (!generator->program.main)
        c_state_note_constructed(&generator->state);
    generator->needs_restart = false;
}

static void enter(c_generator *generator, rf_sample *sample)
{
    c_heap_enter(&generator->state.heap);
    c_files_enter(generator->files, generator->entry);
    c_seeding_begin(sample, generator->library.uses_rand);
}

static void run_main(source *source, rf_sample *sample)
{
    enter((c_generator *)source, sample);
    c_process_run(&((c_generator *)source)->program, sample);
}

static content make(source *source, rf_sample *sample, const double *settings)
{
    c_generator *generator = (c_generator *)source;
    const c_library *library = &generator->library;
    apply_settings(generator, settings);
    if (generator->program.main) {
        run_main(source, sample);
        return printed_content(source, sample, generator->files->options);
    }
    enter(generator, sample);
    if (generator->state.restarts) {
        c_process_begin(sample);
        if (c_process_has_aborted() || generator->needs_restart)
            restart(generator);
    }
    const void *made = sample->wanted_stage ? generate_up_to_stage(library, sample) : library->generate(sample);
    if (!made)
        rf_fail(sample, "%s returned NULL", library->generator_name);
    return (content){source->content_kind, made};
}

/* The compiler only warns of a metric that writes to its grid, which would change what the next one sees. */
static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    return g_array_index(((c_generator *)source)->library.metrics, c_metric, metric).function(content_copy(content));
}

static json_t *measure_fields(source *source, rf_sample *sample, content content, size_t metric)
{
    rf_record *values = rf_record_new(sample);
    g_array_index(((c_generator *)source)->library.metrics, c_metric, metric)
        .fields_function(content_copy(content), values);
    return values->value;
}

static json_t *draw(source *source, rf_sample *sample, content content)
{
    rf_visualiser_function *visualise = ((c_generator *)source)->library.visualise;
    const rf_picture *picture = visualise ? visualise(sample, content_copy(content)) : NULL;
    return picture ? json_incref(picture->json) : NULL;
}

static json_t *variables(source *source, GError **error)
{
    c_generator *generator = (c_generator *)source;
    generator->statics = g_array_new(false, false, sizeof(c_static));
    /* A program has been run, to see what it prints. */
    if (generator->program.main) {
        c_heap_enter(&generator->state.heap);
        c_process_begin(NULL);
        restart(generator);
    }
    return c_statics_find(&generator->library, generator->compiled, json_object_get(generator->build, "constants"),
                          generator->statics, error);
}

static void assign(source *source, size_t variable, double value)
{
    c_generator *generator = (c_generator *)source;
    c_static *place = &g_array_index(generator->statics, c_static, variable);
    if (!place->address)
        return;
    generator->needs_restart |= !place->is_assigned || place->assigned != value;
    place->is_assigned = true;
    place->assigned = value;
    c_static_set(place, value);
    c_state_keep(&generator->state, place->address, (size_t)place->size);
}

static double peek(source *source, size_t variable)
{
    const c_static *place = &g_array_index(((c_generator *)source)->statics, c_static, variable);
    return place->address ? c_static_get(place) : 0;
}

static bool restore(source *source, json_t *names)
{
    c_generator *generator = (c_generator *)source;
    if (generator->program.main)
        return false;
    if (generator->state.restarts && names)
        c_state_name_changes(&generator->state, names);
    /* What is on the heap cannot be compared, and starting again is work in any case. */
    if (generator->state.restarts)
        return generator->needs_restart = true;
    if (generator->state.initial)
        c_files_close_all(generator->files);
    return c_state_restore(&generator->state, names);
}

static const source_methods METHODS = {make,
                                       measure,
                                       draw,
                                       .restore = restore,
                                       .variables = variables,
                                       .assign = assign,
                                       .peek = peek,
                                       .measure_fields = measure_fields};

static double as_written(const rf_parameter_annotation *variable, double value)
{
    return variable->type == RF_FLOAT ? c_float_as_written(value) : value;
}

static void describe_variable(json_t *description, const c_variable *variable)
{
    static const parameter_type TYPES[] = {[RF_INT] = PARAMETER_INT,
                                           [RF_BOOL] = PARAMETER_BOOL,
                                           [RF_FLOAT] = PARAMETER_REAL,
                                           [RF_DOUBLE] = PARAMETER_REAL};
    const rf_parameter_annotation *declared = &variable->annotation;
    parameter described = {
        .name = declared->name,
        .type = variable->choices ? PARAMETER_CHOICE : TYPES[declared->type],
        .min = as_written(declared, declared->min),
        .max = variable->choices ? (double)json_array_size(variable->choices) - 1 : as_written(declared, declared->max),
        .initial = as_written(declared, c_variable_get(declared)),
        .held = declared->held,
        .choices = variable->choices,
    };
    description_add_parameter(description, &described);
}

static bool claims(const bundle *files)
{
    return bundle_find_ending(files, COMPILED_LIBRARY_NAME) != NULL;
}

static bool load(c_generator *generator, GError **error)
{
    c_library *library = &generator->library;
    c_state *state = &generator->state;
    bool is_program = json_get_flag(generator->build, "is_program");
    state->restarts = is_program || json_get_flag(generator->build, "has_cpp");
    c_heap_enter(&state->heap);
    c_files_enter(generator->files, generator->entry);
    if (!c_library_load(library, generator->compiled, error))
        return false;
    c_lines_read(library, generator->compiled);
    if (state->restarts) {
        c_state_capture(state, library, generator->compiled);
        c_process_begin(NULL);
    }
    if (!c_library_declare(library, error))
        return false;
    if (state->restarts)
        c_state_note_constructed(state);
    else
        c_state_capture(state, library, generator->compiled);
    generator->needs_restart = true;
    if (is_program && !library->generate)
        generator->program = (c_program){restart, generator, (c_main_function *)dlsym(library->handle, "main"),
                                         !json_get_flag(generator->build, "has_void_main")};
    return library->generate || generator->program.main ||
           fail(error, ERROR_INPUT,
                "No function is marked as the generator. Write RF_GENERATOR(its_name); after it, or give the code a "
                "main() that prints a sample.");
}

/* Printed tiles are known by their characters, and not by the numbers that RF_TILE gave them. */
static void learn_what_it_prints(c_generator *generator)
{
    glyphs_begin_legend(&generator->source.legend);
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < LEGEND_TILES; tile++) {
        const tile_kind *declared = &generator->library.legend.tiles[tile];
        char glyph[8] = "";
        g_unichar_to_utf8(declared->glyph, glyph);
        if (*declared->name)
            glyphs_declare(&generator->source.legend, glyph, declared->name, declared->solid, declared->colour, NULL);
    }
    generator->program.survives_crashes = true;
    printed_learn(&generator->source, generator->files, run_main, NULL);
    generator->program.survives_crashes = false;
}

static source *open_generator(bundle *files, GError **error)
{
    if (!claims(files))
        return fail_null(error, ERROR_INPUT, "A generator in C or C++ needs a file whose name ends in .c or .cpp.");
    c_generator *generator = g_new0(c_generator, 1);
    const c_library *library = &generator->library;
    generator->files = files;
    generator->build = json_object_get(files->options, "compiled");
    generator->entry = json_get_text(generator->build, "entry", "");
    generator->compiled = bundle_find_ending(files, COMPILED_LIBRARY_NAME)->bytes;
    if (!load(generator, error))
        return NULL;
    source *source = &generator->source;
    source_init(source, &METHODS, library->content ?: GRID_CONTENT.name);
    source->legend = library->legend;
    for (guint i = 0; i < library->variables->len; i++)
        describe_variable(source->description, &g_array_index(library->variables, c_variable, i));
    for (guint i = 0; i < library->metrics->len; i++) {
        const c_metric *declared = &g_array_index(library->metrics, c_metric, i);
        description_add_metric(source->description, &declared->about);
        json_object_set(json_array_get(json_object_get(source->description, "metrics"), i), "fields", declared->fields);
    }
    source->fields = library->fields;
    json_object_set(source->description, "stages", library->stages);
    for (size_t i = 0; i < json_array_size(library->requirements); i++)
        description_add_requirement(source->description, json_string_value(json_array_get(library->requirements, i)));
    if (generator->program.main)
        learn_what_it_prints(generator);
    return source;
}

const source_kind C_GENERATOR_KIND = {"c", claims, open_generator};
