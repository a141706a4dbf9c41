#include "formats/tables/cell.h"

#include "base/records.h"
#include "base/shortest.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 96, GROUP = 3 };

static const char DIGITS[] = "0123456789";
static const char SWISS_MARK[] = "’";

bool cell_is_undefined(const char *cell)
{
    static const char *const WORDS[] = {"na",      "n/a",   "n.a.",      "nan",      "-nan",      "null", "none",
                                        "nil",     "-",     "--",        "–",        "—",         "?",    "inf",
                                        "-inf",    "+inf",  "undefined", "infinity", "-infinity", "#n/a", "#div/0!",
                                        "#value!", "#num!", "#ref!",     "#name?"};
    if (!cell || g_ascii_isdigit(cell[*cell == '-']))
        return !cell;
    char first = g_ascii_tolower(*cell);
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (first == *WORDS[i] && g_ascii_strcasecmp(cell, WORDS[i]) == 0)
            return true;
    return false;
}

static bool skip(const char **text, const char *prefix)
{
    bool is_there = g_str_has_prefix(*text, prefix);
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

static void copy_digits(const char **from, char **to)
{
    while (g_ascii_isdigit(**from))
        *(*to)++ = *(*from)++;
}

static void copy_whole_part(const char **from, char **to, char mark)
{
    size_t leading = strspn(*from, DIGITS);
    bool may_group = leading >= 1 && leading <= GROUP && **from != '0';
    copy_digits(from, to);
    while (may_group) {
        size_t gap = **from == (mark == '.' ? ',' : '.') || **from == '\'' ? 1 : blank_length(*from);
        if (g_str_has_prefix(*from, SWISS_MARK))
            gap = strlen(SWISS_MARK);
        may_group = gap > 0 && strspn(*from + gap, DIGITS) == GROUP;
        if (may_group) {
            *from += gap;
            copy_digits(from, to);
        }
    }
}

static bool read_truth(const char *cell, double *number)
{
    *number = g_ascii_strcasecmp(cell, "true") == 0;
    return *number == 1 || g_ascii_strcasecmp(cell, "false") == 0;
}

/* Dividing would round twice, and 91.8% would not be the 0.918 that a filter names. */
static double hundredth_of(const char *number)
{
    size_t digits = strcspn(number, "eE");
    gint64 exponent = number[digits] ? g_ascii_strtoll(number + digits + 1, NULL, 10) : 0;
    g_autofree char *shifted = g_strdup_printf("%.*se%ld", (int)digits, number, MAX(exponent, G_MININT) - 2);
    return g_ascii_strtod(shifted, NULL);
}

bool cell_to_number(const char *cell, char mark, double *number)
{
    size_t length = strlen(cell);
    if (g_ascii_isalpha(*cell) || length > LONGEST_NUMBER)
        return read_truth(cell, number);
    if (mark == '.' && length > 0 && nearest_double(cell, cell + length, number) == cell + length)
        return isfinite(*number);
    char plain[LONGEST_NUMBER + 1];
    char *to = plain;
    bool is_bracketed = skip(&cell, "(");
    if (is_bracketed || skip(&cell, "-") || skip(&cell, "−"))
        *to++ = '-';
    else
        skip(&cell, "+");
    copy_whole_part(&cell, &to, mark);
    if (*cell == mark) {
        *to++ = '.';
        cell++;
        copy_digits(&cell, &to);
    }
    if (*cell == 'e' || *cell == 'E') {
        *to++ = *cell++;
        if (*cell == '-' || *cell == '+')
            *to++ = *cell++;
        copy_digits(&cell, &to);
    }
    *to = '\0';
    cell += blank_length(cell);
    bool is_percent = skip(&cell, "%");
    char *end;
    *number = g_ascii_strtod(plain, &end);
    bool is_whole = end != plain && !*end;
    if (is_whole && is_percent)
        *number = hundredth_of(plain);
    return is_whole && is_bracketed == skip(&cell, ")") && !*cell && isfinite(*number);
}

bool cell_looks_numeric(const char *cell)
{
    double number;
    return cell_to_number(cell, '.', &number) || cell_to_number(cell, ',', &number);
}

bool cell_is_word(const char *cell)
{
    return cell && *cell && !cell_is_undefined(cell) && !cell_looks_numeric(cell);
}

bool cell_heads_labels(const char *cell)
{
    return g_regex_match_simple("^(id|seed|row|index|#|no\\.?|unnamed: 0)$", cell, G_REGEX_CASELESS, 0);
}

bool cell_heads_names(const char *cell)
{
    return g_regex_match_simple("^(name|file|filename|level|id|label)$", cell, G_REGEX_CASELESS, 0);
}
