/* A generator written in C as a source. The daemon has compiled it already. */
#include "base/error.h"
#include "content/record.h"
#include "model/settings.h"
#include "sources/c/seeding.h"
#include "sources/c/state.h"
#include "sources/c/statics.h"
#include "sources/source.h"
#include "toolkit/picture.h"

typedef struct c_generator {
    source source;
    c_library library;
    GBytes *compiled;
    GArray *statics; /* of c_static */
    c_state state;
    settings settings; /* as the variables hold them */
    bool has_settings;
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
        if (!generator->has_settings || generator->settings.values[i] != settings[i])
            c_state_keep(&generator->state, variable->address, SIZES[variable->type]);
        generator->settings.values[i] = settings[i];
    }
    generator->has_settings = true;
}

static content make(source *source, rf_sample *sample, const double *settings)
{
    c_generator *generator = (c_generator *)source;
    const c_library *library = &generator->library;
    c_heap_enter(&generator->state.heap);
    apply_settings(generator, settings);
    c_seeding_begin(sample, library->uses_rand);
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
    return c_statics_find(&generator->library, generator->compiled, generator->statics, error);
}

static void assign(source *source, size_t variable, double value)
{
    c_generator *generator = (c_generator *)source;
    const c_static *place = &g_array_index(generator->statics, c_static, variable);
    c_static_set(place, value);
    c_state_keep(&generator->state, place->address, (size_t)place->size);
}

static double peek(source *source, size_t variable)
{
    return c_static_get(&g_array_index(((c_generator *)source)->statics, c_static, variable));
}

static bool restore(source *source, json_t *names)
{
    return c_state_restore(&((c_generator *)source)->state, names);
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

static source *open_generator(bundle *files, GError **error)
{
    if (!claims(files))
        return fail_null(error, ERROR_INPUT, "A generator in C needs a file whose name ends in .c.");
    c_generator *generator = g_new0(c_generator, 1);
    const c_library *library = &generator->library;
    generator->compiled = bundle_find_ending(files, COMPILED_LIBRARY_NAME)->bytes;
    c_heap_enter(&generator->state.heap);
    if (!c_library_load(&generator->library, generator->compiled, error))
        return NULL;
    c_state_capture(&generator->state, library, generator->compiled);
    source *source = &generator->source;
    source_init(source, &METHODS, library->content);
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
    return source;
}

const source_kind C_GENERATOR_KIND = {"c", claims, open_generator};
