#include "sources/baseline.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/tables/records.h"

#include <string.h>

enum { MOST_ROWS = 1000000 };

static bool add_record(const record *record, void *context, GError **error)
{
    json_t *rows = json_object_get(context, "rows");
    bool is_header = false;
    json_auto_t *cells = json_array();
    for (guint i = 0; i < record->cells->len; i++) {
        const char *cell = record_cell(record, i);
        is_header |= g_ascii_strcasecmp(cell, "seed") == 0;
        /* Text that a spreadsheet would take for a formula was written with a quote in front. */
        json_array_append_new(cells, json_text(cell + (*cell == '\'' && cell[1] && strchr("=+-@", cell[1]))));
    }
    if (json_object_get(context, "columns") && !record->is_comment)
        json_array_append(rows, cells);
    else if (is_header)
        json_object_set(context, "columns", cells);
    return json_array_size(rows) <= MOST_ROWS ||
           fail(error, ERROR_TOO_LARGE, "A baseline may have at most %s rows.", count_text(MOST_ROWS).text);
}

json_t *baseline_read(const bundle *files, GError **error)
{
    g_autofree char *text = text_decode(bundle_file_at(files, 0)->bytes, error);
    const char *header = text ? strcasestr(text, "hash") : NULL;
    if (!text)
        return NULL;
    const char *beside = header && header > text ? header - 1 - (header[-1] == '"' && header - 1 > text) : ",";
    json_auto_t *read = json_pack("{s:[]}", "rows");
    g_autoptr(GStringChunk) cells = g_string_chunk_new(4096);
    return records_scan(text, *beside == ';' || *beside == '\t' ? *beside : ',', cells, add_record, read, error)
               ? json_incref(read)
               : NULL;
}
