#include "formats/tables/layout.h"

#include "base/records.h"
#include "formats/tables/cell.h"

enum { RECORDS_SAMPLED = 60, MOST_HEADER_LEVELS = 3, FIRST_YEAR = 1900, LAST_YEAR = 2100 };

/* What matters of one record. Its values are its numbers, and its words for "no value". */
typedef struct shape {
    guint line, cells, filled, width, values;
    guint indent;                    /* how many empty cells it begins with */
    bool has_spans;                  /* each name is over several columns, repeated or merged */
    guint first_number, last_number; /* their positions, from 1 */
    bool follows_gap, is_quoted, starts_with_word;
    bool counts_up; /* ",0,1,2" from pandas, or "level,1,2,3" */
    bool is_years;  /* its numbers are different years, in order */
    gint64 label;   /* its first cell, if that is a whole number */
} shape;

typedef struct sample {
    guint count;
    shape records[RECORDS_SAMPLED];
    shape last_comment; /* above the first record */
    guint too_wide_line;
} sample;

static bool counts_up(const record *record)
{
    bool is_counting = record->width > 2 && (!*record_cell(record, 0) || cell_heads_names(record_cell(record, 0)));
    for (guint i = 1; is_counting && i < record->width; i++) {
        gint64 number;
        is_counting = g_ascii_string_to_signed(record_cell(record, i), 10, 0, G_MAXINT32, &number, NULL) &&
                      number == g_ascii_strtoll(record_cell(record, 1), NULL, 10) + i - 1;
    }
    return is_counting;
}

static bool is_years(const record *record)
{
    guint years = 0;
    gint64 last = 0;
    gint64 direction = 0;
    for (guint i = 0; i < record->width; i++) {
        gint64 year;
        if (!cell_looks_numeric(record_cell(record, i)))
            continue;
        if (!g_ascii_string_to_signed(record_cell(record, i), 10, FIRST_YEAR, LAST_YEAR, &year, NULL) || year == last ||
            (year - last) * direction < 0)
            return false;
        direction = years++ > 0 ? year - last : 0;
        last = year;
    }
    return years > 1;
}

static shape shape_of(const record *record)
{
    shape found = {record->line,
                   record->cells->len,
                   record->filled,
                   record->width,
                   .follows_gap = record->follows_gap,
                   .is_quoted = record->is_quoted,
                   .starts_with_word = cell_is_word(record_cell(record, 0)),
                   .counts_up = counts_up(record),
                   .is_years = is_years(record)};
    guint names = 0;
    g_ascii_string_to_signed(record_cell(record, 0), 10, 1, G_MAXINT32, &found.label, NULL);
    for (guint i = 0; i < record->width; i++) {
        const char *cell = record_cell(record, i);
        found.indent += !*cell && found.indent == i;
        names += *cell && (i == 0 || !g_str_equal(cell, record_cell(record, i - 1)));
        found.values += *cell && !cell_is_word(cell);
        if (cell_looks_numeric(cell)) {
            found.first_number = found.first_number ?: i + 1;
            found.last_number = i + 1;
        }
    }
    found.has_spans = names * 2 <= MIN(found.cells, found.width + 1) - found.indent;
    return found;
}

static bool add_to_sample(const record *record, void *context, GError **error)
{
    sample *sample = context;
    sample->too_wide_line = record->is_too_wide ? record->line : 0;
    if (!record->is_comment)
        sample->records[sample->count++] = shape_of(record);
    else if (sample->count == 0)
        sample->last_comment = shape_of(record);
    return sample->count < RECORDS_SAMPLED && !record->is_too_wide;
}

/* How many records have the commonest number of cells, which goes to `cells`. Later ones win a tie, as titles come
 * first. */
static guint count_agreeing(const sample *sample, guint *cells)
{
    guint most = 0;
    for (guint i = 0; i < sample->count; i++) {
        guint same = 0;
        for (guint j = 0; j < sample->count; j++)
            same += sample->records[j].cells == sample->records[i].cells;
        if (same >= most) {
            most = same;
            *cells = sample->records[i].cells;
        }
    }
    return most;
}

/* Names may be numbers in the first record that has a cell for every column, if the rows below are unlike it. */
static bool has_numbers_for_names(const sample *sample, guint index)
{
    const shape *record = &sample->records[index];
    bool is_only_years = record->is_years && index + 1 < sample->count;
    for (guint i = index + 1; i < sample->count; i++)
        is_only_years &= !sample->records[i].is_years;
    const shape *usual = &sample->records[(index + sample->count) / 2];
    bool has_corner = record->indent == 1 && usual->starts_with_word && record->filled + 1 == usual->filled;
    return record->counts_up || is_only_years ||
           (record->values < usual->values &&
            (has_corner || (record->values * 2 <= record->filled && record->filled >= usual->filled)));
}

/* A header is words. What is above it is titles, so it must be wider than they are, or stand apart from them. The
 * search ends at the first row under a header that names every column of numbers. Gives its position, or -1. */
static int find_header(const sample *sample, guint columns, header_choice choice)
{
    guint last_number = 0;
    guint first_number = G_MAXUINT;
    for (guint i = 0; i < sample->count; i++) {
        last_number = MAX(last_number, sample->records[i].last_number);
        first_number = MIN(first_number, sample->records[i].first_number ?: G_MAXUINT);
    }
    int header = -1;
    guint widest = 0;
    for (guint i = 0; i < sample->count; i++) {
        const shape *record = &sample->records[i];
        bool is_wider = record->filled > widest;
        bool could_name = record->filled * 2 >= columns && record->filled >= MIN(columns - 1, 2) &&
                          (last_number == 0 || record->cells < columns || record->width >= first_number);
        bool is_last = i + 1 == sample->count;
        bool stands_apart = record->follows_gap && !is_last && !record[1].follows_gap && record->filled == widest;
        bool is_named = header >= 0 && sample->records[header].width >= last_number;
        if (is_named && record->values > 0)
            break;
        if (record->values == 0 ? could_name && (i == 0 || !is_last) &&
                                      (is_wider || stands_apart || (columns == 1 && header + 1 == (int)i))
                                : is_wider && could_name && record->width >= last_number &&
                                      (choice == HEADER_YES || has_numbers_for_names(sample, i)))
            header = (int)i;
        widest = MAX(widest, record->filled);
    }
    return header;
}

/* The rows have one cell more than the header. It could also be a remark at the end, or a decimal comma. */
static bool has_row_names(const sample *sample, guint header, const layout *layout)
{
    bool is_counted = layout->separator != ',';
    bool is_quoted = sample->records[header].is_quoted;
    for (guint i = header + 1; i < sample->count; i++) {
        const shape *row = &sample->records[i];
        if (row->cells != sample->records[header].cells + 1)
            return false;
        is_counted &= row->label == i - header;
        is_quoted &= row->is_quoted;
    }
    guint last_filled = 0;
    bool ends_in_numbers = false;
    for (guint i = header + 1; i < sample->count; i++) {
        last_filled += sample->records[i].width == layout->columns;
        ends_in_numbers |= sample->records[i].last_number == layout->columns;
    }
    return last_filled > 0 && (is_counted || is_quoted || (ends_in_numbers && layout->separator != ','));
}

/* With no header to go by, a title is a lone word that could not be the name of a row like the next. */
static bool is_title(const shape *record)
{
    return record->values == 0 && record->filled == 1 &&
           (record->cells < record[1].cells || !record[1].starts_with_word);
}

/* pandas writes a line for each level of its columns, with nothing over the index, and then a line that names the
 * index. */
static bool place_stacked_header(const sample *sample, layout *layout)
{
    const shape *top = sample->records;
    const shape *end = top + sample->count;
    while (top + 1 < end && top->indent == 0 && is_title(top))
        top++;
    if (top + 2 >= end || top->indent == 0 || top->values > 0 || top->filled < 2)
        return false;
    const shape *last = top;
    while (last + 2 < end && last[1].values == 0 && last[1].indent == top->indent && last[1].width >= top->width)
        last++;
    const shape *index = last > top ? last + 1 : NULL;
    /* A level may be numbers, under a name of its own. */
    for (const shape *each = top + 2; top->has_spans && each < end - 1 && each <= top + MOST_HEADER_LEVELS; each++)
        if (each->width <= top->indent) {
            index = each;
            break;
        }
    if (index && index->values == 0 && index->width <= top->indent) {
        last = index;
        layout->index_line = index->line;
    } else if (last == top || !top->has_spans) {
        return false;
    }
    layout->header_line = top->line;
    layout->first_line = last->line + 1;
    layout->is_stacked = true;
    return true;
}

static void place_header(const sample *sample, header_choice choice, layout *layout)
{
    if (choice != HEADER_NO && place_stacked_header(sample, layout))
        return;
    int header = choice == HEADER_NO ? -1 : find_header(sample, layout->columns, choice);
    const shape *comment = &sample->last_comment;
    if (header >= 0) {
        layout->header_line = sample->records[header].line;
        layout->has_row_names = has_row_names(sample, (guint)header, layout);
        const shape *names = &sample->records[header];
        if (layout->separator == ' ' && (guint)header + 2 < sample->count && names[1].cells == 1 &&
            names->cells + 1 == layout->columns) {
            layout->index_line = names[1].line;
            layout->has_row_names = true;
        }
    } else if (choice != HEADER_NO && comment->filled == layout->columns && comment->values < comment->filled) {
        layout->header_line = comment->line; /* as NumPy writes it */
    }
    layout->first_line = MAX(layout->header_line, layout->index_line) + 1;
    for (guint i = 0; layout->header_line == 0 && i + 1 < sample->count && is_title(&sample->records[i]); i++)
        layout->first_line = sample->records[i].line + 1;
}

/* How well a separator has laid the numbers bare. */
typedef struct yield {
    guint rows;  /* that have a value */
    guint words; /* in those */
} yield;

static yield yield_of(const sample *sample)
{
    yield found = {0};
    for (guint i = 0; i < sample->count; i++)
        if (sample->records[i].values > 0)
            found = (yield){found.rows + 1, found.words + sample->records[i].filled - sample->records[i].values};
    return found;
}

/* Spaces are in names and in "1 200" too, so they separate only where nothing else does, or where commas, which may be
 * decimal marks, leave what is no number. */
static bool spaces_do_better(yield spaces, const layout *best, yield other)
{
    return best->columns == 1
               ? spaces.rows > other.rows
               : best->separator == ',' && spaces.rows >= other.rows && spaces.words == 0 && other.words > 0;
}

/* The separator on which most records agree. The comma counts for half, because it may be a decimal mark. */
layout layout_find(const char *text, header_choice choice)
{
    layout best = {0};
    guint best_score = 0;
    yield best_yield = {0};
    guint too_wide_line = 0;
    g_autoptr(GStringChunk) chunk = g_string_chunk_new(4096);
    for (const char *separator = "\t;|, "; *separator; separator++) {
        g_autofree sample *sample = g_new0(struct sample, 1);
        records_scan(text, *separator, chunk, add_to_sample, sample, NULL);
        layout tried = {*separator};
        if (sample->too_wide_line > 0) {
            too_wide_line = too_wide_line ? too_wide_line : sample->too_wide_line;
            continue;
        }
        guint agreeing = count_agreeing(sample, &tried.columns);
        guint score = tried.columns > 1 ? agreeing * (*separator == ',' ? 1 : 2) + 1 : 1;
        if (*separator == ' ' ? tried.columns > 1 && spaces_do_better(yield_of(sample), &best, best_yield)
                              : score > best_score) {
            place_header(sample, choice, &tried);
            best = tried;
            best_score = score;
            best_yield = yield_of(sample);
        }
    }
    /* One cell may hold a long list, with another separator than the table's. */
    return too_wide_line > 0 && best.columns <= 1 ? (layout){.too_wide_line = too_wide_line} : best;
}
