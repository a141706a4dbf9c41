#include "content/printed_rows.h"

#include <math.h>
#include <string.h>

static const char SEPARATORS[] = " \t,;";

/* Drops a terminal's escape sequences, and carriage returns. */
static char *plain_text(const char *text)
{
    char *plain = g_malloc(strlen(text) + 1);
    char *end = plain;
    while (*text) {
        size_t length = strcspn(text, "\033\r");
        end = mempcpy(end, text, length);
        text += length;
        if (*text == '\033' && text[1] == '[')
            text += 2 + strspn(text + 2, "0123456789;?");
        text += *text != '\0';
    }
    *end = '\0';
    return plain;
}

/* Blanks at the ends of lines are cells, unless the lines make a rectangle without them and hold no other space. */
static void drop_litter(char **lines, size_t count)
{
    long width = g_utf8_strlen(lines[0], (gssize)strcspn(lines[0], " \t"));
    for (size_t y = 0; y < count; y++) {
        size_t length = strcspn(lines[y], " \t");
        if (lines[y][length + strspn(lines[y] + length, " \t")] || g_utf8_strlen(lines[y], (gssize)length) != width)
            return;
    }
    for (size_t y = 0; y < count && width > 0; y++)
        g_strchomp(lines[y]);
}

/* NULL unless the line is two or more numbers. */
static json_t *read_numbers(const char *line)
{
    json_auto_t *cells = json_array();
    for (char *end; *(line += strspn(line, SEPARATORS)); line = end) {
        double number = g_ascii_strtod(line, &end);
        if (end == line || !isfinite(number) || !strchr(SEPARATORS, *end))
            return NULL;
        json_array_append_new(cells, json_measure(number));
    }
    return json_array_size(cells) > 1 ? json_incref(cells) : NULL;
}

/* Whether every second character of every line is the same separator, as in "# . #". */
static bool is_spaced(char **lines, size_t count)
{
    char separator = *lines[0] ? *g_utf8_next_char(lines[0]) : '\0';
    if (!separator || !strchr(SEPARATORS, separator) || g_utf8_strlen(lines[0], -1) < 3)
        return false;
    for (size_t y = 0; y < count; y++)
        for (const char *at = lines[y]; *at && *(at = g_utf8_next_char(at)); at++)
            if (*at != separator)
                return false;
    return true;
}

static json_t *read_characters(const char *line, bool skips_every_second)
{
    if (!skips_every_second)
        return json_string_nocheck(line);
    g_autoptr(GString) cells = g_string_new("");
    for (const char *at = line; *at; at = g_utf8_next_char(at), at += *at != '\0')
        g_string_append_unichar(cells, g_utf8_get_char(at));
    return json_string_nocheck(cells->str);
}

typedef struct span {
    size_t first, end;
} span;

static span longest_even_span(const long *widths, size_t count)
{
    span longest = {0, 0};
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && widths[end] == widths[first])
            end++;
        if (widths[first] != 0 && end - first > longest.end - longest.first)
            longest = (span){first, end};
    }
    return longest;
}

/* "Seed: 7" and "80 24" are remarks. A line of the map's own characters is a row of the wrong length. */
static bool is_remark(const char *line, char **lines, span map)
{
    bool is_foreign = !line[strspn(line, " \t")];
    for (const char *at = line; *at && !is_foreign; at++) {
        is_foreign = g_ascii_isalnum(*at);
        for (size_t y = map.first; y < map.end && is_foreign; y++)
            is_foreign = !strchr(lines[y], *at);
    }
    return is_foreign && g_regex_match_simple("[A-Za-z]{3}|^[A-Za-z]+ ?[:=]|^\\s*(\\d+[ ,x]*){0,2}$", line, 0, 0);
}

static bool is_size(const json_t *numbers, long width, span map)
{
    double one = json_number_value(json_array_get(numbers, 0));
    double other = json_number_value(json_array_get(numbers, 1));
    return json_array_size(numbers) == 2 && one * other == (double)labs(width) * (double)(map.end - map.first);
}

static bool is_rule(const char *line)
{
    return strchr("-=*", *line) && !line[strspn(line, (char[]){*line, '\0'})];
}

/* The whole, unless its longest stretch of equal lines has only remarks around it. */
static span find_map(char **lines, const json_t *numbers, span whole)
{
    enum { FEWEST_ROWS = 2 };
    g_autofree long *widths = g_new0(long, whole.end + 1);
    for (size_t y = whole.first; y < whole.end; y++) {
        size_t cells = json_array_size(json_array_get(numbers, y));
        widths[y] = cells > 0 ? -(long)cells : g_utf8_strlen(lines[y], -1);
    }
    span map = longest_even_span(widths, whole.end);
    bool has_words = false;
    for (size_t y = whole.first; y < whole.end; y++) {
        if ((y >= map.first && y < map.end) || (has_words && is_rule(lines[y])))
            continue;
        if (!is_remark(lines[y], lines, map) && !is_size(json_array_get(numbers, y), widths[map.first], map))
            return whole;
        has_words = true;
    }
    /* Two lines of a poem may be equally long. */
    return map.end - map.first >= MAX(FEWEST_ROWS + 1, (whole.end - whole.first) / 2) ||
                   (map.end - map.first >= FEWEST_ROWS && !g_regex_match_simple("[a-z]{3}", lines[map.first], 0, 0))
               ? map
               : whole;
}

json_t *printed_rows(const char *text)
{
    g_autofree char *plain = plain_text(text);
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    span whole = {0, g_strv_length(lines)};
    while (whole.first < whole.end && !*lines[whole.first])
        whole.first++;
    while (whole.first < whole.end && !*lines[whole.end - 1])
        whole.end--;
    json_t *rows = json_array();
    if (whole.first == whole.end)
        return rows;
    json_auto_t *numbers = json_array();
    for (size_t y = 0; y < whole.end; y++)
        json_array_append_new(numbers, read_numbers(lines[y]) ?: json_null());
    span map = find_map(lines, numbers, whole);
    bool is_of_numbers = true;
    for (size_t y = map.first; y < map.end; y++)
        is_of_numbers &= json_is_array(json_array_get(numbers, y));
    drop_litter(lines + map.first, map.end - map.first);
    bool has_spaces = !is_of_numbers && is_spaced(lines + map.first, map.end - map.first);
    for (size_t y = map.first; y < map.end; y++)
        json_array_append_new(rows, is_of_numbers ? json_incref(json_array_get(numbers, y))
                                                  : read_characters(lines[y], has_spaces));
    return rows;
}
