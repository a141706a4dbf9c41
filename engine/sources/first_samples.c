#include "sources/first_samples.h"

#include "content/fields.h"
#include "content/graph.h"
#include "content/printed_rows.h"
#include "content/values.h"
#include "grid/glyphs.h"
#include "grid/roles.h"

/* NULL if it cannot be read as that kind. The result lasts until the next call. */
static const void *try_reading(source *source, const content_kind *kind, const json_t *value)
{
    static rf_sample sample;
    sample_begin(&sample, &(typed_seed){0});
    sample.legend = &source->legend;
    sample.roles = source->roles;
    return setjmp(sample.escape) ? NULL : kind->read(&sample, value);
}

static void learn_tiles(source *source, const json_t *value)
{
    const rf_grid *grid = try_reading(source, &GRID_CONTENT, value);
    if (!grid)
        return;
    json_auto_t *rows = json_is_string(value) ? printed_rows(json_string_value(value)) : json_incref((json_t *)value);
    bool has_own_tiles = false;
    for (int tile = LEGEND_FIRST_OWN_TILE; tile < LEGEND_TILES; tile++)
        has_own_tiles |= *source->legend.tiles[tile].name != '\0';
    source->solidity_unknown = !glyphs_adopt(&source->legend, grid, source->description);
    if (json_is_number(json_array_get(json_array_get(rows, 0), 0)) && !has_own_tiles)
        first_samples_note_numbers(source);
}

void first_samples_note_numbers(source *source)
{
    description_add_note(source->description, "The grid is of numbers, so 1 was taken for a wall (#) and 0 for "
                                              "floor (.) (the option \"solid\" changes this).");
}

static void learn_fields(source *source, const json_t *values)
{
    source->fields = json_object();
    for (size_t i = 0; i < json_array_size(values); i++) {
        json_auto_t *flat = json_object();
        fields_flatten(flat, json_array_get(values, i));
        fields_learn(source->fields, flat);
    }
}

static void learn_roles(source *source, const json_t *values)
{
    for (size_t i = 0; i < json_array_size(values) && !source->has_roles; i++) {
        const graph *read = try_reading(source, &GRAPH_CONTENT, json_array_get(values, i));
        source->has_roles = read && graph_has_role(read, START_ROLE) && graph_has_role(read, EXIT_ROLE);
    }
}

void first_samples_learn(source *source, const bundle *files, const json_t *values, const char *declared)
{
    const json_t *first = json_array_get(values, 0);
    bool has_metrics = json_array_size(json_object_get(source->description, "metrics")) > 0;
    const content_kind *told = content_kind_named(json_get_text(files->options, "read_as", ""));
    const content_kind *kind = told->read ? told
                               : declared ? content_kind_named(declared)
                               : first    ? values_kind(values)
                                          : &GRID_CONTENT;
    /* A list of lists of different lengths may be just that, and not a broken grid. */
    if (!told->read && !declared && first && has_metrics && kind->read && kind != &GRAPH_CONTENT &&
        !try_reading(source, kind, first))
        kind = &OTHER_CONTENT;
    source_set_content(source, kind->name);
    if (kind == &GRID_CONTENT && first)
        learn_tiles(source, first);
    else if (kind == &RECORD_CONTENT)
        learn_fields(source, values);
    else if (kind == &GRAPH_CONTENT)
        learn_roles(source, values);
    source->content_found = first ? value_describe(first) : NULL;
}
