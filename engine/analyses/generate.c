/* generate: the sample that a seed makes, with its metrics. */
#include "analyses/analysis.h"
#include "analyses/printing.h"
#include "base/error.h"

static const option OPTIONS[] = {
    {"count", OPTION_INTEGER, "How many samples to make, from this seed and the ones after it.", "1", 1, 1000},
    {NULL},
};

static batch *plan(const study *study, GError **error)
{
    settings chosen;
    batch *rows = study_batch(study, study->sources[0], &chosen, NULL, error);
    typed_seed first = seed_get(study->options, "seed");
    for (guint i = 0; rows && i < json_get_integer(study->options, "count", 1); i++)
        batch_add_row(rows, seed_after(&first, i), chosen.values);
    return rows;
}

static bool check(const study *study, GError **error)
{
    g_autoptr(batch) rows = plan(study, error);
    return rows != NULL;
}

/* A row that failed has no picture, so it is made again for what it printed. */
static json_t *show_row(const study *study, const table *made, size_t row, GError **error)
{
    const row_note *note = table_note(made, row);
    if (note && note->failure && !note->timed_out && made->rows > 1)
        return sampler_fetch(study->sampler, study->sources[0], made->batch, row, error);
    json_t *sample = table_row_to_json(made, row);
    json_object_set(sample, "picture", note ? note->picture : NULL);
    if (json_get_flag(json_object_get(sample, "picture"), "failed"))
        study_remark(study, "%s", json_get_text(json_object_get(sample, "picture"), "text", ""));
    return sample;
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(batch) rows = plan(study, error);
    if (!rows)
        return NULL;
    g_autoptr(table) made = sampler_measure(study->sampler, study->sources[0], rows, TABLE_DRAWN, error);
    if (!made)
        return NULL;
    json_auto_t *samples = json_array();
    bool any_succeeded = false;
    for (size_t row = 0; row < rows->rows; row++) {
        json_t *sample = show_row(study, made, row, error);
        if (!sample)
            return NULL;
        json_object_del(sample, "row");
        json_copy_member(sample, json_object_get(sample, "picture"), "rows");
        json_copy_member(sample, json_object_get(sample, "picture"), "output");
        json_array_append_new(samples, sample);
        any_succeeded = any_succeeded || !json_object_get(sample, "error");
    }
    json_t *first = json_array_get(samples, 0);
    if (!any_succeeded)
        return fail_null(error, ERROR_INPUT, "The sample with seed %s failed: %s",
                         seed_text(batch_seed(rows, 0)).spelling, json_get_text(first, "error", ""));
    json_t *result = json_copy(first);
    if (rows->rows > 1)
        json_object_set(result, "samples", samples);
    return result;
}

static void print_graph(const json_t *picture, GString *text)
{
    const json_t *nodes = json_object_get(picture, "nodes");
    size_t index;
    json_t *edge;
    json_array_foreach(json_object_get(picture, "edges"), index, edge) {
        size_t from = (size_t)json_get_integer(edge, "from", 0);
        size_t to = (size_t)json_get_integer(edge, "to", 0);
        g_string_append_printf(
            text, "%zu %s %s %zu %s%s\n", from, json_get_text(json_array_get(nodes, from), "label", ""),
            json_get_flag(picture, "is_directed") ? "->" : "--", to,
            json_get_text(json_array_get(nodes, to), "label", ""), json_get_flag(edge, "is_door") ? " (door)" : "");
    }
}

static void print_sample(const json_t *sample, GString *text)
{
    const json_t *rows = json_object_get(sample, "rows");
    for (size_t y = 0; y < json_array_size(rows); y++)
        g_string_append_printf(
            text, "%s\n", json_is_string(json_array_get(rows, y)) ? json_string_value(json_array_get(rows, y)) : "");
    const json_t *picture = json_object_get(sample, "picture");
    g_autofree char *record = json_dumps(json_object_get(picture, "value"), JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    print_graph(picture, text);
    const char *texts[] = {record, json_get_text(picture, "text", NULL), json_get_text(sample, "output", NULL),
                           json_get_text(sample, "error", NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i])
            g_string_append_printf(text, "%s%s", texts[i], g_str_has_suffix(texts[i], "\n") ? "" : "\n");
    if (json_object_get(sample, "name"))
        g_string_append_printf(text, "%s: ", json_get_text(sample, "name", ""));
    else
        g_string_append_printf(text, "seed %s: ", seed_text(seed_get(sample, "seed")).spelling);
    print_assignments(text, json_object_get(sample, "metrics"));
    g_string_append_c(text, '\n');
}

static void print(const json_t *result, GString *text)
{
    const json_t *samples = json_object_get(result, "samples");
    print_sample(result, text);
    for (size_t i = 1; i < json_array_size(samples); i++)
        print_sample(json_array_get(samples, i), g_string_append_c(text, '\n'));
}

const analysis GENERATE_ANALYSIS = {
    .name = "generate",
    .summary = "Make the sample that a seed gives, with its metrics.",
    .reading = "A seed and the parameters fix a sample, so any row of a run can be made again.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
