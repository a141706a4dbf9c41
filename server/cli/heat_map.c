#include "cli/heat_map.h"

#include "analyses/printing.h"
#include "base/text.h"
#include "cli/terminal.h"

#include <math.h>
#include <unistd.h>

enum { MOST_COLUMNS = 32, MOST_LINES = 16, MOST_CHARACTERS = 2 * MOST_COLUMNS, LABEL_WIDTH = 8, CELL_FIELDS = 4 };

json_t *heat_map_plot_options(const json_t *job, const json_t *command_options)
{
    const json_t *tables = json_object_get(job, "tables");
    const json_t *metrics = json_object_get(json_array_get(tables, 0), "metrics");
    bool is_range = json_is_object(json_object_get(json_object_get(job, "result"), "metrics"));
    if (!is_range || json_array_size(tables) != 1 || json_array_size(metrics) < 2)
        return NULL;
    const char *log = json_get_text(command_options, "log", "");
    return json_pack("{s:O, s:O, s:s, s:i, s:i, s:b, s:b, s:b, s:b}", "x", json_array_get(metrics, 0), "y",
                     json_array_get(metrics, 1), "shape", "square", "x_bins", MOST_COLUMNS, "y_bins", MOST_LINES, "fit",
                     true, "x_log", strchr(log, 'x') != NULL, "y_log", strchr(log, 'y') != NULL, "tails",
                     json_get_flag(command_options, "tails"));
}

/* Darker shades and brighter colours both mean more, so the map reads with colour or without. */
static void append_cell(GString *map, double count, double most, int width)
{
    static const char *const SHADES[] = {"░", "░", "▒", "▒", "▓", "▓", "█", "█"};
    static const int COLOURS[] = {61, 67, 31, 30, 36, 71, 149, 220};
    size_t level = (size_t)(sqrt(count / most) * (G_N_ELEMENTS(SHADES) - 0.5));
    bool is_coloured = count > 0 && isatty(STDOUT_FILENO) && !g_getenv("NO_COLOR");
    if (is_coloured)
        g_string_append_printf(map, "\033[38;5;%dm", COLOURS[level]);
    for (int i = 0; i < width; i++)
        g_string_append(map, count > 0 ? SHADES[level] : " ");
    if (is_coloured)
        g_string_append(map, "\033[0m");
}

/* On a lattice, the range ends half a step past its last point, and the point is the better label. */
static char *end_of_axis(const json_t *axis, size_t end)
{
    double step = json_get_flag(axis, "log") ? 0 : json_get_number(axis, "step", 0);
    double value = json_number_value(json_array_get(json_object_get(axis, "range"), end)) + (end ? -step : step) / 2;
    const json_t *choices = json_object_get(axis, "choices");
    double place = rint(value - json_get_number(choices, "first", 0));
    const char *name =
        place >= 0 ? json_string_value(json_array_get(json_object_get(choices, "names"), (size_t)place)) : NULL;
    if (name)
        return g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LABEL_WIDTH));
    json_auto_t *number = json_measure(fabs(value) < step / 4 ? 0 : value);
    return print_value(number);
}

static char *title_of(const json_t *axis)
{
    return g_strconcat(json_get_text(axis, "column", ""), json_get_flag(axis, "log") ? " (log)" : "", NULL);
}

static int bins_of(const json_t *axis, int most)
{
    return CLAMP((int)json_array_size(json_object_get(axis, "histogram")), 1, most);
}

static double read_counts(const json_t *cells, double counts[MOST_LINES][MOST_COLUMNS])
{
    double most = 0;
    for (size_t i = 0; i < json_array_size(cells); i += CELL_FIELDS) {
        size_t column = (size_t)json_integer_value(json_array_get(cells, i)) % MOST_COLUMNS;
        size_t line = (size_t)json_integer_value(json_array_get(cells, i + 1)) % MOST_LINES;
        counts[line][column] = fmax(json_number_value(json_array_get(cells, i + 2)), 0);
        most = fmax(most, counts[line][column]);
    }
    return most;
}

/* Few bins are drawn larger, so that the map is always about the same size. */
static void show_map(const json_t *x, const json_t *y, double counts[MOST_LINES][MOST_COLUMNS], double most)
{
    int columns = bins_of(x, MOST_COLUMNS);
    int width = MOST_CHARACTERS / columns;
    int height = MOST_LINES / bins_of(y, MOST_LINES);
    int top = bins_of(y, MOST_LINES) * height - 1;
    g_autoptr(GString) map = g_string_new("");
    for (int line = top; line >= 0; line--) {
        g_autofree char *label = line == 0 || line == top ? end_of_axis(y, line > 0) : NULL;
        g_string_append_printf(map, "%*s %s", LABEL_WIDTH, label ? label : "", label ? "┤" : "│");
        for (int column = 0; column < columns; column++)
            append_cell(map, counts[line / height][column], most, width);
        g_string_append_c(map, '\n');
    }
    g_string_append_printf(map, "%*s └", LABEL_WIDTH, "");
    for (int i = 0; i < columns * width; i++)
        g_string_append(map, "─");
    printf("%s\n", map->str);
    g_autofree char *left = end_of_axis(x, 0);
    g_autofree char *right = end_of_axis(x, 1);
    g_autofree char *title = title_of(x);
    int half = (columns * width - LABEL_WIDTH) / 2;
    g_autofree char *labels = g_strdup_printf("%*s  %-*s%-*s%*s\n", LABEL_WIDTH, "", half, left, half, title,
                                              columns * width - 2 * half, right);
    terminal_print(stdout, labels);
}

static void append_tails(GString *text, const json_t *axis)
{
    static const char *const SIDES[] = {"below", "above"};
    for (size_t end = 0; end < G_N_ELEMENTS(SIDES); end++) {
        gint64 rows = json_get_integer(axis, SIDES[end], 0);
        if (rows == 0)
            continue;
        g_autofree char *edge = end_of_axis(axis, end);
        g_autofree char *extreme = print_value(json_object_get(axis, end ? "max" : "min"));
        g_string_append_printf(text, "%*s  %s beyond the plot, with %s %s %s (as far as %s).\n", LABEL_WIDTH, "",
                               count_text((guint64)rows).text, json_get_text(axis, "column", ""), SIDES[end], edge,
                               extreme);
    }
}

static void show_caption(const json_t *plot, gint64 samples, double most)
{
    gint64 rows = json_get_integer(plot, "rows", 0);
    gint64 plotted = json_get_integer(plot, "plotted", 0);
    gint64 beyond = json_get_integer(plot, "beyond", 0);
    g_autoptr(GString) text = g_string_new("");
    g_string_append_printf(text, "%*s  %s samples drawn; the fullest bin holds %s.\n", LABEL_WIDTH, "",
                           count_text((guint64)plotted).text, count_text((guint64)ceil(most)).text);
    if (rows < samples)
        g_string_append_printf(text,
                               "%*s  The plot is of the first %s, and the figures are of all. --data plots all.\n",
                               LABEL_WIDTH, "", count_text((guint64)rows).text);
    if (rows > plotted + beyond)
        g_string_append_printf(text, "%*s  %s not drawn, for lack of a value on one axis or both.\n", LABEL_WIDTH, "",
                               count_text((guint64)(rows - plotted - beyond)).text);
    append_tails(text, json_object_get(plot, "x"));
    append_tails(text, json_object_get(plot, "y"));
    if (beyond > 0)
        g_string_append_printf(text, "%*s  To draw them too, add --log x, --log y or --tails.\n", LABEL_WIDTH, "");
    g_string_append_c(text, '\n');
    terminal_print(stdout, text->str);
}

void heat_map_show(const json_t *plot, gint64 samples)
{
    double counts[MOST_LINES][MOST_COLUMNS] = {0};
    double most = read_counts(json_object_get(plot, "cells"), counts);
    if (most == 0)
        return;
    g_autofree char *up = title_of(json_object_get(plot, "y"));
    g_autofree char *title = g_strdup_printf("%*s %s\n", LABEL_WIDTH, "", up);
    terminal_print(stdout, title);
    show_map(json_object_get(plot, "x"), json_object_get(plot, "y"), counts, most);
    show_caption(plot, samples, most);
}
