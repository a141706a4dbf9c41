#include "formats/tables/sheet.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/tables/json_lines.h"

#include <string.h>

enum { TEXT_BLOCK_BYTES = 1 << 16 };

sheet *sheet_new(void)
{
    sheet *created = g_new(sheet, 1);
    *created = (sheet){.names = g_ptr_array_new_with_free_func(g_free),
                       .columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                       .lines = g_array_new(false, false, sizeof(guint)),
                       .text = g_string_chunk_new(TEXT_BLOCK_BYTES),
                       .notes = g_ptr_array_new_with_free_func(g_free)};
    return created;
}

static bool check_size(size_t columns, size_t rows, GError **error)
{
    return (columns <= SHEET_MAX_COLUMNS && columns * rows <= SHEET_MAX_CELLS) ||
           fail(error, ERROR_TOO_LARGE, "a table may have at most %s columns and %s cells",
                count_text(SHEET_MAX_COLUMNS).text, count_text(SHEET_MAX_CELLS).text);
}

GPtrArray *sheet_add_column(sheet *sheet, const char *name, GError **error)
{
    if (!check_size(sheet->columns->len + 1, sheet->lines->len, error))
        return NULL;
    GPtrArray *column = g_ptr_array_new();
    g_ptr_array_set_size(column, (int)sheet->lines->len);
    g_ptr_array_add(sheet->columns, column);
    g_ptr_array_add(sheet->names, name && *name ? g_strdup(name) : g_strdup_printf("column_%u", sheet->columns->len));
    return column;
}

bool sheet_add_row(sheet *sheet, guint line, GError **error)
{
    g_array_append_val(sheet->lines, line);
    for (guint i = 0; i < sheet->columns->len; i++)
        g_ptr_array_add(sheet->columns->pdata[i], NULL);
    return check_size(sheet->columns->len, sheet->lines->len, error);
}

void sheet_note(sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(sheet->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void set_copy(sheet *sheet, GPtrArray *column, const char *text)
{
    sheet_set(column, text ? g_string_chunk_insert(sheet->text, text) : NULL);
}

/* A NUL would cut the text short, so it becomes a replacement character. */
static void set_text(sheet *sheet, GPtrArray *column, const json_t *text)
{
    g_autofree char *whole = g_utf8_make_valid(json_string_value(text), (gssize)json_string_length(text));
    set_copy(sheet, column, whole);
}

static bool set_member(sheet *sheet, GHashTable *columns, const char *name, const json_t *value, GError **error)
{
    GPtrArray *column = g_hash_table_lookup(columns, name);
    if (!column) {
        column = sheet_add_column(sheet, name, error);
        if (!column)
            return false;
        g_hash_table_insert(columns, g_strdup(name), column);
    }
    if (json_is_number(value))
        set_copy(sheet, column, number_text(json_number_value(value)).text);
    else if (json_is_boolean(value))
        set_copy(sheet, column, json_is_true(value) ? "1" : "0");
    else if (json_is_string(value))
        set_text(sheet, column, value);
    return true;
}

static bool add_object(sheet *sheet, GHashTable *columns, json_t *object, GError **error)
{
    json_auto_t *members = json_row_flatten(object);
    const char *name;
    json_t *value;
    json_object_foreach(members, name, value)
        if (!set_member(sheet, columns, name, value, error))
            return false;
    return true;
}

sheet *sheet_from_json_lines(const char *text, GError **error)
{
    g_autoptr(sheet) read = sheet_new();
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint line = 1; *text; line++) {
        size_t length = strcspn(text, "\n");
        if (strspn(text, " \t") < length) {
            json_error_t problem;
            json_auto_t *object = json_line_parse(text, length, &problem);
            if (!json_is_object(object))
                return fail_null(error, ERROR_INPUT, "line %u is not a JSON object: %s", line,
                                 object ? "each line must be one, such as {\"density\": 0.4}" : problem.text);
            if (!sheet_add_row(read, line, error) || !add_object(read, columns, object, error))
                return NULL;
        }
        text += length + (text[length] == '\n');
    }
    return g_steal_pointer(&read);
}

sheet *sheet_from_json_rows(const json_t *rows, GError **error)
{
    g_autoptr(sheet) read = sheet_new();
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < json_array_size(rows); i++) {
        if (!json_is_object(json_array_get(rows, i)))
            return fail_null(error, ERROR_INPUT, "its row %u is not a JSON object", i + 1);
        if (!sheet_add_row(read, i + 1, error) || !add_object(read, columns, json_array_get(rows, i), error))
            return NULL;
    }
    return g_steal_pointer(&read);
}

void sheet_free(sheet *sheet)
{
    g_ptr_array_unref(sheet->names);
    g_ptr_array_unref(sheet->columns);
    g_array_unref(sheet->lines);
    g_string_chunk_free(sheet->text);
    g_ptr_array_unref(sheet->notes);
    g_free(sheet);
}
