#include "content/values.h"

#include "content/printed_rows.h"
#include "grid/grid.h"

/* No legend could hold many more. */
enum { MOST_TILE_NUMBERS = 150 };

/* Words have many different letters, where a map has few, and those few again and again. */
static bool is_prose(const json_t *lines, bool is_printed)
{
    enum { FEWEST_LETTERS = 8 };
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    size_t letters = 0;
    size_t others = 0;
    bool is_rectangle = json_array_size(lines) > 1 || !is_printed;
    for (size_t y = 0; y < json_array_size(lines); y++) {
        const char *line = json_string_value(json_array_get(lines, y)) ?: "";
        is_rectangle &= g_utf8_strlen(line, -1) == g_utf8_strlen(json_string_value(json_array_get(lines, 0)), -1);
        for (const char *at = line; *at; at = g_utf8_next_char(at)) {
            gunichar character = g_utf8_get_char(at);
            letters += g_unichar_isalpha(character);
            others += !g_unichar_isalnum(character) && !g_unichar_isspace(character);
            if (g_unichar_isalpha(character))
                g_hash_table_add(seen, GUINT_TO_POINTER(character));
        }
    }
    return !is_rectangle && letters > 2 * others && g_hash_table_size(seen) >= MIN(FEWEST_LETTERS, letters / 2);
}

static const content_kind *kind_of_cells(const json_t *rows)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (size_t y = 0; y < json_array_size(rows); y++)
        for (size_t x = 0; x < json_array_size(json_array_get(rows, y)); x++) {
            const json_t *cell = json_array_get(json_array_get(rows, y), x);
            double number = json_number_value(cell);
            if (json_is_array(cell) || json_is_object(cell))
                return &OTHER_CONTENT;
            if (number != floor(number) || fabs(number) > G_MAXINT || g_hash_table_size(numbers) > MOST_TILE_NUMBERS)
                return &HEIGHTS_CONTENT;
            g_hash_table_add(numbers, GINT_TO_POINTER((int)number));
        }
    return &GRID_CONTENT;
}

static const content_kind *kind_of(const json_t *value)
{
    if (json_is_object(value)) {
        bool has_edges = json_is_array(json_object_get(value, "edges") ?: json_object_get(value, "links"));
        return has_edges && json_is_array(json_object_get(value, "nodes")) ? &GRAPH_CONTENT : &RECORD_CONTENT;
    }
    json_auto_t *printed = json_is_string(value) ? printed_rows(json_string_value(value)) : NULL;
    const json_t *rows = printed ?: value;
    if (json_is_array(json_array_get(rows, 0)))
        return printed && json_array_size(rows) == 1 ? &TEXT_CONTENT : kind_of_cells(rows);
    if (json_is_string(json_array_get(rows, 0)))
        return is_prose(rows, printed != NULL) ? &TEXT_CONTENT : &GRID_CONTENT;
    return printed ? &TEXT_CONTENT : &OTHER_CONTENT;
}

/* Heights may happen to be whole, and lines of words to be equally long. */
const content_kind *values_kind(const json_t *values)
{
    const content_kind *first = kind_of(json_array_get(values, 0));
    for (size_t i = 1; first == &GRID_CONTENT && i < json_array_size(values); i++) {
        const content_kind *later = kind_of(json_array_get(values, i));
        if (later == &HEIGHTS_CONTENT || later == &TEXT_CONTENT)
            return later;
    }
    return first;
}

const char *value_describe(const json_t *value)
{
    const json_t *item = json_array_get(value, 0);
    const json_t *inner = json_array_get(item, 0);
    if (json_is_array(inner))
        return "an array of three or more dimensions";
    if (json_is_array(item))
        return json_is_object(inner) ? "rows of objects" : "rows of cells";
    if (json_is_array(value))
        return !item                  ? "an empty list"
               : json_is_string(item) ? "a list of texts"
               : json_is_object(item) ? "a list of objects"
                                      : "a list of numbers";
    if (json_is_object(value))
        return "an object";
    return json_is_string(value)    ? "text"
           : json_is_number(value)  ? "a number"
           : json_is_boolean(value) ? "a boolean"
                                    : "nothing";
}

void value_refuse(rf_sample *sample, const json_t *value, const char *wanted)
{
    rf_fail(sample, "the generator made %s at first, and this sample is %s", wanted, value_describe(value));
}

const json_t *value_rows(rf_sample *sample, const json_t *value, const char *wanted)
{
    const json_t *rows = json_is_string(value) ? sample_keep(sample, printed_rows(json_string_value(value))) : value;
    if (!json_is_array(json_array_get(rows, 0)) && !json_is_string(json_array_get(rows, 0)))
        value_refuse(sample, value, wanted);
    return rows;
}

size_t value_width(rf_sample *sample, const json_t *rows)
{
    size_t width = json_array_size(json_array_get(rows, 0));
    for (size_t y = 1; y < json_array_size(rows); y++)
        if (json_array_size(json_array_get(rows, y)) != width)
            rf_fail(sample, "row %zu has %zu cells but row 1 has %zu, and the rows must make a rectangle", y + 1,
                    json_array_size(json_array_get(rows, y)), width);
    if (!grid_size_is_allowed((gint64)width, (gint64)json_array_size(rows)))
        rf_fail(sample, "the cells cannot be %zu by %zu: a side is 1 to %d cells", width, json_array_size(rows),
                GRID_MAX_SIDE);
    return width;
}
