#include "cli/design_file.h"

#include "base/error.h"
#include "base/text.h"
#include "model/seed_table.h"

static void add_cell(json_t *row, const char *column, const char *cell)
{
    double number;
    bool is_number = g_ascii_strcasecmp(column, "seed") != 0 && text_to_number(cell, &number);
    if (*cell && *column)
        json_object_set_new(row, column, is_number ? json_measure(number) : json_string(cell));
}

bool design_file_expand(json_t *given, GError **error)
{
    const char *path = json_get_text(given, "design", NULL);
    char *contents;
    gsize size;
    if (!path)
        return true;
    if (!g_file_get_contents(path, &contents, &size, error))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    json_auto_t *table = seed_table_read(bytes, error);
    if (!table) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    const json_t *columns = json_object_get(table, "columns");
    if (!columns)
        return fail(error, ERROR_INPUT, "%s needs a header, with \"seed\" and any of the parameters.", path);
    json_t *design = json_array();
    size_t index;
    json_t *cells;
    json_array_foreach(json_object_get(table, "rows"), index, cells) {
        json_t *row = json_object();
        for (size_t i = 0; i < json_array_size(cells); i++)
            add_cell(row, json_string_value(json_array_get(columns, i)), json_string_value(json_array_get(cells, i)));
        json_array_append_new(design, row);
    }
    return json_object_set_new(given, "design", design) == 0;
}
