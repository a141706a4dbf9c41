/* A generator that runs elsewhere, as a source. The program has described itself in the bundle's options, and has made
 * each row before the worker sees it; the worker only adds the stock metrics. docs/programs.md has the protocol. */
#include "base/error.h"
#include "grid/glyphs.h"
#include "sources/source.h"

#include <stdio.h>

static content make(source *source, rf_sample *sample, const double *settings)
{
    const json_t *given = sample->given;
    if (!given)
        rf_fail(sample, "this does not work on a generator that runs elsewhere");
    (void)fputs(json_get_text(given, "output", ""), stdout);
    if (json_object_get(given, "error"))
        rf_fail(sample, "%s", json_get_text(given, "error", "failed"));
    const content_kind *kind = source->content_kind;
    return kind->read ? (content){kind, kind->read(sample, given)} : (content){&OTHER_CONTENT};
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    return json_get_number(json_object_get(sample->given, "metrics"), source->about->metrics[metric].name, NAN);
}

static json_t *draw(source *source, rf_sample *sample, content content)
{
    if (json_object_get(sample->given, "picture_error"))
        rf_fail(sample, "%s", json_get_text(sample->given, "picture_error", "failed"));
    json_t *picture = json_object_get(sample->given, "picture");
    if (json_object_get(picture, "rows"))
        return GRID_CONTENT.draw(GRID_CONTENT.read(sample, picture));
    return json_is_object(picture) ? json_copy(picture) : NULL;
}

/* The program sets them itself, as each row tells it to. */
static json_t *variables(source *source, GError **error)
{
    json_t *listed = json_object_get(source->description, "variables");
    return json_is_array(listed)
               ? json_incref(listed)
               : fail_null(error, ERROR_INPUT, "This program's client lists no variables. Those for Python and C# do.");
}

static const source_methods METHODS = {make, measure, draw, .variables = variables};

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

static void adopt_example(source *source, const json_t *row)
{
    static rf_sample sample;
    sample_begin(&sample, 0);
    sample.legend = &source->legend;
    if (!setjmp(sample.escape))
        source->solidity_unknown = !glyphs_adopt(&source->legend, GRID_CONTENT.read(&sample, row), source->description);
}

static source *open_program(bundle *files, GError **error)
{
    json_t *described = json_object_get(files->options, "description");
    source *opened = g_new(source, 1);
    source_init(opened, &METHODS, json_get_text(described, "content", "other"));
    glyphs_begin_legend(&opened->legend);
    json_copy_member(opened->description, described, "stages");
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
        description_add_parameter(opened->description, &own);
    }
    for (size_t i = 0; i < about->metric_count; i++) {
        metric own = about->metrics[i];
        own.is_default = true;
        description_add_metric(opened->description, &own);
    }
    if (json_get_flag(described, "numbered") && json_array_size(json_object_get(described, "tiles")) == 0)
        description_add_note(opened->description, "The grid is of numbers, so 1 was taken for a wall (#) and 0 for "
                                                  "floor (.) (the option \"solid\" changes this).");
    json_auto_t *example = json_pack("{s:O*}", "rows", json_object_get(described, "example"));
    adopt_example(opened, example);
    return opened;
}

const source_kind PROGRAM_KIND = {"program", NULL, open_program};
