#include "cli/terminal.h"

#include "analyses/printing.h"
#include "base/text.h"

#include <math.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, MAP_COLUMNS = 32, MAP_LINES = 16, LABEL_WIDTH = 8, CELL_FIELDS = 4 };

void terminal_print(FILE *stream, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) safe = g_string_new("");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(safe, g_unichar_iscntrl(character) && *at != '\n' && *at != '\t' ? '?' : character);
    }
    (void)fputs(safe->str, stream);
}

void terminal_show_progress(const json_t *job)
{
    if (!isatty(STDERR_FILENO))
        return;
    g_autoptr(GString) line = g_string_new("\r\033[K");
    gint64 done = json_get_integer(job, "done", 0);
    gint64 total = json_get_integer(job, "total", 0);
    if (total > 0) {
        for (int i = 0; i < BAR_WIDTH; i++)
            g_string_append(line, i < BAR_WIDTH * done / total ? "█" : "░");
        g_string_append_printf(line, " %s of %s", count_text((guint64)done).text, count_text((guint64)total).text);
    }
    if (json_object_get(job, "seconds_left"))
        g_string_append_printf(line, ", %.0f s left", ceil(json_get_number(job, "seconds_left", 0)));
    (void)fputs(line->str, stderr);
}

json_t *terminal_plot_options(const json_t *job)
{
    const json_t *tables = json_object_get(job, "tables");
    const json_t *metrics = json_object_get(json_array_get(tables, 0), "metrics");
    bool is_range = json_is_object(json_object_get(json_object_get(job, "result"), "metrics"));
    if (!is_range || json_array_size(tables) != 1 || json_array_size(metrics) < 2)
        return NULL;
    return json_pack("{s:O, s:O, s:s, s:i, s:i, s:b}", "x", json_array_get(metrics, 0), "y", json_array_get(metrics, 1),
                     "shape", "square", "x_bins", MAP_COLUMNS, "y_bins", MAP_LINES, "fit", true);
}

/* Darker shades and brighter colours both mean more, so the map reads with colour or without. */
static void append_cell(GString *map, json_int_t count, json_int_t most)
{
    static const char *const SHADES[] = {"░░", "░░", "▒▒", "▒▒", "▓▓", "▓▓", "██", "██"};
    static const int COLOURS[] = {61, 67, 31, 30, 36, 71, 149, 220};
    if (count == 0) {
        g_string_append(map, "  ");
        return;
    }
    size_t level = (size_t)(sqrt((double)count / (double)most) * (G_N_ELEMENTS(SHADES) - 0.5));
    if (isatty(STDOUT_FILENO) && !g_getenv("NO_COLOR"))
        g_string_append_printf(map, "\033[38;5;%dm%s\033[0m", COLOURS[level], SHADES[level]);
    else
        g_string_append(map, SHADES[level]);
}

static char *end_of_axis(const json_t *plot, const char *axis, size_t end)
{
    return print_value(json_array_get(json_object_get(json_object_get(plot, axis), "range"), end));
}

static json_int_t read_counts(const json_t *cells, json_int_t counts[MAP_LINES][MAP_COLUMNS])
{
    json_int_t most = 0;
    for (size_t i = 0; i < json_array_size(cells); i += CELL_FIELDS) {
        size_t column = (size_t)json_integer_value(json_array_get(cells, i)) % MAP_COLUMNS;
        size_t line = (size_t)json_integer_value(json_array_get(cells, i + 1)) % MAP_LINES;
        counts[line][column] = MAX(json_integer_value(json_array_get(cells, i + 2)), 0);
        most = MAX(most, counts[line][column]);
    }
    return most;
}

void terminal_show_heat_map(const json_t *plot)
{
    json_int_t counts[MAP_LINES][MAP_COLUMNS] = {0};
    json_int_t most = read_counts(json_object_get(plot, "cells"), counts);
    if (most == 0)
        return;
    g_autofree char *title =
        g_strdup_printf("%*s %s\n", LABEL_WIDTH, "", json_get_text(json_object_get(plot, "y"), "column", ""));
    terminal_print(stdout, title);
    g_autoptr(GString) map = g_string_new("");
    for (int line = MAP_LINES - 1; line >= 0; line--) {
        g_autofree char *label = line % (MAP_LINES - 1) == 0 ? end_of_axis(plot, "y", line > 0) : NULL;
        g_string_append_printf(map, "%*s %s", LABEL_WIDTH, label ? label : "", label ? "┤" : "│");
        for (int column = 0; column < MAP_COLUMNS; column++)
            append_cell(map, counts[line][column], most);
        g_string_append_c(map, '\n');
    }
    g_string_append_printf(map, "%*s └", LABEL_WIDTH, "");
    for (int column = 0; column < MAP_COLUMNS; column++)
        g_string_append(map, "──");
    printf("%s\n", map->str);
    g_autofree char *left = end_of_axis(plot, "x", 0);
    g_autofree char *right = end_of_axis(plot, "x", 1);
    g_autofree char *legend = g_strdup_printf(
        "%*s  %-*s%-*s%*s\n%*s  %s samples drawn; the fullest bin holds %s.\n\n", LABEL_WIDTH, "", MAP_COLUMNS - 4,
        left, MAP_COLUMNS - 4, json_get_text(json_object_get(plot, "x"), "column", ""), 8, right, LABEL_WIDTH, "",
        count_text((guint64)json_get_integer(plot, "plotted", 0)).text, count_text((guint64)most).text);
    terminal_print(stdout, legend);
}
