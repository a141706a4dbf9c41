#include "formats/tables/sheet_asides.h"

#include "formats/tables/cell.h"
#include "formats/tables/sheet_sums.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* With more rows than this under one label, it is a category. */
enum { MOST_TOTALS = 200, CELLS_SAMPLED = 60 };

/* However few digits a total shows, it is this near its true value. */
static const double COARSEST_ROUNDING = 0.02;

typedef enum statistic {
    SUM,
    MEAN,
    MEDIAN,
    MINIMUM,
    MAXIMUM,
    RANGE,
    DEVIATION,
    VARIANCE,
    STANDARD_ERROR,
    COUNT
} statistic;

static const char *const LABELS[][9] = {
    [SUM] = {"total", "totals", "grand total", "subtotal", "sum", "all"},
    [MEAN] = {"mean", "average", "avg"},
    [MEDIAN] = {"median"},
    [MINIMUM] = {"min", "minimum"},
    [MAXIMUM] = {"max", "maximum"},
    [RANGE] = {"range"},
    [DEVIATION] = {"sd", "s.d", "std", "stdev", "stddev", "std dev", "std. dev", "standard deviation"},
    [VARIANCE] = {"var", "variance"},
    [STANDARD_ERROR] = {"se", "sem"},
    [COUNT] = {"count", "n"},
};

typedef struct total {
    guint row, column; /* of its label */
    statistic statistic;
} total;

static const char *cell_at(const sheet *sheet, guint row, guint column)
{
    return ((GPtrArray *)sheet->columns->pdata[column])->pdata[row];
}

static guint line_of(const sheet *sheet, guint row)
{
    return g_array_index(sheet->lines, guint, row);
}

/* It is a footnote if only a number could stand there. */
static bool is_lone_sentence(const sheet *sheet, guint row)
{
    for (guint column = 1; column < sheet->columns->len; column++)
        if (cell_at(sheet, row, column))
            return false;
    const char *cell = cell_at(sheet, row, 0);
    return sheet->columns->len > 1 && cell_is_word(cell) && strchr(cell, ' ');
}

static int statistic_called(const char *cell)
{
    size_t length = strlen(cell);
    while (length > 0 && strchr(":.", cell[length - 1]))
        length--;
    for (size_t i = 0; i < G_N_ELEMENTS(LABELS); i++)
        for (const char *const *label = LABELS[i]; *label; label++)
            if (**label == g_ascii_tolower(*cell) && g_ascii_strncasecmp(cell, *label, length) == 0 &&
                strlen(*label) == length)
                return (int)i;
    return -1;
}

static bool holds_numbers(const sheet *sheet, guint column)
{
    int balance = 0;
    for (guint row = 1; row < MIN(sheet->lines->len, CELLS_SAMPLED); row++) {
        const char *cell = cell_at(sheet, row, column);
        if (!cell_is_undefined(cell) && !is_lone_sentence(sheet, row) && statistic_called(cell) < 0)
            balance += cell_looks_numeric(cell) ? 1 : -1;
    }
    return balance > 0 && !cell_heads_names(sheet->names->pdata[column]);
}

/* A first row that has words over columns of numbers, and no number, is units. But with a name in a column of words,
 * and not in brackets, it may be a row that failed, and only its words are left out. */
static row_role settle_first_row(sheet *sheet)
{
    bool has_name = false;
    bool has_misfit = false;
    for (guint column = 0; column < sheet->columns->len; column++) {
        const char *cell = cell_at(sheet, 0, column);
        if (cell && cell_looks_numeric(cell))
            return ROLE_ROW;
        if (!cell || !cell_is_word(cell))
            continue;
        if (holds_numbers(sheet, column))
            has_misfit = true;
        else if (!strchr("([", *cell))
            has_name = true;
    }
    if (!has_misfit || sheet->columns->len == 1)
        return ROLE_ROW;
    sheet_note(sheet,
               has_name ? "line %u has words in place of numbers, which are undefined"
                        : "line %u was left out, as units",
               line_of(sheet, 0));
    for (guint column = 0; column < sheet->columns->len; column++)
        if (holds_numbers(sheet, column))
            ((GPtrArray *)sheet->columns->pdata[column])->pdata[0] = NULL;
    return has_name ? ROLE_ROW : ROLE_ASIDE;
}

static GArray *find_totals(const sheet *sheet)
{
    GArray *totals = g_array_new(false, false, sizeof(total));
    for (guint row = 0; row < sheet->lines->len && totals->len <= MOST_TOTALS; row++) {
        guint column = 0;
        while (column + 1 < sheet->columns->len && !cell_at(sheet, row, column))
            column++;
        const char *label = cell_at(sheet, row, column);
        int found = label && g_ascii_isalpha(*label) ? statistic_called(label) : -1;
        if (found >= 0)
            g_array_append_vals(totals, &(total){row, column, (statistic)found}, 1);
    }
    return totals->len > MOST_TOTALS ? g_array_set_size(totals, 0) : totals;
}

static bool read_number(const char *cell, char mark, double *number)
{
    return cell && (cell_to_number(cell, mark, number) || cell_to_number(cell, mark == '.' ? ',' : '.', number));
}

static bool is_rounding_of(const char *cell, char mark, double exact)
{
    double shown;
    read_number(cell, mark, &shown);
    const char *point = strrchr(cell, mark);
    size_t decimals = (point ? strspn(point + 1, "0123456789") : 0) + (strchr(cell, '%') ? 2 : 0);
    double rounding = fmin(0.5 * pow(10, -(double)decimals), COARSEST_ROUNDING * fabs(exact));
    return fabs(shown - exact) <= rounding + 1e-9 * fmax(fabs(exact), 1);
}

/* A row of totals may also count or average some columns, and a spread may be the sample's or the population's. */
static bool shows_statistic(const char *cell, char mark, statistic wanted, double *values, size_t count)
{
    double n = (double)count;
    double mean = gsl_stats_mean(values, 1, count);
    double variance = gsl_stats_variance_m(values, 1, count, mean);
    double low;
    double high;
    gsl_stats_minmax(&low, &high, values, 1, count);
    const double exact[][3] = {
        [SUM] = {mean * n, mean, n},
        [MEAN] = {mean, NAN, NAN},
        [MEDIAN] = {wanted == MEDIAN ? gsl_stats_median(values, 1, count) : NAN, NAN, NAN},
        [MINIMUM] = {low, NAN, NAN},
        [MAXIMUM] = {high, NAN, NAN},
        [RANGE] = {high - low, NAN, NAN},
        [DEVIATION] = {sqrt(variance), sqrt(variance * (n - 1) / n), NAN},
        [VARIANCE] = {variance, variance * (n - 1) / n, NAN},
        [STANDARD_ERROR] = {sqrt(variance / n), NAN, NAN},
        [COUNT] = {n, NAN, NAN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(*exact); i++)
        if (is_rounding_of(cell, mark, exact[wanted][i]))
            return true;
    return false;
}

/* Whether each of its numbers is its statistic of the rows from `first` down to it, which are at least two. */
static bool sums_up(const sheet *sheet, const uint8_t *roles, const total *total, guint first, char mark)
{
    g_autofree double *values = g_new(double, total->row - first + 1);
    bool has_number = false;
    for (guint column = total->column + 1; column < sheet->columns->len; column++) {
        const char *cell = cell_at(sheet, total->row, column);
        if (!cell || !cell_looks_numeric(cell))
            continue;
        size_t count = 0;
        size_t rows = 0;
        for (guint row = first; row < total->row; row++) {
            rows += roles[row] == ROLE_ROW;
            count += roles[row] == ROLE_ROW && read_number(cell_at(sheet, row, column), mark, &values[count]);
        }
        if (rows < 2 || count == 0 || !shows_statistic(cell, mark, total->statistic, values, count))
            return false;
        has_number = true;
    }
    return has_number;
}

/* Of all the rows above it, or of its own group. With its label in a column of numbers, it could be nothing else. */
static bool is_true_total(const sheet *sheet, const uint8_t *roles, const total *total)
{
    if (holds_numbers(sheet, total->column))
        return true;
    /* A pivot table's margins are its last row and column, under one name. A mean there is weighted. */
    if (total->row + 1 == sheet->lines->len && total->row > 1 && total->statistic == SUM &&
        g_str_equal(cell_at(sheet, total->row, total->column), sheet->names->pdata[sheet->names->len - 1]))
        return true;
    guint group = total->row;
    while (group > 0 && roles[group - 1] != ROLE_ROW)
        group--;
    while (group > 0 && roles[group - 1] == ROLE_ROW)
        group--;
    for (const char *mark = ".,"; *mark; mark++)
        if (sums_up(sheet, roles, total, group, *mark) || (group > 0 && sums_up(sheet, roles, total, 0, *mark)))
            return true;
    return false;
}

/* The rows under one label are all totals, or all rows. Those that prove to be rows count in the next label's test. */
static void settle_label(sheet *sheet, uint8_t *roles, const GArray *totals, statistic label)
{
    const total *all = (const total *)(void *)totals->data;
    bool are_true = true;
    guint count = 0;
    for (guint i = 0; i < totals->len; i++) {
        count += all[i].statistic == label;
        are_true = are_true && (all[i].statistic != label || is_true_total(sheet, roles, &all[i]));
    }
    for (guint i = 0; i < totals->len; i++) {
        if (all[i].statistic != label)
            continue;
        roles[all[i].row] = are_true ? ROLE_ASIDE : ROLE_ROW;
        if (are_true)
            sheet_note(sheet, "line %u was left out, as a total", line_of(sheet, all[i].row));
        else if (count == 1 && label <= MEDIAN)
            sheet_note(sheet, "line %u was read as a row, since its numbers are not the \"%s\" of the rows above it",
                       line_of(sheet, all[i].row), cell_at(sheet, all[i].row, all[i].column));
    }
}

/* pandas' describe() has these between "min" and "max". */
static void mark_quartiles(sheet *sheet, uint8_t *roles)
{
    static const char *const QUARTILES[] = {"25%", "50%", "75%"};
    const guint count = G_N_ELEMENTS(QUARTILES);
    for (guint row = 1; row + count < sheet->lines->len; row++) {
        bool is_there = roles[row - 1] == ROLE_ASIDE && roles[row + count] == ROLE_ASIDE;
        for (guint i = 0; is_there && i < count; i++)
            is_there = g_strcmp0(cell_at(sheet, row + i, 0), QUARTILES[i]) == 0;
        if (!is_there)
            continue;
        memset(roles + row, ROLE_ASIDE, count);
        sheet_note(sheet, "lines %u to %u were left out, as quartiles", line_of(sheet, row),
                   line_of(sheet, row + count - 1));
    }
}

static void mark_totals(sheet *sheet, uint8_t *roles)
{
    g_autoptr(GArray) totals = find_totals(sheet);
    for (guint i = 0; i < totals->len; i++)
        roles[g_array_index(totals, total, i).row] = ROLE_MAYBE_TOTAL;
    /* Subtotals must be gone before a total is checked, and a category called Average must be back before a sum is. */
    if (totals->len > 0)
        sheet_mark_sums(sheet, roles);
    for (guint i = 0; i < totals->len; i++)
        if (roles[g_array_index(totals, total, i).row] == ROLE_MAYBE_TOTAL)
            settle_label(sheet, roles, totals, g_array_index(totals, total, i).statistic);
    mark_quartiles(sheet, roles);
    guint doubtful = sheet_mark_sums(sheet, roles);
    if (doubtful > 0)
        sheet_note(sheet,
                   "line %u was read as a row, though it is the sum of those above it; if it is a total, call it Total",
                   line_of(sheet, doubtful));
}

static void remove_asides(sheet *sheet, const uint8_t *roles)
{
    guint kept = 0;
    for (guint row = 0; row < sheet->lines->len; row++) {
        for (guint i = 0; kept < row && i < sheet->columns->len; i++) {
            GPtrArray *column = sheet->columns->pdata[i];
            column->pdata[kept] = column->pdata[row];
        }
        g_array_index(sheet->lines, guint, kept) = line_of(sheet, row);
        kept += roles[row] != ROLE_ASIDE;
    }
    g_array_set_size(sheet->lines, kept);
    for (guint i = 0; i < sheet->columns->len; i++)
        g_ptr_array_set_size(sheet->columns->pdata[i], (int)kept);
}

void sheet_drop_asides(sheet *sheet, bool has_header)
{
    if (sheet->lines->len == 0)
        return;
    g_autofree uint8_t *roles = g_malloc0(sheet->lines->len);
    mark_totals(sheet, roles);
    if (has_header && roles[0] == ROLE_ROW)
        roles[0] = (uint8_t)settle_first_row(sheet);
    bool starts_with_numbers = holds_numbers(sheet, 0);
    for (guint row = 0; starts_with_numbers && row < sheet->lines->len; row++)
        if (roles[row] == ROLE_ROW && is_lone_sentence(sheet, row)) {
            roles[row] = ROLE_ASIDE;
            sheet_note(sheet, "line %u was left out, as a remark", line_of(sheet, row));
        }
    remove_asides(sheet, roles);
}
