#include "formats/levels/spreadsheet_grid.h"

#include "base/text.h"
#include "formats/levels/text.h"
#include "grid/grid.h"

#include <string.h>

enum { MOST_BYTES = 1 << 24, MOST_TITLES = 3, MOST_CELLS = GRID_MAX_SIDE + 1, BLANK = '\1' };

/* Going by its last line, which spares decoding most files. Gives 0 if that is not a row of cells. */
static char find_separator(const bundle_file *file)
{
    gsize end;
    const char *bytes = g_bytes_get_data(file->bytes, &end);
    while (end > 0 && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r'))
        end--;
    for (const char *separator = "\t;, "; end < MOST_BYTES && *separator; separator++) {
        guint cells = 1;
        for (gsize i = end; i > 0 && bytes[i - 1] != '\n'; i--) {
            if (i > 1 && i < end && bytes[i - 1] == '.' && g_ascii_isdigit(bytes[i - 2]) && bytes[i] > '0' &&
                bytes[i] <= '9')
                return 0;
            cells += bytes[i - 1] == *separator;
        }
        if (cells >= SMALLEST_SPREADSHEET_GRID)
            return cells <= MOST_CELLS ? *separator : 0;
    }
    return 0;
}

static GPtrArray *split_cells(const char *line, char separator)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) parts = g_strsplit(line, (char[]){separator, 0}, MOST_CELLS + 1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(g_strdelimit(*part, "\"", ' ')) || separator != ' ')
            g_ptr_array_add(cells, g_strdup(*part));
    return cells;
}

/* Words that cannot be a name for each column. */
static bool is_title(const char *line, const GPtrArray *cells, char separator, guint width)
{
    guint filled = 0;
    for (guint i = 0; i < cells->len; i++)
        filled += *(char *)cells->pdata[i] != '\0';
    bool is_one = separator == ' ' ? g_str_has_prefix(line, "# ") && filled != width + 1 : filled == 1;
    return is_one && g_regex_match_simple("^(?![ ,;\\t]*(true|false)\\b).*[[:alpha:]]{2}", line, G_REGEX_CASELESS, 0);
}

/* 0, 1, 2 from pandas, or V1, V2, V3 from R, perhaps after a blank over the row names. */
static bool counts_columns(const GPtrArray *cells)
{
    guint first = !*(char *)cells->pdata[0];
    guint64 start = 0;
    for (guint i = first; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        guint64 number;
        if (!g_ascii_string_to_unsigned(cell + (*cell == 'V' || *cell == 'X'), 10, 0, G_MAXINT, &number, NULL))
            return false;
        start = i == first ? number : start;
        if (start > 1 || number != start + i - first)
            return false;
    }
    return true;
}

static bool append_row(GString *plain, const GPtrArray *cells, guint first, char separator)
{
    for (guint i = first; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        if (g_ascii_strcasecmp(cell, "true") == 0 || g_ascii_strcasecmp(cell, "false") == 0)
            cell = g_ascii_tolower(*cell) == 't' ? "1" : "0";
        if (g_utf8_strlen(cell, -1) > 1 && !g_ascii_isdigit(cell[*cell == '-']))
            return false;
        g_string_append(plain, *cell ? cell : (char[]){BLANK, 0});
        g_string_append_c(plain, i + 1 < cells->len ? separator : '\n');
    }
    return true;
}

/* Beside the tile that they would stand for, or beside larger numbers, blanks are a table's missing values. */
static bool fill_blanks(char *plain)
{
    char empty = strpbrk(plain, "123456789") ? '0' : '.';
    if (strchr(plain, BLANK) && (strchr(plain, empty) || g_regex_match_simple("\\d\\d", plain, 0, 0)))
        return false;
    g_strdelimit(plain, (char[]){BLANK, 0}, empty);
    return true;
}

char *spreadsheet_grid_cells(const bundle_file *file)
{
    char separator = find_separator(file);
    g_autofree char *text = separator ? text_decode(file->bytes, NULL) : NULL;
    if (!text)
        return NULL;
    for (size_t end = strlen(text); end > 0 && text[end - 1] == '\n'; end--)
        text[end - 1] = '\0';
    guint count = 1;
    const char *last_line = text;
    for (const char *at = text; (at = strchr(at, '\n')); count++)
        last_line = ++at;
    if (count > 2 * GRID_MAX_SIDE + MOST_TITLES)
        return NULL;
    g_autoptr(GPtrArray) last = split_cells(last_line, separator);
    char *rest = text;
    g_autoptr(GString) plain = g_string_new("");
    guint first = 0;
    guint rows = 0;
    for (guint i = 0; i < count; i++) {
        const char *line = strsep(&rest, "\n");
        g_autoptr(GPtrArray) cells = split_cells(line, separator);
        if (cells->len == 0 && (separator != ' ' || plain->len == 0))
            continue;
        if (plain->len == 0 && i < MOST_TITLES &&
            (is_title(line, cells, separator, last->len) || text_line_is_size(line, last->len, count - i - 1)))
            continue;
        if (cells->len != last->len || cells->len < SMALLEST_SPREADSHEET_GRID + first)
            return NULL;
        if (plain->len == 0 && counts_columns(cells))
            first = !*(char *)cells->pdata[0];
        else if (!append_row(plain, cells, first, separator))
            return NULL;
        rows++;
    }
    /* Among characters, a run of spaces is floor. */
    if (separator == ' ' && !strpbrk(plain->str, "0123456789") && rows == count)
        return NULL;
    return fill_blanks(plain->str) ? g_string_free(g_steal_pointer(&plain), false) : NULL;
}
