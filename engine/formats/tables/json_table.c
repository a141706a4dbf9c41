#include "formats/tables/json_table.h"

#include "formats/tables/json_lines.h"
#include "formats/tables/sheet.h"

#include <string.h>

static json_t *first_member(json_t *object)
{
    return json_object_iter_value(json_object_iter(object));
}

static bool is_numbered(json_t *object)
{
    const char *key = json_object_iter_key(json_object_iter(object));
    return key && *key && strspn(key, "0123456789") == strlen(key);
}

/* Its members are all objects, of one size. */
static bool is_rectangle(json_t *document)
{
    const char *key;
    json_t *member;
    json_object_foreach(document, key, member)
        if (json_object_size(member) == 0 || json_object_size(member) != json_object_size(first_member(document)))
            return false;
    return json_object_size(document) > 0;
}

static json_t *transposed(json_t *columns)
{
    json_t *rows = json_object();
    const char *name;
    json_t *column;
    json_object_foreach(columns, name, column) {
        const char *key;
        json_t *value;
        json_object_foreach(column, key, value) {
            if (!json_object_get(rows, key))
                json_object_set_new(rows, key, json_object());
            json_object_set(json_object_get(rows, key), name, value);
        }
    }
    return rows;
}

static json_t *rows_from_index(json_t *index)
{
    json_t *rows = json_array();
    const char *key;
    json_t *row;
    json_object_foreach(index, key, row) {
        if (!is_numbered(index) && !json_object_get(row, SHEET_INDEX_COLUMN))
            json_object_set_new(row, SHEET_INDEX_COLUMN, json_string(key));
        json_array_append(rows, row);
    }
    return rows;
}

json_t *json_table_from_columns(json_t *document)
{
    if (!is_rectangle(document) || is_numbered(document) || !is_numbered(first_member(document)))
        return NULL;
    json_auto_t *index = transposed(document);
    return rows_from_index(index);
}

bool json_table_is_split(const json_t *document)
{
    return json_is_string(json_array_get(json_object_get(document, "columns"), 0)) &&
           json_is_array(json_array_get(json_object_get(document, "data"), 0));
}

static json_t *rows_from_split(const json_t *document)
{
    json_t *rows = json_array();
    size_t index;
    json_t *cells;
    json_array_foreach(json_object_get(document, "data"), index, cells) {
        json_t *row = json_object();
        for (size_t i = 0; i < json_array_size(cells); i++)
            json_object_set(row, json_string_value(json_array_get(json_object_get(document, "columns"), i)),
                            json_array_get(cells, i));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *rows_from_lines(const char *text)
{
    json_auto_t *rows = json_array();
    for (size_t length; *(text += strspn(text, " \t\n")); text += length) {
        length = strcspn(text, "\n");
        json_auto_t *row = json_line_parse(text, length, &(json_error_t){0});
        if (!json_is_object(row))
            return NULL;
        json_array_append(rows, row);
    }
    return json_array_size(rows) > 0 ? json_incref(rows) : NULL;
}

json_t *json_table_parse(const char *text)
{
    json_auto_t *document = json_line_parse(text, strlen(text), &(json_error_t){0});
    if (!document)
        return rows_from_lines(text);
    json_t *records = json_object_get(document, "schema") ? json_object_get(document, "data") : document;
    if (json_is_object(json_array_get(records, 0)))
        return json_incref(records);
    if (json_table_is_split(document))
        return rows_from_split(document);
    /* Numbered both ways, it does not say which are the rows. */
    bool is_index = is_rectangle(document) && is_numbered(document) && !is_numbered(first_member(document));
    return is_index ? rows_from_index(document) : json_table_from_columns(document);
}
