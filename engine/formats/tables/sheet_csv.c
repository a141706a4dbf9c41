/* CSV as it is really saved: any separator, titles above the header or no header, empty rows, totals at the foot. */
#include "base/error.h"
#include "base/records.h"
#include "base/text.h"
#include "formats/tables/cell.h"
#include "formats/tables/layout.h"
#include "formats/tables/sheet_asides.h"

#include <string.h>

enum { BYTES_SNIFFED = 4096 };

typedef struct filling {
    sheet *sheet;
    layout layout;
    guint named; /* how many columns the header has a cell for */
    guint last_title_with_number;
    guint index_columns; /* of a header of several lines */
    bool is_from_numpy;
} filling;

static bool repeats_header(const filling *filling, const record *record)
{
    const GPtrArray *names = filling->sheet->names;
    for (guint i = 0; i < record->width; i++) {
        guint column = i + filling->layout.has_row_names;
        if (column >= names->len ||
            (*record_cell(record, i) && !g_str_equal(record_cell(record, i), names->pdata[column])))
            return false;
    }
    return record->filled > 1;
}

static bool add_header(filling *filling, const record *record, GError **error)
{
    sheet *sheet = filling->sheet;
    if (filling->layout.separator == ' ' && record->width > filling->layout.columns)
        return fail(error, ERROR_INPUT,
                    "line %u has more names than the rows have cells; if a name has a space in it, put it in "
                    "quotation marks",
                    record->line);
    bool is_short = filling->layout.has_row_names;
    sheet->has_row_names = is_short && !filling->layout.index_line;
    if (sheet->has_row_names)
        sheet_note(sheet, "the header is one name short, as R writes it, so the first column names the rows");
    /* pandas and R label the rows in a first column that has no name. */
    if ((is_short || !*record_cell(record, 0)) && !sheet_add_column(sheet, SHEET_INDEX_COLUMN, error))
        return false;
    for (guint i = sheet->columns->len - is_short; i < record->width; i++)
        if (!sheet_add_column(sheet, record_cell(record, i), error))
            return false;
    if (record->is_comment && !filling->is_from_numpy)
        sheet_note(sheet, "the \"# \" that begins the header was taken to mark a comment; if it is part of the name, "
                          "put that in quotation marks");
    filling->named = record->cells->len + is_short;
    return true;
}

static void rename_column(sheet *sheet, guint column, char *name)
{
    g_free(sheet->names->pdata[column]);
    sheet->names->pdata[column] = name;
}

/* "density" over "mean" is density_mean. An empty cell is merged with the one before it. */
static bool add_header_level(filling *filling, const record *record, GError **error)
{
    sheet *sheet = filling->sheet;
    bool is_top = record->line == filling->layout.header_line;
    while (is_top && !*record_cell(record, filling->index_columns))
        filling->index_columns++;
    while (sheet->columns->len < (is_top ? record->cells->len : 0))
        if (!sheet_add_column(sheet, sheet->columns->len == 0 ? SHEET_INDEX_COLUMN : NULL, error))
            return false;
    filling->named = sheet->columns->len;
    const char *name = "";
    for (guint i = filling->index_columns; i < sheet->columns->len; i++) {
        bool is_merged = !*record_cell(record, i) &&
                         (is_top || record->line + 1 + !!filling->layout.index_line < filling->layout.first_line);
        name = is_merged ? name : record_cell(record, i);
        if (*name)
            rename_column(sheet, i, is_top ? g_strdup(name) : g_strconcat(sheet->names->pdata[i], "_", name, NULL));
    }
    if (is_top)
        sheet_note(sheet, "lines %u to %u were read as one header", record->line, filling->layout.first_line - 1);
    return true;
}

static void name_index(sheet *sheet, const record *record)
{
    for (guint i = 0; i < MIN(record->width, sheet->columns->len); i++)
        if (*record_cell(record, i))
            rename_column(sheet, i, g_strdup(record_cell(record, i)));
}

/* Words past the header's end are someone's remark. A number there means that the cells are not under their names. */
static bool check_width(const filling *filling, const record *record, GError **error)
{
    guint columns = filling->layout.header_line ? filling->named : filling->layout.columns;
    if (filling->layout.separator != ',' && filling->layout.separator != ' ')
        columns = MAX(columns, filling->layout.columns);
    for (guint i = columns; i < record->width; i++)
        if (cell_looks_numeric(record_cell(record, i)))
            return fail(error, ERROR_INPUT, "line %u has %u cells, but the %s%s", record->line, record->width,
                        filling->layout.header_line ? "header has fewer" : "other rows have fewer",
                        filling->layout.separator == ','
                            ? "; if its first column has no name, give it one, and if its commas are decimal marks, "
                              "save it with semicolons between cells"
                            : "");
    return true;
}

static bool has_number(const record *record)
{
    for (guint i = 0; i < record->width; i++)
        if (cell_looks_numeric(record_cell(record, i)))
            return true;
    return false;
}

/* Gives true for a line under the header that is not one of the table's rows. */
static bool pass_over(const filling *filling, const record *record)
{
    guint columns = filling->layout.columns;
    bool is_sentence =
        !record->is_comment && columns > 1 && record->cells->len == 1 && strchr(record_cell(record, 0), ' ');
    if (is_sentence || (record->is_comment && record->cells->len == columns && has_number(record)))
        sheet_note(filling->sheet, "line %u was left out, as a %s", record->line,
                   record->is_comment ? "comment" : "remark");
    return is_sentence || record->is_comment || repeats_header(filling, record);
}

static bool refuse_width(guint line, GError **error)
{
    return fail(error, ERROR_TOO_LARGE, "line %u has more cells than the %s columns that a table may have", line,
                count_text(SHEET_MAX_COLUMNS).text);
}

static bool add_record(const record *record, void *context, GError **error)
{
    filling *filling = context;
    sheet *sheet = filling->sheet;
    if (record->is_too_wide)
        return refuse_width(record->line, error);
    if (record->line == filling->layout.index_line) {
        name_index(sheet, record);
        return true;
    }
    if (filling->layout.is_stacked && record->line >= filling->layout.header_line &&
        record->line < filling->layout.first_line)
        return add_header_level(filling, record, error);
    if (record->line == filling->layout.header_line)
        return add_header(filling, record, error);
    if (record->line < filling->layout.first_line) {
        if (!record->is_comment && has_number(record))
            filling->last_title_with_number = record->line;
        return true;
    }
    if (pass_over(filling, record))
        return true;
    if (!check_width(filling, record, error))
        return false;
    while (sheet->columns->len < record->width)
        if (!sheet_add_column(sheet, NULL, error))
            return false;
    if (!sheet_add_row(sheet, record->line, error))
        return false;
    for (guint i = 0; i < record->width; i++)
        sheet_set(sheet->columns->pdata[i], record->cells->pdata[i]);
    return true;
}

sheet *sheet_from_csv(const char *text, header_choice header, GError **error)
{
    g_autoptr(sheet) read = sheet_new();
    filling filling = {read, layout_find(text, header),
                       .is_from_numpy =
                           g_strstr_len(text, BYTES_SNIFFED, "e+0") || g_strstr_len(text, BYTES_SNIFFED, "e-0")};
    read->separator = filling.layout.separator;
    if (filling.layout.too_wide_line > 0 && !refuse_width(filling.layout.too_wide_line, error))
        return NULL;
    if (!records_scan(text, read->separator, read->text, add_record, &filling, error))
        return NULL;
    if (filling.last_title_with_number > 0)
        sheet_note(read, "the header is line %u, and what is above it was left out", filling.layout.header_line);
    if (filling.layout.header_line == 0 && header == HEADER_FIND && read->lines->len > 0)
        sheet_note(read, "line %u was read as a row, so the columns are numbered (the option \"header\" changes this)",
                   g_array_index(read->lines, guint, 0));
    sheet_drop_asides(read, filling.layout.header_line > 0);
    return g_steal_pointer(&read);
}
