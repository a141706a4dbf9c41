#include "base/records.h"

#include "base/error.h"

#include <csv.h>
#include <string.h>

/* Takes off blanks, in place, and the apostrophe that keeps a cell as text in a spreadsheet. */
static char *trim(char *cell, size_t length)
{
    char *end = cell + length;
    if (length > 0 && g_ascii_isgraph(*cell) && *cell != '\'' && g_ascii_isgraph(end[-1]))
        return cell;
    while (blank_length(cell) > 0)
        cell += blank_length(cell);
    while (end > cell && blank_length(end = g_utf8_prev_char(end)) > 0)
        *end = '\0';
    return cell[0] == '\'' && cell[1] && strchr("=+-@0123456789", cell[1]) ? cell + 1 : cell;
}

/* A long line goes to libcsv in pieces, so that it can be given up at the limit. */
enum { PIECE_BYTES = 1 << 16 };

typedef struct scan {
    record record;
    GStringChunk *text;
    struct csv_parser parser;
    char separator;
    bool is_whole;
} scan;

/* A spreadsheet may save thousands of empty columns, which do not count. */
static void add_cell(record *record, char *text, size_t length)
{
    char *cell = trim(text, length);
    if (record->cells->len >= RECORD_MAX_CELLS) {
        record->is_too_wide |= *cell != '\0';
        return;
    }
    g_ptr_array_add(record->cells, cell);
    if (*cell) {
        record->filled++;
        record->width = record->cells->len;
    }
}

static void end_cell(void *bytes, size_t size, void *context)
{
    scan *scan = context;
    if (bytes || scan->separator != ' ')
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

/* With no quotation marks, there is nothing for libcsv to do but be slow. */
static void split_plain_line(scan *scan, const char *line, size_t length)
{
    char *cell = g_string_chunk_insert_len(scan->text, line, (gssize)length);
    for (const char *end = cell + length; cell <= end && !scan->record.is_too_wide;) {
        char *next = strchrnul(cell, scan->separator);
        *next = '\0';
        if (next > cell || scan->separator != ' ')
            add_cell(&scan->record, cell, (size_t)(next - cell));
        cell = next + 1;
    }
}

/* libcsv is fed a line at a time, so that each record knows its line. */
static void split_quoted_line(scan *scan, const char *line, size_t length)
{
    scan->is_whole = false;
    for (size_t at = 0; at < length && !scan->record.is_too_wide; at += PIECE_BYTES)
        csv_parse(&scan->parser, line + at, MIN(length - at, PIECE_BYTES), end_cell, end_record, scan);
    csv_parse(&scan->parser, "\n", 1, end_cell, end_record, scan);
}

static void add_line(scan *scan, guint number, const char *line, size_t length)
{
    if (!scan->is_whole) {
        split_quoted_line(scan, line, length);
        return;
    }
    /* "# of enemies" is a name. */
    bool is_comment = line[0] == '#' && line[1] == ' ' && g_ascii_strncasecmp(line, "# of ", strlen("# of ")) != 0;
    g_ptr_array_set_size(scan->record.cells, 0);
    scan->record = (record){number, scan->record.cells, .is_comment = is_comment, .is_quoted = *line == '"',
                            .follows_gap = number > 1 && scan->record.filled == 0};
    if (is_comment)
        split_plain_line(scan, line + 2, length - 2);
    else if (memchr(line, '"', length))
        split_quoted_line(scan, line, length);
    else if (*line != '`' || !g_str_has_prefix(line, "```"))
        split_plain_line(scan, line, length);
}

bool records_scan(const char *text, char separator, GStringChunk *chunk, record_visitor *visit, void *context,
                  GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    scan scan = {{1, cells}, chunk, .separator = separator, .is_whole = true};
    csv_init(&scan.parser, CSV_APPEND_NULL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&scan.parser, (unsigned char)separator);
    csv_set_space_func(&scan.parser, is_space);
    bool going = true;
    for (guint line = 1; going && *text; line++) {
        size_t length = (size_t)(strchrnul(text, '\n') - text);
        add_line(&scan, line, text, length);
        if (scan.record.is_too_wide || (scan.is_whole && scan.record.filled > 0))
            going = visit(&scan.record, context, error);
        text += length + (text[length] == '\n');
    }
    csv_free(&scan.parser);
    return going &&
           (scan.is_whole || fail(error, ERROR_INPUT, "a quotation mark on line %u is never closed", scan.record.line));
}
