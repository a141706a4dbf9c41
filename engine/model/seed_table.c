#include "model/seed_table.h"

#include "base/error.h"
#include "base/records.h"
#include "base/text.h"

#include <string.h>

enum { MOST_ROWS = 1000000 };

typedef struct reader {
    json_t *table;
    char separator;
} reader;

static bool add_record(const record *record, void *context, GError **error)
{
    const reader *reader = context;
    json_t *rows = json_object_get(reader->table, "rows");
    bool is_header = false;
    json_auto_t *cells = json_array();
    for (guint i = 0; i < record->width; i++) {
        char *cell = record_cell(record, i);
        is_header |= g_ascii_strcasecmp(cell, "seed") == 0;
        if (reader->separator != ',' && !cell[strspn(cell, "0123456789,+-eE")])
            g_strdelimit(cell, ",", '.');
        json_array_append_new(cells, json_text(cell));
    }
    const json_t *columns = json_object_get(reader->table, "columns");
    if (record->is_too_wide || (columns && !record->is_comment && record->width > json_array_size(columns)))
        return fail(error, ERROR_INPUT, "Line %u has more cells than the header, or than %d.", record->line,
                    RECORD_MAX_CELLS);
    if (columns && !record->is_comment)
        json_array_append(rows, cells);
    else if (is_header && !columns)
        json_object_set(reader->table, "columns", cells);
    return json_array_size(rows) <= MOST_ROWS ||
           fail(error, ERROR_TOO_LARGE, "A table of seeds may have at most %s rows.", count_text(MOST_ROWS).text);
}

json_t *seed_table_read(GBytes *bytes, GError **error)
{
    g_autofree char *text = text_decode(bytes, error);
    if (!text)
        return NULL;
    /* The separator is whichever stands beside the heading. */
    g_autoptr(GRegex) heading = g_regex_new("(?|^[ \"#]*seed[ \"]*([,;\\t])|([,;\\t])[ \"]*seed[ \"]*(?:[,;\\t\\r]|$))",
                                            G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *beside = g_regex_match(heading, text, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup(",");
    json_auto_t *table = json_pack("{s:[]}", "rows");
    g_autoptr(GStringChunk) cells = g_string_chunk_new(4096);
    return records_scan(text, *beside, cells, add_record, &(reader){table, *beside}, error) ? json_incref(table) : NULL;
}
