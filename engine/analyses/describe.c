/* describe: a source's parameters, metrics and levels. */
#include "analyses/analysis.h"
#include "analyses/printing.h"

static json_t *run(const study *study, GError **error)
{
    return json_copy(study->sources[0]->about->json);
}

static void print_section(GString *text, const char *title, const json_t *lines, const char *const *keys)
{
    if (json_array_size(lines) == 0)
        return;
    g_string_append_printf(text, "%s%s\n", text->len ? "\n" : "", title);
    print_table(text, lines, keys);
}

static void print(const json_t *result, GString *text)
{
    print_section(text, "Parameters", json_object_get(result, "parameters"),
                  (const char *const[]){"name", "type", "default", "min", "max", "held", "choices", NULL});
    print_section(text, "Metrics", json_object_get(result, "metrics"),
                  (const char *const[]){"name", "default", "help", NULL});
    print_section(text, "Items", json_object_get(result, "items"), (const char *const[]){"name", "size", NULL});
}

const analysis DESCRIBE_ANALYSIS = {
    .name = "describe",
    .summary = "List a source's parameters, metrics and levels.",
    .reading = "Parameters are what you can set, and metrics are what can be measured of the result.",
    .min_sources = 1,
    .max_sources = 1,
    .run = run,
    .print = print,
};
