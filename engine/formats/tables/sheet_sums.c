#include "formats/tables/sheet_sums.h"

#include "base/names.h"
#include "formats/tables/cell.h"

#include <math.h>
#include <string.h>

/* 3 is the sum of 1 and 2 by chance. So many digits are not. */
enum { CONVINCING_DIGITS = 4 };

typedef enum span { SPAN_GROUP, SPAN_ALL, SPANS } span;

/* A column's running sums, which are brought up to a row only when that row is in question. */
typedef struct running {
    guint row;
    double sum[SPANS];
    guint terms[SPANS]; /* that are not 0 */
    bool repeats;       /* the last term was the sum of those before it, as in 1, 1, 2, 4, 8 */
} running;

typedef struct evidence {
    bool adds_up;
    guint columns, digits; /* of the sums that have more than one term */
} evidence;

static const char *cell_at(const sheet *sheet, guint row, guint column)
{
    return ((GPtrArray *)sheet->columns->pdata[column])->pdata[row];
}

static bool read_number(const sheet *sheet, const char *cell, double *number)
{
    const char *marks = sheet->separator == ';' ? ",." : ".,";
    return cell && (cell_to_number(cell, marks[0], number) || cell_to_number(cell, marks[1], number));
}

static void advance(running *sums, const sheet *sheet, const uint8_t *roles, guint column, guint end)
{
    for (double number; sums->row < end; sums->row++)
        if (roles[sums->row] != ROLE_ROW) {
            sums->sum[SPAN_GROUP] = sums->terms[SPAN_GROUP] = 0;
        } else if (read_number(sheet, cell_at(sheet, sums->row, column), &number) && number != 0) {
            sums->repeats = sums->terms[SPAN_ALL] > 1 && number == sums->sum[SPAN_ALL];
            for (int each = 0; each < SPANS; each++) {
                sums->sum[each] += number;
                sums->terms[each]++;
            }
        }
}

static guint significant_digits(const char *cell)
{
    guint digits = 0;
    guint zeros = 0;
    for (cell += strcspn(cell, "123456789"); *cell && g_ascii_tolower(*cell) != 'e'; cell++) {
        zeros += *cell == '0';
        if (*cell > '0' && *cell <= '9') {
            digits += zeros + 1;
            zeros = 0;
        }
    }
    return digits;
}

static bool is_shown_as(double sum, double shown, const char *cell)
{
    double unit = shown == rint(shown) ? 0 : pow(10, floor(log10(fabs(shown))) + 1 - significant_digits(cell));
    return fabs(shown - sum) <= fmin(unit / 2, fabs(sum) / 1000) + 1e-9 * fabs(sum);
}

static evidence weigh(const sheet *sheet, const uint8_t *roles, running *sums, guint row, guint first_column, span span)
{
    evidence found = {0};
    for (guint column = first_column; column < sheet->columns->len; column++) {
        const char *cell = cell_at(sheet, row, column);
        double shown;
        if (!read_number(sheet, cell, &shown))
            continue;
        advance(&sums[column], sheet, roles, column, row);
        if (!is_shown_as(sums[column].sum[span], shown, cell))
            return (evidence){0};
        found.adds_up |= shown != 0;
        if (sums[column].terms[span] > 1 && !sums[column].repeats) {
            found.columns++;
            found.digits += significant_digits(cell);
        }
    }
    return found;
}

static bool has_new_blank(const sheet *sheet, guint row)
{
    for (guint column = 0; column < sheet->columns->len; column++)
        if (!cell_at(sheet, row, column) && cell_at(sheet, row - 1, column))
            return true;
    return false;
}

/* Amid the rows, where chance has many tries, a total must also look like one: as a spreadsheet's subtotals are called
 * "cave Total" or "cave Result", or with a blank where the rows have a name. */
guint sheet_mark_sums(sheet *sheet, uint8_t *roles)
{
    g_autofree running *sums = g_new0(running, sheet->columns->len);
    guint first_column = cell_heads_labels(sheet->names->pdata[0]);
    guint doubtful = 0;
    for (guint row = 1; row < sheet->lines->len; row++) {
        const char *label = cell_at(sheet, row, 0);
        bool is_last = row + 1 == sheet->lines->len;
        bool is_at_foot = is_last || roles[row + 1] != ROLE_ROW;
        bool is_labelled =
            label && strchr(label, ' ') && (name_has_ending(label, " total") || name_has_ending(label, " result"));
        if (roles[row] != ROLE_ROW || !(is_at_foot || is_labelled || has_new_blank(sheet, row)))
            continue;
        for (span span = 0; span < SPANS && roles[row] == ROLE_ROW; span++) {
            evidence found = weigh(sheet, roles, sums, row, first_column, span);
            if (found.adds_up &&
                (is_labelled || (found.digits >= CONVINCING_DIGITS && (is_at_foot || found.columns > 1)))) {
                roles[row] = ROLE_ASIDE;
                sheet_note(sheet, "line %u was left out, as a total", g_array_index(sheet->lines, guint, row));
            } else if (is_last && row > 2 && found.columns > 0) {
                doubtful = row;
            }
        }
    }
    return roles[doubtful] == ROLE_ROW ? doubtful : 0;
}
