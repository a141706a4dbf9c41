/* A generator that runs elsewhere, as a source. The program has described itself in the bundle's options, and has made
 * each row before the worker sees it; the worker only adds the stock metrics. docs/programs.md has the protocol. */
#include "base/error.h"
#include "content/values.h"
#include "grid/glyphs.h"
#include "model/vector.h"
#include "sources/command_output.h"
#include "sources/first_samples.h"

#include <stdio.h>

typedef struct program_source {
    source source;
    const json_t *options;
} program_source;

static bool is_of_command(const json_t *row)
{
    return json_object_get(row, "printed") || json_object_get(row, "files");
}

/* NULL for a row that has no content, or a level file. */
static const json_t *value_of(rf_sample *sample, const json_t *row)
{
    return is_of_command(row) ? command_output_value(sample, row) : json_object_get(row, "rows") ?: json_object_get(row, "content");
}

static content make(source *source, rf_sample *sample, const double *settings)
{
    const json_t *given = sample->given;
    if (!given)
        rf_fail(sample, "this does not work on a generator that runs elsewhere");
    (void)fputs(json_get_text(given, "output", ""), stdout);
    if (json_object_get(given, "error"))
        rf_fail(sample, "%s", json_get_text(given, "error", "failed"));
    const content_kind *kind = source->content_kind;
    const json_t *value = value_of(sample, given);
    if (kind->has_tiles && is_of_command(given) && (!value || json_is_object(value)))
        return (content){kind, command_output_grid(sample, given, ((program_source *)source)->options, NULL)};
    return kind->read ? (content){kind, kind->read(sample, value)} : (content){&OTHER_CONTENT, value};
}

static json_t *measure_fields(source *source, rf_sample *sample, content content, size_t metric)
{
    const char *name = json_get_text(json_array_get(source->metric_functions, metric), "name", "");
    return json_object_get(json_object_get(sample->given, "metrics"), name);
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    const json_t *result = measure_fields(source, sample, content, metric);
    if (json_is_string(result) || json_is_object(result) || json_is_array(result))
        rf_fail(sample, "the metric %s gave %s, where a number was expected",
                json_get_text(json_array_get(source->metric_functions, metric), "name", ""), value_describe(result));
    return json_is_number(result) ? json_number_value(result) : json_is_boolean(result) ? json_is_true(result) : NAN;
}

static json_t *draw(source *source, rf_sample *sample, content content)
{
    if (json_object_get(sample->given, "picture_error"))
        rf_fail(sample, "%s", json_get_text(sample->given, "picture_error", "failed"));
    json_t *picture = json_object_get(sample->given, "picture");
    if (json_object_get(picture, "rows"))
        return GRID_CONTENT.draw(sample, GRID_CONTENT.read(sample, json_object_get(picture, "rows")));
    if (!picture && content.kind == &OTHER_CONTENT && content.data) {
        g_autofree char *text = json_to_text(content.data);
        return json_pack("{s:s, s:o}", "kind", "text", "text", json_text(text));
    }
    return json_is_object(picture) ? json_copy(picture) : NULL;
}

/* The program sets them itself, as each row tells it to. */
static json_t *variables(source *source, GError **error)
{
    json_t *listed = json_object_get(source->description, "variables");
    return json_is_array(listed)
               ? json_incref(listed)
               : fail_null(error, ERROR_INPUT,
                           "This program lists no variables. A command has none, beyond its placeholders.");
}

static const source_methods METHODS = {make, measure, draw, .variables = variables, .measure_fields = measure_fields};

static bool declare_tiles(source *source, const json_t *tiles, GError **error)
{
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        const json_t *tile = json_array_get(tiles, i);
        const char *colour = json_get_text(tile, "colour", "");
        uint32_t value = *colour == '#' ? (uint32_t)g_ascii_strtoull(colour + 1, NULL, 16) : TILE_NO_COLOUR;
        if (glyphs_declare(&source->legend, json_get_text(tile, "glyph", ""), json_get_text(tile, "name", ""),
                           json_get_flag(tile, "solid"), value, error) < 0)
            return false;
    }
    return true;
}

static void add_example(program_source *program, const json_t *row, json_t *values)
{
    static rf_sample sample;
    sample_begin(&sample, &(typed_seed){0});
    sample.legend = &program->source.legend;
    sample.roles = program->source.roles;
    if (setjmp(sample.escape))
        return;
    const json_t *value = value_of(&sample, row);
    bool is_told_grid = g_str_equal(json_get_text(program->options, "read_as", ""), GRID_CONTENT.name);
    if (is_of_command(row) && (!value || (json_is_object(value) && is_told_grid)))
        command_output_grid(&sample, row, program->options, &program->source);
    else
        json_array_append(values, (json_t *)value);
}

static void learn_from_examples(program_source *program, const bundle *files, const json_t *described)
{
    const json_t *examples = json_object_get(described, "examples");
    json_auto_t *values = json_array();
    json_array_append(values, json_object_get(described, "example"));
    program->source.first_results = json_array();
    for (size_t i = 0; i < MIN(json_array_size(examples), MOST_FIRST_SAMPLES); i++) {
        add_example(program, json_array_get(examples, i), values);
        json_array_append(program->source.first_results, json_object_get(json_array_get(examples, i), "metrics"));
    }
    const char *declared = json_get_text(described, "content", examples ? NULL : OTHER_CONTENT.name);
    first_samples_learn(&program->source, files, values, declared);
    program->source.content_found = json_get_text(described, "content_found", program->source.content_found);
}

static source *open_program(bundle *files, GError **error)
{
    json_t *described = json_object_get(files->options, "description");
    program_source *program = g_new(program_source, 1);
    source *opened = &program->source;
    program->options = files->options;
    source_init(opened, &METHODS, OTHER_CONTENT.name);
    source_read_roles(opened, files);
    glyphs_begin_legend(&opened->legend);
    json_copy_member(opened->description, described, "stages");
    size_t index;
    json_t *requirement;
    json_array_foreach(json_object_get(described, "requirements"), index, requirement)
        description_add_requirement(opened->description, json_string_value(requirement) ?: "");
    json_copy_member(opened->description, described, "variables");
    json_copy_member(opened->description, described, "written");
    json_copy_member(opened->description, described, "in_editor");
    json_copy_member(opened->description, files->options, "program");
    json_auto_t *declared = json_pack("{s:O?, s:O?}", "parameters", json_object_get(described, "parameters"), "metrics",
                                      json_object_get(described, "metrics"));
    description_rename_parameters(declared);
    g_autoptr(description) about = description_parse(declared, error);
    if (!about || !declare_tiles(opened, json_object_get(described, "tiles"), error))
        return NULL;
    for (size_t i = 0; i < about->parameter_count; i++) {
        parameter own = about->parameters[i];
        own.name = own.declared;
        if (!own.vector)
            description_add_parameter(opened->description, &own);
        else if (own.index == 0)
            json_array_append_new(json_object_get(opened->description, "parameters"),
                                  vector_describe(&about->parameters[i]));
    }
    for (size_t i = 0; i < about->metric_count; i++) {
        metric own = about->metrics[i];
        own.is_default = true;
        description_add_metric(opened->description, &own);
        json_copy_member(json_array_get(json_object_get(opened->description, "metrics"), i),
                         json_array_get(json_object_get(described, "metrics"), i), "fields");
    }
    if (json_get_flag(described, "numbered") && json_array_size(json_object_get(described, "tiles")) == 0)
        first_samples_note_numbers(opened);
    json_array_extend(json_object_get(opened->description, "notes"), json_object_get(described, "notes"));
    learn_from_examples(program, files, described);
    return opened;
}

const source_kind PROGRAM_KIND = {"program", NULL, open_program};
