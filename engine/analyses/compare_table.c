#include "analyses/compare_table.h"

#include "base/text.h"
#include "formats/writers/table_csv.h"

#include <math.h>

enum { MOST_DECIMALS = 12 };

/* A repeated name gets its place, as in the CSV of rows. */
static char *label_of(const json_t *sources, size_t index)
{
    const char *name = json_get_text(json_array_get(sources, index), "name", "");
    for (size_t i = 0; i < index; i++)
        if (g_str_equal(name, json_get_text(json_array_get(sources, i), "name", "")))
            return g_strdup_printf("%s (%zu)", name, index + 1);
    return g_strdup(name);
}

static double figure_of(const json_t *source, const char *kind, const char *metric)
{
    const json_t *figure = json_object_get(json_object_get(source, kind), metric);
    return json_is_number(figure) ? json_number_value(figure) : NAN;
}

static json_t *as_csv(const json_t *sources, json_t *metrics)
{
    static const char *const KINDS[] = {"means", "sds", "counts"};
    static const char *const ENDINGS[] = {"_mean", "_sd", "_n"};
    g_autoptr(GString) csv = g_string_new("source");
    const char *metric;
    json_t *unused;
    json_object_foreach(metrics, metric, unused)
        for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++) {
            g_autofree char *heading = g_strconcat(metric, ENDINGS[kind], NULL);
            csv_append_text(g_string_append_c(csv, ','), heading);
        }
    for (size_t i = 0; i < json_array_size(sources); i++) {
        g_autofree char *label = label_of(sources, i);
        csv_append_text(g_string_append_c(csv, '\n'), label);
        json_object_foreach(metrics, metric, unused)
            for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++) {
                double figure = figure_of(json_array_get(sources, i), KINDS[kind], metric);
                g_string_append_printf(csv, ",%s", isnan(figure) ? "" : number_text(figure).text);
            }
    }
    return json_sprintf("%s\n", csv->str);
}

/* In braces, since a line's leading [ or * would otherwise belong to the \\ before it. */
static void latex_append_text(GString *latex, const char *text)
{
    static const char SYMBOLS[] = "\\~^<>|";
    static const char *const COMMANDS[] = {"backslash", "asciitilde", "asciicircum", "less", "greater", "bar"};
    g_string_append_c(latex, '{');
    for (; *text; text++) {
        const char *symbol = strchr(SYMBOLS, *text);
        if (symbol)
            g_string_append_printf(latex, "\\text%s{}", COMMANDS[symbol - SYMBOLS]);
        else if (strchr("&%$#_{}", *text))
            g_string_append_printf(latex, "\\%c", *text);
        else
            g_string_append_c(latex, g_ascii_iscntrl(*text) ? ' ' : *text);
    }
    g_string_append_c(latex, '}');
}

/* A column shows two digits of its smallest deviation or, with none, three of its smallest mean. */
static int decimals_for(const json_t *sources, const char *metric)
{
    double decimals = 0;
    for (size_t i = 0; i < json_array_size(sources); i++) {
        double deviation = figure_of(json_array_get(sources, i), "sds", metric);
        double mean = figure_of(json_array_get(sources, i), "means", metric);
        if (deviation > 0)
            decimals = fmax(decimals, 1 - floor(log10(deviation)));
        else if (mean != round(mean))
            decimals = fmax(decimals, 2 - floor(log10(fabs(mean))));
    }
    return (int)fmin(decimals, MOST_DECIMALS);
}

static void latex_append_cell(GString *latex, const json_t *source, const char *metric, int decimals)
{
    double mean = figure_of(source, "means", metric);
    double deviation = figure_of(source, "sds", metric);
    if (isnan(mean))
        g_string_append(latex, " & --");
    else if (isnan(deviation))
        g_string_append_printf(latex, " & $%.*f$", decimals, mean);
    else
        g_string_append_printf(latex, " & $%.*f \\pm %.*f$", decimals, mean, decimals, deviation);
}

static json_t *as_latex(const json_t *sources, json_t *metrics)
{
    g_autofree char *columns = g_strnfill(json_object_size(metrics), 'r');
    g_autoptr(GString) latex = g_string_new("");
    g_string_append_printf(latex, "\\begin{tabular}{l%s}\n\\hline\nSource", columns);
    const char *metric;
    json_t *unused;
    json_object_foreach(metrics, metric, unused)
        latex_append_text(g_string_append(latex, " & "), metric);
    g_string_append(latex, " \\\\\n\\hline\n");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        g_autofree char *label = label_of(sources, i);
        latex_append_text(latex, label);
        json_object_foreach(metrics, metric, unused)
            latex_append_cell(latex, json_array_get(sources, i), metric, decimals_for(sources, metric));
        g_string_append(latex, " \\\\\n");
    }
    return json_sprintf("%s\\hline\n\\end{tabular}\n", latex->str);
}

json_t *mean_table_of(const json_t *sources)
{
    json_t *metrics = json_object_get(json_array_get(sources, 0), "sds");
    return json_pack("{s:o, s:o}", "csv", as_csv(sources, metrics), "latex", as_latex(sources, metrics));
}
