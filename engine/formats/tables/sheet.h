/* A table of text cells, read from CSV or JSON Lines as people and spreadsheets save them. */
#pragma once

#include "base/records.h"
#include "model/bundle.h"

enum { SHEET_MAX_COLUMNS = RECORD_MAX_CELLS, SHEET_MAX_CELLS = 20000000 };

/* What a first column is called if the header has no name for it. */
#define SHEET_INDEX_COLUMN "index"

typedef enum header_choice { HEADER_FIND, HEADER_YES, HEADER_NO } header_choice;

typedef struct sheet {
    GPtrArray *names;   /* of the columns */
    GPtrArray *columns; /* each a GPtrArray of trimmed text, with NULL for an empty cell */
    GArray *lines;      /* guint: the line on which each row begins */
    GStringChunk *text;
    char separator;     /* 0 for JSON Lines */
    bool has_row_names; /* the first column is names, even if they are numbers */
    GPtrArray *notes;   /* sentences on what was left out */
} sheet;

sheet *sheet_new(void);

/* Gives NULL and an error past the limit. */
GPtrArray *sheet_add_column(sheet *sheet, const char *name, GError **error);

/* Adds a row of empty cells. */
bool sheet_add_row(sheet *sheet, guint line, GError **error);

/* Fills one cell of the last row, with text that is in the sheet's own `text`. */
static inline void sheet_set(GPtrArray *column, char *text)
{
    column->pdata[column->len - 1] = text && *text ? text : NULL;
}

void sheet_note(sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An error need not name the file. */
sheet *sheet_from_csv(const char *text, header_choice header, GError **error);
sheet *sheet_from_json_lines(const char *text, GError **error);
sheet *sheet_from_json_rows(const json_t *rows, GError **error);

void sheet_free(sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sheet, sheet_free)
