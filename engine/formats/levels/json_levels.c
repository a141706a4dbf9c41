/* Levels in JSON and JSON Lines: nested arrays or lists of rows, alone or as a member of an object. The numbers beside
 * a level in its object are kept with it. */
#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/levels/array.h"
#include "formats/levels/layers.h"
#include "formats/tables/cell.h"
#include "formats/tables/json_lines.h"
#include "formats/tables/json_table.h"

#include <math.h>
#include <string.h>

/* An array under some other name could be a path or a list of tags, unless it is this large each way. */
static const char *const LEVEL_KEYS[] = {"level", "levels", "map",   "maps", "grid", "grids",  "tiles",   "tilemap",
                                         "rows",  "cells",  "board", "maze", "data", "layout", "dungeon", NULL};
enum { SMALLEST_UNNAMED_SIDE = 4, LINES_SNIFFED = 20 };

typedef struct reading {
    level_set *set;
    array array;
    GArray *values; /* of double */
    const bundle *files;
} reading;

/* Text of several lines is a list of rows. */
static json_t *as_list(json_t *value)
{
    if (!json_is_string(value) || !strchr(json_string_value(value), '\n'))
        return json_is_array(value) ? json_incref(value) : NULL;
    json_t *rows = json_array();
    g_auto(GStrv) lines = g_strsplit_set(json_string_value(value), "\r\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            json_array_append_new(rows, json_string(*line));
    return rows;
}

/* The shape that its first items imply. A string of several characters is a row. */
static array shape_of(json_t *value)
{
    array found = {0};
    json_auto_t *list = as_list(value);
    while (list && found.dimensions + 1 < ARRAY_MAX_DIMENSIONS) {
        found.shape[found.dimensions++] = json_array_size(list);
        json_auto_t *outer = list;
        json_t *first = json_array_get(outer, 0);
        list = as_list(first);
        found.has_characters = json_is_string(first);
        if (!list && found.has_characters && g_utf8_strlen(json_string_value(first), -1) > 1)
            found.shape[found.dimensions++] = (size_t)g_utf8_strlen(json_string_value(first), -1);
        if (!list && !found.has_characters && !json_is_number(first) && !json_is_boolean(first))
            found.dimensions = 0;
    }
    return found;
}

static bool add_values(reading *reading, json_t *value, int depth)
{
    const array *shape = &reading->array;
    json_auto_t *list = as_list(value);
    if (list) {
        bool fits = depth < shape->dimensions && json_array_size(list) == shape->shape[depth];
        for (size_t i = 0; fits && i < json_array_size(list); i++)
            fits = add_values(reading, json_array_get(list, i), depth + 1);
        return fits;
    }
    guint before = reading->values->len;
    double number = json_is_true(value) ? 1 : json_number_value(value);
    if (!shape->has_characters && (json_is_number(value) || json_is_boolean(value)))
        g_array_append_val(reading->values, number);
    for (const char *at = json_string_value(value); shape->has_characters && at && *at; at = g_utf8_next_char(at))
        g_array_append_vals(reading->values, &(double){g_utf8_get_char(at)}, 1);
    size_t added = reading->values->len - before;
    return depth == shape->dimensions
               ? added == 1
               : json_is_string(value) && depth + 1 == shape->dimensions && added == shape->shape[depth];
}

static bool flatten(reading *reading, json_t *value)
{
    reading->array = shape_of(value);
    g_array_set_size(reading->values, 0);
    if (reading->array.dimensions < 2 || !add_values(reading, value, 0))
        return false;
    reading->array.items = reading->values->data;
    reading->array.item = array_double_at;
    array_lay_out(&reading->array, false);
    return true;
}

static bool looks_like_levels(json_t *value, size_t smallest_side)
{
    array found = shape_of(value);
    size_t long_sides = 0;
    for (int i = 0; i < found.dimensions; i++)
        long_sides += found.shape[i] >= smallest_side;
    return long_sides >= 2;
}

/* A whole rectangle of tiles, and so not coordinates, a message or a list of names. */
static bool is_surely_a_level(json_t *value)
{
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    reading reading = {.values = values};
    bool is_level = looks_like_levels(value, SMALLEST_UNNAMED_SIDE) && flatten(&reading, value);
    for (guint i = 0; is_level && i < values->len; i++)
        is_level = g_array_index(values, double, i) == rint(g_array_index(values, double, i));
    return is_level;
}

static bool is_level_key(const char *name)
{
    g_autofree char *last = g_ascii_strdown(strrchr(name, '.') ? strrchr(name, '.') + 1 : name, -1);
    return g_strv_contains(LEVEL_KEYS, last);
}

static bool is_list_of_objects(const json_t *value)
{
    return json_is_object(json_array_get(value, 0));
}

/* The member of a flattened object that holds its level, or levels. */
static json_t *find_member(json_t *members)
{
    const char *name;
    json_t *value;
    json_object_foreach(members, name, value)
        if (is_level_key(name) && looks_like_levels(value, 2))
            return value;
    json_object_foreach(members, name, value)
        if (is_surely_a_level(value))
            return value;
    return NULL;
}

static bool is_entry(json_t *entry)
{
    json_auto_t *members = json_row_flatten(entry);
    return json_is_object(entry) ? find_member(members) != NULL : looks_like_levels(entry, 2);
}

static void keep_numbers(level *level, json_t *members, bool takes_name)
{
    level->numbers = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(members, name, value) {
        double number = json_is_true(value) ? 1 : json_number_value(value);
        if (json_is_number(value) || json_is_boolean(value) ||
            (json_is_string(value) && cell_to_number(json_string_value(value), '.', &number)))
            json_object_set_new(level->numbers, name, json_real(number));
        if (takes_name && json_string_length(value) > 0 && !strchr(json_string_value(value), '\n') &&
            cell_heads_names(name) && !json_object_get(level->numbers, name)) {
            g_free(level->name);
            level->name = g_strdup(json_string_value(value));
        }
    }
}

/* Levels of different sizes are no array, and are read one by one. */
static bool add_array(reading *reading, json_t *value, const char *name, GError **error)
{
    if (flatten(reading, value))
        return array_add_levels(reading->set, name, &reading->array, error);
    if (reading->array.dimensions < 3)
        return fail(error, ERROR_INPUT, "its rows are not all of one length, or not all tiles");
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_autofree char *numbered = g_strdup_printf("%s/%zu", name, i);
        if (!add_array(reading, json_array_get(value, i), numbered, error)) {
            g_prefix_error(error, "in its level %zu, ", i);
            return false;
        }
    }
    return true;
}

static bool add_with_numbers(reading *reading, json_t *value, json_t *members, const char *name, bool is_alone,
                             GError **error)
{
    GPtrArray *levels = reading->set->levels;
    guint before = levels->len;
    if (!add_array(reading, value, name, error))
        return false;
    if (levels->len == before + 1)
        keep_numbers(levels->pdata[before], members, is_alone);
    return true;
}

/* One part of a file that cannot be read is named, and the rest load. */
static void take_back(reading *reading, level_set_state before, const char *name, const GError *problem)
{
    level_set_restore(reading->set, before);
    level_set_note(reading->set, "%s was left out: %s.", name, problem->message);
}

/* Each member is a level, or an object with a level and its numbers. */
static bool add_each_member(reading *reading, json_t *entry, const GPtrArray *keys, json_t *members, const char *name)
{
    guint first = reading->set->levels->len;
    json_auto_t *shared = json_object();
    const char *number_name;
    json_t *number;
    json_object_foreach(entry, number_name, number)
        if (json_is_number(number))
            json_object_set(shared, number_name, number);
    for (guint i = 0; i < keys->len; i++) {
        const char *key = keys->pdata[i];
        g_autofree char *outer = g_strndup(key, strcspn(key, "."));
        json_t *owner = json_object_get(entry, key) ? NULL : json_object_get(entry, outer);
        bool is_owners = owner && is_level_key(key);
        json_auto_t *beside = is_owners ? json_row_flatten(owner) : json_incref(shared);
        g_autofree char *own_name = g_strconcat(name, "/", is_owners ? outer : key, NULL);
        level_set_state before = level_set_save(reading->set);
        g_autoptr(GError) problem = NULL;
        if (!add_with_numbers(reading, json_object_get(members, key), beside, own_name, is_owners, &problem))
            take_back(reading, before, own_name, problem);
    }
    return reading->set->levels->len > first;
}

/* Several rectangles in one object are so many levels, unless one is called the level, or they are its layers. */
static bool add_object(reading *reading, json_t *entry, const char *name, GError **error)
{
    json_auto_t *members = json_row_flatten(entry);
    json_t *chosen = find_member(members);
    if (!chosen)
        return fail(error, ERROR_INPUT, "it has no level");
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    bool is_named = false;
    bool has_walls = false;
    guint rivals = 0;
    const char *key;
    json_t *value;
    json_object_foreach(members, key, value) {
        if (!looks_like_levels(value, is_level_key(key) ? 2 : SMALLEST_UNNAMED_SIDE))
            continue;
        g_ptr_array_add(keys, (char *)key);
        is_named |= value == chosen && is_level_key(key) && !strchr(key, '.');
        rivals += value != chosen && (is_level_key(key) || is_surely_a_level(value) || shape_of(value).dimensions > 2);
    }
    for (guint i = 0; rivals > 0 && !has_walls && i < keys->len; i++)
        has_walls = name_suggests_solid(keys->pdata[i]);
    if (rivals > 0 && !is_named && !has_walls)
        return add_each_member(reading, entry, keys, members, name) || fail(error, ERROR_INPUT, "it has no level");
    if (has_walls && !is_named) {
        int layer = layers_choose(reading->set, reading->files, keys, 0, error);
        return layer >= 0 &&
               add_with_numbers(reading, json_object_get(members, keys->pdata[layer]), members, name, true, error);
    }
    for (guint i = 0; rivals > 0 && i < keys->len; i++)
        if (json_object_get(members, keys->pdata[i]) != chosen)
            level_set_note(reading->set, "The array \"%s\" beside a level was left out.", (char *)keys->pdata[i]);
    return add_with_numbers(reading, chosen, members, name, true, error);
}

static bool add_entry(reading *reading, json_t *entry, const char *name, GError **error)
{
    return (json_is_object(entry) ? add_object : add_array)(reading, entry, name, error);
}

static void add_or_note(reading *reading, json_t *entry, const char *name)
{
    level_set_state before = level_set_save(reading->set);
    g_autoptr(GError) problem = NULL;
    if (!add_entry(reading, entry, name, &problem))
        take_back(reading, before, name, problem);
}

/* The list of objects that a document is, or that it has as "levels". */
static json_t *entries_of(json_t *document)
{
    json_t *list = json_is_object(document) ? json_object_get(document, "levels") : document;
    return is_list_of_objects(list) ? list : NULL;
}

static json_t *parse_document(const bundle_file *file, GError **error)
{
    g_autofree char *text = text_decode(file->bytes, error);
    json_error_t problem;
    json_t *document = text ? json_line_parse(text, strlen(text), &problem) : NULL;
    return document || !text
               ? document
               : fail_null(error, ERROR_INPUT, "line %d is not valid JSON: %s", problem.line, problem.text);
}

/* Gives NULL at the end, and JSON's null for a line that is not JSON. */
static json_t *next_line(const char **text, guint *line)
{
    while (**text) {
        const char *start = *text;
        size_t length = strcspn(start, "\n");
        *text += length + (start[length] == '\n');
        ++*line;
        if (strspn(start, " \t") < length)
            return json_line_parse(start, length, &(json_error_t){0}) ?: json_null();
    }
    return NULL;
}

static bool claims_lines(const bundle_file *file)
{
    g_autofree char *text = text_decode(file->bytes, NULL);
    const char *rest = text ? text : "";
    for (guint line = 0; *rest && line < LINES_SNIFFED;) {
        json_auto_t *entry = next_line(&rest, &line);
        if (is_entry(entry))
            return true;
    }
    return false;
}

static bool claims(const bundle_file *file)
{
    if (json_lines_is_name(file->name))
        return claims_lines(file);
    if (!name_has_ending(file->name, ".json"))
        return false;
    /* Parsing a large file only to claim it would double the time. */
    const char *start = g_bytes_get_size(file->bytes) > 2 ? g_bytes_get_data(file->bytes, NULL) : "  ";
    if (start[0] == '[' && start[1] == '[')
        return true;
    json_auto_t *document = parse_document(file, NULL);
    /* One that is spoiled is claimed, to be told where. */
    if (!document)
        return file_contains(file, "[[");
    /* A VGLC legend lists words for each tile, and a table's "data" is its rows. */
    if (json_is_object(json_object_get(document, "tiles")) || json_table_is_split(document))
        return false;
    return is_entry(entries_of(document) ? json_array_get(entries_of(document), 0) : document);
}

static bool read_lines(reading *reading, const bundle_file *file, GError **error)
{
    g_autofree char *text = text_decode(file->bytes, error);
    guint line = 0;
    for (const char *rest = text; rest && *rest;) {
        json_auto_t *entry = next_line(&rest, &line);
        g_autofree char *name = g_strdup_printf("%s:%u", file->name, line);
        if (json_is_null(entry))
            level_set_note(reading->set, "%s was left out: it is not valid JSON.", name);
        else if (entry)
            add_or_note(reading, entry, name);
    }
    return text != NULL;
}

static bool read_document(reading *reading, const bundle_file *file, GError **error)
{
    json_auto_t *document = parse_document(file, error);
    json_auto_t *table = json_table_from_columns(document);
    json_t *entries = table && is_entry(json_array_get(table, 0)) ? table : entries_of(document);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        g_autofree char *name = g_strdup_printf("%s/%zu", file->name, i);
        add_or_note(reading, json_array_get(entries, i), name);
    }
    return document && (entries || add_entry(reading, document, file->name, error));
}

static bool read_file(const bundle *files, const bundle_file *file, level_set *set, GError **error)
{
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    reading reading = {set, .values = values, .files = files};
    guint before = set->levels->len;
    return (json_lines_is_name(file->name) ? read_lines : read_document)(&reading, file, error) &&
           (set->levels->len > before || fail(error, ERROR_INPUT, "none of its levels is a rectangle of tiles"));
}

const level_format JSON_LEVEL_FORMAT = {claims, read_file, RANK_ARRAY};
