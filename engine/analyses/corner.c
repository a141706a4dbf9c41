/* corner: every metric at once, and what stands out among them. */
#include "analyses/printing.h"
#include "analyses/ranges.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/landmarks.h"

enum { USUAL_SAMPLES = 5000 };

static const option OPTIONS[] = {RANGE_OPTIONS("5,000"), {NULL}};

/* A row's number means nothing outside its run, so each gets its seed, and its name if it has one. */
static void identify_rows(const json_t *list, const batch *rows)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        typed_seed seed = batch_seed(rows, (size_t)json_get_integer(item, "row", 0));
        json_object_update_new(item, json_pack("{s:o, s:s*}", "seed", seed_to_json(&seed), "name",
                                               description_row_name(rows->about, (double)seed.number)));
    }
}

static json_t *run(const study *study, GError **error)
{
    json_auto_t *metrics = range_metrics(study, error);
    g_autoptr(batch) rows = metrics ? range_batch(study, 0, metrics, USUAL_SAMPLES, error) : NULL;
    json_auto_t *filters = rows ? range_filters(study, rows, error) : NULL;
    g_autoptr(cloud) points = filters ? landmarks_cloud(rows, metrics, filters, error) : NULL;
    if (!points)
        return NULL;
    study->sampler->expect(study->sampler, rows->rows);
    if (!study->sampler->stream(study->sampler, study->sources[0], rows, TABLE_SHOWN, cloud_add, points, error))
        return NULL;
    if (points->count == 0)
        return fail_null(error, ERROR_INPUT, "No row %s.",
                         points->undefined > 0 ? "has every metric defined" : "meets the conditions");
    if (points->undefined > 0)
        study_remark(study, "%s rows failed or have an undefined metric, and were left out.",
                     count_text(points->undefined).text);
    if (points->count < points->whole)
        study_remark(study, "The findings come from a random %s of the %s rows, so the rarest outliers may be missed.",
                     count_text(points->count).text, count_text(points->whole).text);
    json_t *result = landmarks_find(points, metrics, NULL, NULL);
    identify_rows(json_object_get(result, "clusters"), rows);
    identify_rows(json_object_get(result, "outliers"), rows);
    return result;
}

static void print(const json_t *result, GString *text)
{
    g_autofree char *holes =
        g_strdup_printf("Holes in %s (x) and %s (y)", json_get_text(result, "x", ""), json_get_text(result, "y", ""));
    const struct {
        const char *key, *title, *columns[6];
    } sections[] = {
        {"pairs", "The most telling pairs", {"x", "y", "score", "correlation", "represents"}},
        {"clusters", "Clusters, each by a typical member", {"share", "seed", "name"}},
        {"outliers", "Outliers", {"isolation", "seed", "name"}},
        {"holes", holes, {"x", "y"}},
    };
    g_string_append_printf(text, "%ld rows\n", json_get_integer(result, "matching", 0));
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const json_t *lines = json_object_get(result, sections[i].key);
        g_string_append_printf(text, "\n%s%s\n", sections[i].title, json_array_size(lines) > 0 ? "" : ": none");
        if (json_array_size(lines) > 0)
            print_table(text, lines, sections[i].columns);
    }
}

const analysis CORNER_ANALYSIS = {
    .name = "corner",
    .summary = "Rank the pairs of metrics, and find clusters, outliers and holes.",
    .reading =
        "Each panel is the range over one pair of metrics; a pair that makes a thin line says the same thing twice.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = range_check,
    .run = run,
    .print = print,
};
