/* CSV as it is really saved: any separator, titles above the header or no header, empty rows, totals at the foot. */
#include "base/error.h"
#include "formats/tables/cell.h"
#include "formats/tables/sheet.h"

#include <csv.h>
#include <string.h>

/* The separator and the header are decided from this many records. */
enum { RECORDS_SAMPLED = 60 };

static const char INDEX_COLUMN[] = "index";

typedef struct record {
    guint line;
    GPtrArray *cells;
    guint filled; /* how many are not empty */
    guint width;  /* up to the last of those */
} record;

/* Gives false to stop. */
typedef bool record_visitor(const record *record, void *context, GError **error);

typedef struct scan {
    record record;
    GStringChunk *text;
    bool is_whole;
} scan;

static void add_cell(record *record, char *text, size_t length)
{
    char *cell = cell_trim(text, length);
    g_ptr_array_add(record->cells, cell);
    if (*cell) {
        record->filled++;
        record->width = record->cells->len;
    }
}

static void end_cell(void *bytes, size_t size, void *context)
{
    scan *scan = context;
    add_cell(&scan->record, g_string_chunk_insert_len(scan->text, size ? bytes : "", (gssize)size), size);
}

static void end_record(int ending, void *context)
{
    ((scan *)context)->is_whole = true;
}

static int is_space(unsigned char character)
{
    return character == ' ';
}

static bool is_comment(const char *line)
{
    return (line[0] == '#' && line[1] == ' ') || (line[0] == '`' && g_str_has_prefix(line, "```"));
}

/* With no quotation marks, there is nothing for libcsv to do but be slow. */
static void split_plain_line(scan *scan, const char *line, size_t length, char separator)
{
    char *cell = g_string_chunk_insert_len(scan->text, line, (gssize)length);
    for (const char *end = cell + length; cell <= end;) {
        char *next = strchrnul(cell, separator);
        *next = '\0';
        add_cell(&scan->record, cell, (size_t)(next - cell));
        cell = next + 1;
    }
}

/* libcsv is fed a line at a time, so that each record knows its line. Empty rows and comments are passed over. The
 * cells are kept in `chunk`. */
static bool scan_records(const char *text, char separator, GStringChunk *chunk, record_visitor *visit, void *context,
                         GError **error)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_space);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    scan scan = {{1, cells}, chunk, true};
    bool going = true;
    for (guint line = 1; going && *text; line++) {
        size_t length = (size_t)(strchrnul(text, '\n') - text);
        if (scan.is_whole) {
            g_ptr_array_set_size(cells, 0);
            scan.record = (record){line, cells};
        }
        bool is_skipped = scan.is_whole && is_comment(text);
        if (scan.is_whole && !is_skipped && !memchr(text, '"', length)) {
            split_plain_line(&scan, text, length, separator);
        } else if (!is_skipped) {
            scan.is_whole = false;
            csv_parse(&parser, text, length, end_cell, end_record, &scan);
            csv_parse(&parser, "\n", 1, end_cell, end_record, &scan);
        }
        going = !scan.is_whole || scan.record.filled == 0 || visit(&scan.record, context, error);
        text += length + (text[length] == '\n');
    }
    csv_free(&parser);
    return going &&
           (scan.is_whole || fail(error, ERROR_INPUT, "a quotation mark on line %u is never closed", scan.record.line));
}

typedef struct outline {
    guint count;
    struct {
        guint line, cells, filled, numbers;
    } records[RECORDS_SAMPLED];
} outline;

/* A header may number its columns: ",0,1,2" from pandas, or "level,2020,2021". */
static bool numbers_its_columns(const record *record)
{
    char **cells = (char **)record->cells->pdata;
    bool is_counting = record->width > 2 && (!*cells[0] || cell_heads_names(cells[0]));
    for (guint i = 1; is_counting && i < record->width; i++) {
        gint64 number;
        is_counting = g_ascii_string_to_signed(cells[i], 10, 0, G_MAXINT32, &number, NULL) &&
                      number == g_ascii_strtoll(cells[1], NULL, 10) + i - 1;
    }
    return is_counting;
}

static bool add_to_outline(const record *record, void *context, GError **error)
{
    outline *outline = context;
    guint numbers = 0;
    for (guint i = 0; i < record->cells->len; i++)
        numbers += cell_looks_numeric(record->cells->pdata[i]);
    outline->records[outline->count].line = record->line;
    outline->records[outline->count].cells = record->cells->len;
    outline->records[outline->count].filled = record->filled;
    outline->records[outline->count].numbers = outline->count == 0 && numbers_its_columns(record) ? 0 : numbers;
    return ++outline->count < RECORDS_SAMPLED;
}

/* How many records have the commonest number of cells, which goes to `cells`. Later ones win a tie, as titles come
 * first. */
static guint count_agreeing(const outline *outline, guint *cells)
{
    guint most = 0;
    for (guint i = 0; i < outline->count; i++) {
        guint same = 0;
        for (guint j = 0; j < outline->count; j++)
            same += outline->records[j].cells == outline->records[i].cells;
        if (same >= most) {
            most = same;
            *cells = outline->records[i].cells;
        }
    }
    return most;
}

typedef struct layout {
    char separator;
    guint columns;
    guint header_line, first_line; /* the first is 0 if there is no header */
} layout;

/* The rows begin at the first full record with a number. The header is the last wordy record before them. */
static void find_header(const outline *outline, layout *layout)
{
    guint widest = 0;
    for (guint i = 0; i < outline->count && layout->first_line == 0; i++) {
        guint filled = outline->records[i].filled;
        bool is_full = filled * 2 > layout->columns || (layout->header_line > 0 && widest * 2 > layout->columns);
        guint usual_numbers = outline->records[outline->count / 2].numbers;
        bool is_wordy = outline->records[i].numbers == 0 ||
                        (layout->header_line == 0 && outline->records[i].numbers < usual_numbers &&
                         filled >= layout->columns && outline->records[i].numbers * 2 < filled);
        bool could_name = filled * 2 >= layout->columns && filled >= MIN(layout->columns, 2);
        if (is_full && !is_wordy) {
            layout->first_line = outline->records[i].line;
        } else if (is_wordy && could_name && (filled > widest || layout->columns == 1)) {
            layout->header_line = outline->records[i].line;
            widest = filled;
        }
    }
    if (layout->header_line > 0)
        layout->first_line = layout->header_line + 1;
}

/* The separator on which most records agree. The comma counts for half, because it may be a decimal mark. */
static layout find_layout(const char *text)
{
    layout best = {0};
    guint best_score = 0;
    g_autoptr(GStringChunk) chunk = g_string_chunk_new(4096);
    for (const char *separator = "\t;|,"; *separator; separator++) {
        outline outline = {0};
        scan_records(text, *separator, chunk, add_to_outline, &outline, NULL);
        layout tried = {*separator};
        guint agreeing = count_agreeing(&outline, &tried.columns);
        guint score = tried.columns > 1 ? agreeing * (*separator == ',' ? 1 : 2) + 1 : 1;
        if (score > best_score) {
            find_header(&outline, &tried);
            best = tried;
            best_score = score;
        }
    }
    return best;
}

typedef struct filling {
    sheet *sheet;
    layout layout;
    bool has_total;
} filling;

static bool is_one_of(const char *cell, const char *const *labels)
{
    for (; cell && g_ascii_isalpha(*cell) && *labels; labels++)
        if (g_ascii_strncasecmp(cell, *labels, strlen(*labels)) == 0 &&
            strspn(cell + strlen(*labels), ":.") == strlen(cell + strlen(*labels)))
            return true;
    return false;
}

static bool is_total(const record *record)
{
    static const char *const LABELS[] = {"total", "totals", "grand total", "sum", "average",
                                         "avg",   "mean",   "median",      NULL};
    return is_one_of(record->cells->pdata[0], LABELS);
}

/* These could be the names of levels, so they count as totals only at the foot of a table that has others. */
static void drop_statistics(sheet *sheet)
{
    static const char *const LABELS[] = {
        "sd",    "s.d", "std",      "stdev", "stddev",  "std dev", "std. dev", "standard deviation",
        "se",    "var", "variance", "min",   "minimum", "max",     "maximum",  "range",
        "count", "n",   NULL};
    const GPtrArray *first = sheet->columns->pdata[0];
    while (first->len > 0 && is_one_of(first->pdata[first->len - 1], LABELS)) {
        guint row = first->len - 1;
        g_ptr_array_add(sheet->notes,
                        g_strdup_printf("line %u was left out, as a total", g_array_index(sheet->lines, guint, row)));
        g_array_set_size(sheet->lines, row);
        for (guint i = 0; i < sheet->columns->len; i++)
            g_ptr_array_set_size(sheet->columns->pdata[i], (int)row);
    }
}

static bool repeats_header(const sheet *sheet, const record *record)
{
    for (guint i = 0; i < record->width; i++)
        if (i >= sheet->names->len ||
            (*(char *)record->cells->pdata[i] && !g_str_equal(record->cells->pdata[i], sheet->names->pdata[i])))
            return false;
    return record->filled > 1;
}

/* Words straight under the header are units or a second heading, unless they say why a row failed. */
static bool is_subheading(const sheet *sheet, const record *record)
{
    for (guint i = 0; i < record->width; i++)
        if (cell_looks_numeric(record->cells->pdata[i]))
            return false;
    return sheet->lines->len == 0 && sheet->notes->len == 0 && sheet->columns->len > 1 &&
           !g_ptr_array_find_with_equal_func(sheet->names, "error", g_str_equal, NULL);
}

static bool add_record(const record *record, void *context, GError **error)
{
    sheet *sheet = ((filling *)context)->sheet;
    const layout *layout = &((filling *)context)->layout;
    bool is_header = record->line == layout->header_line;
    if (record->line < layout->first_line && !is_header)
        return true;
    /* pandas and R number the rows in a first column that has no name. */
    if (is_header && !*(char *)record->cells->pdata[0] && !sheet_add_column(sheet, INDEX_COLUMN, error))
        return false;
    for (guint i = sheet->columns->len; i < MAX(layout->columns, is_header ? record->width : 0); i++)
        if (!sheet_add_column(sheet, is_header && i < record->width ? record->cells->pdata[i] : NULL, error))
            return false;
    if (is_header || repeats_header(sheet, record))
        return true;
    bool is_remark = (layout->columns > 2 && record->width == 1 && strchr(record->cells->pdata[0], ' ')) ||
                     (layout->header_line > 0 && is_subheading(sheet, record));
    if (is_total(record) || is_remark) {
        ((filling *)context)->has_total |= !is_remark;
        g_ptr_array_add(sheet->notes,
                        g_strdup_printf("line %u was left out, as a %s", record->line, is_remark ? "remark" : "total"));
        return true;
    }
    if (record->width > sheet->columns->len)
        return fail(error, ERROR_INPUT, "line %u has %u cells, but the table has %u columns", record->line,
                    record->width, sheet->columns->len);
    if (!sheet_add_row(sheet, record->line, error))
        return false;
    for (guint i = 0; i < record->width; i++)
        sheet_set(sheet->columns->pdata[i], record->cells->pdata[i]);
    return true;
}

/* With commas for both, 0,5 is two cells, and the rows come out wider than their header. */
static bool check_header_width(const sheet *sheet, const layout *layout, GError **error)
{
    guint last = sheet->columns->len;
    if (layout->header_line == 0 || last == 0 || layout->separator != ',')
        return true;
    g_autofree char *unnamed = g_strdup_printf("column_%u", last);
    const GPtrArray *column = sheet->columns->pdata[last - 1];
    if (column->len == 0 || !column->pdata[0] || !g_str_equal(sheet->names->pdata[last - 1], unnamed) ||
        g_str_equal(sheet->names->pdata[0], INDEX_COLUMN))
        return true;
    return fail(error, ERROR_INPUT,
                "line %u has more cells than the header has names; if its commas are decimal marks, save it with "
                "semicolons between cells",
                g_array_index(sheet->lines, guint, 0));
}

sheet *sheet_from_csv(const char *text, GError **error)
{
    g_autoptr(sheet) read = sheet_new();
    filling filling = {read, find_layout(text)};
    read->separator = filling.layout.separator;
    bool is_whole = scan_records(text, read->separator, read->text, add_record, &filling, error) &&
                    check_header_width(read, &filling.layout, error);
    if (filling.has_total)
        drop_statistics(read);
    return is_whole ? g_steal_pointer(&read) : NULL;
}
