/* Cutting separated text into records of cells. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { RECORD_MAX_CELLS = 1000 };

typedef struct record {
    guint line;
    GPtrArray *cells; /* trimmed, and never NULL */
    guint filled;     /* how many are not empty */
    guint width;      /* up to the last of those */
    bool is_comment;  /* it began with "# ", which is not in its cells */
    bool is_quoted;   /* its first cell is */
    bool follows_gap; /* the row above is empty */
    bool is_too_wide; /* it has more cells than a table may have columns, and the rest were not read */
} record;

static inline char *record_cell(const record *record, guint column)
{
    return column < record->cells->len ? record->cells->pdata[column] : "";
}

/* The length of the blank that `text` begins with: a space, a tab, or a space that does not break. */
static inline size_t blank_length(const char *text)
{
    if (!(*text & 0x80))
        return g_ascii_isspace(*text);
    return g_unichar_isspace(g_utf8_get_char(text)) ? (size_t)(g_utf8_next_char(text) - text) : 0;
}

/* Gives false to stop. */
typedef bool record_visitor(const record *record, void *context, GError **error);

/* Empty rows are passed over. The separator ' ' stands for any run of spaces. The cells are kept in `chunk`. */
bool records_scan(const char *text, char separator, GStringChunk *chunk, record_visitor *visit, void *context,
                  GError **error);
