#include "formats/tables/sheet_numbers.h"

#include "base/error.h"
#include "formats/tables/cell.h"

#include <math.h>
#include <string.h>

/* How many cells can be read only with each decimal mark, with both, and with neither. */
typedef struct evidence {
    size_t point, comma, either, words;
    int first_ambiguous; /* a row whose value depends on the mark, or -1 */
} evidence;

static bool could_group(const char *mark)
{
    return *mark && g_ascii_isdigit(mark[1]) && g_ascii_isdigit(mark[2]) && g_ascii_isdigit(mark[3]) &&
           !g_ascii_isdigit(mark[4]);
}

/* Leaves in `values` what the cells come to with a decimal point. */
static evidence weigh(const GPtrArray *cells, double *values)
{
    evidence found = {.first_ambiguous = -1};
    for (guint row = 0; row < cells->len; row++) {
        const char *cell = cells->pdata[row];
        double other;
        values[row] = NAN;
        if (cell_is_undefined(cell))
            continue;
        bool by_point = cell_to_number(cell, '.', &values[row]);
        const char *mark = cell;
        while (*mark && *mark != '.' && *mark != ',')
            mark++;
        bool by_comma = by_point && !could_group(mark) ? !*mark : cell_to_number(cell, ',', &other);
        if (by_point && by_comma && *mark && found.first_ambiguous < 0)
            found.first_ambiguous = (int)row;
        found.either += by_point && by_comma;
        found.point += by_point && !by_comma;
        found.comma += by_comma && !by_point;
        found.words += !by_point && !by_comma;
    }
    return found;
}

static char mark_shown_by(evidence found)
{
    if (found.point == 0 && found.comma == 0)
        return 0;
    return found.comma > found.point ? ',' : '.';
}

/* Where no cell in the file settles it, a point is a decimal point, unless semicolons hint at a locale that differs. */
static bool settle_mark(const sheet *sheet, guint column, int row, char *mark, GError **error)
{
    *mark = '.';
    const char *cell = row < 0 ? "" : ((GPtrArray *)sheet->columns->pdata[column])->pdata[row];
    if (row < 0 || (sheet->separator != ';' && (!strchr(cell, ',') || sheet->separator == ',')))
        return true;
    return fail(
        error, ERROR_INPUT,
        "\"%s\" on line %u could hold a decimal mark or a thousands mark; set the option \"decimal\" to point or comma",
        cell, g_array_index(sheet->lines, guint, row));
}

/* A cell that only the other mark can read has one meaning all the same. */
static bool convert(const sheet *sheet, guint column, char mark, double *values, GError **error)
{
    const GPtrArray *cells = sheet->columns->pdata[column];
    for (guint row = 0; row < cells->len; row++) {
        const char *cell = cells->pdata[row];
        if (!cell_is_undefined(cell) && !cell_to_number(cell, mark, &values[row]) &&
            !cell_to_number(cell, mark == '.' ? ',' : '.', &values[row]))
            return fail(error, ERROR_INPUT, "on line %u, \"%.40s\" in the column \"%s\" is not a number",
                        g_array_index(sheet->lines, guint, row), cell, (const char *)sheet->names->pdata[column]);
    }
    return true;
}

static bool holds_names(const char *column)
{
    return cell_heads_names(column) || g_ascii_strcasecmp(column, "error") == 0;
}

GPtrArray *sheet_to_numbers(const sheet *sheet, char mark, GError **error)
{
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    g_autofree evidence *found = g_new0(evidence, sheet->columns->len);
    evidence whole = {0};
    for (guint i = 0; i < sheet->columns->len; i++) {
        double *values = g_new(double, sheet->lines->len);
        found[i] = weigh(sheet->columns->pdata[i], values);
        bool is_numeric = found[i].point + found[i].comma + found[i].either > found[i].words &&
                          (found[i].words == 0 || !holds_names(sheet->names->pdata[i])) &&
                          !(i == 0 && sheet->has_row_names);
        if (is_numeric) {
            whole.point += found[i].point;
            whole.comma += found[i].comma;
        } else {
            g_clear_pointer(&values, g_free);
        }
        g_ptr_array_add(numbers, values);
    }
    for (guint i = 0; i < sheet->columns->len; i++) {
        if (!numbers->pdata[i])
            continue;
        char chosen = mark ? mark : mark_shown_by(mark_shown_by(found[i]) ? found[i] : whole);
        if (!chosen && !settle_mark(sheet, i, found[i].first_ambiguous, &chosen, error))
            return NULL;
        bool is_done = chosen == '.' && found[i].comma + found[i].words == 0;
        if (!is_done && !convert(sheet, i, chosen, numbers->pdata[i], error))
            return NULL;
    }
    return g_steal_pointer(&numbers);
}
