#include "analyses/checking/diff_report.h"

#include "analyses/checking/pictures.h"
#include "analyses/printing.h"
#include "base/text.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { MOST_EXAMPLES = 6, MOST_PRINTED_SEEDS = 12 };

/* Student's interval for the mean of the pairs' differences. */
static json_t *change_to_json(const paired_change *change, bool is_category)
{
    double count = (double)change->differences.count;
    double mean = is_category ? NAN : summary_mean(&change->differences);
    double reach =
        count > 1 ? gsl_cdf_tdist_Pinv(0.975, count - 1) * summary_deviation(&change->differences) / sqrt(count) : NAN;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:I, s:I}", "before",
                     json_measure(is_category ? NAN : summary_mean(&change->sides[OLD])), "after",
                     json_measure(is_category ? NAN : summary_mean(&change->sides[NEW])), "change", json_measure(mean),
                     "low", json_measure(mean - reach), "high", json_measure(mean + reach), "changed",
                     (json_int_t)change->changed, "count", (json_int_t)change->differences.count);
}

static json_t *show_example(const diff *diff, size_t row, const json_t *stages, GError **error)
{
    json_auto_t *example = json_pack("{s:O*}", "stage", json_array_get(stages, row));
    for (int side = diff->has_baseline ? NEW : OLD; side <= NEW; side++) {
        json_t *sample = sampler_fetch(diff->study.sampler, diff->study.sources[side], diff->listed[side], row, error);
        if (json_object_set_new(example, side == OLD ? "before" : "after", sample) < 0)
            return NULL;
        json_object_del(sample, "row");
        json_object_del(json_object_get(sample, "metrics"), "hash");
        json_object_del(json_object_get(sample, "metrics"), "seconds");
        json_copy_member(example, sample, "seed");
    }
    picture_mark_differences(json_object_get(json_object_get(example, "before"), "picture"),
                             json_object_get(json_object_get(example, "after"), "picture"));
    return json_incref(example);
}

json_t *diff_report(const diff *diff, json_t *stages, GError **error)
{
    json_auto_t *seeds = json_array();
    json_auto_t *examples = json_array();
    for (size_t row = 0; row < diff->listed[NEW]->rows; row++) {
        typed_seed seed = batch_seed(diff->listed[NEW], row);
        json_array_append_new(seeds, seed_to_json(&seed));
        if (row < MOST_EXAMPLES && json_array_append_new(examples, show_example(diff, row, stages, error)) < 0)
            return NULL;
    }
    json_auto_t *metrics = json_object();
    for (guint i = 1; i < diff->rules[NEW]->metrics->len; i++) {
        const metric *each = batch_metric(diff->rules[NEW], i);
        if (diff->changes[i].differences.count > 0)
            json_object_set_new(metrics, each->name, change_to_json(&diff->changes[i], each->choices != NULL));
    }
    json_auto_t *seconds = json_incref(json_object_get(metrics, "seconds"));
    json_object_del(metrics, "seconds");
    if (diff->both_failing > 0)
        study_remark(&diff->study, "%s seeds fail in both versions, and count as unchanged.",
                     count_text(diff->both_failing).text);
    return json_pack("{s:I, s:I, s:O, s:O, s:I, s:I, s:O, s:O*, s:O, s:s*}", "samples", (json_int_t)diff->samples,
                     "changed", (json_int_t)diff->changed, "seeds", seeds, "stages", stages, "newly_failing",
                     (json_int_t)diff->newly_failing, "no_longer_failing", (json_int_t)diff->no_longer_failing,
                     "metrics", metrics, "seconds", seconds, "examples", examples, "failed_check",
                     diff->changed > 0 ? "Some seeds have changed." : NULL);
}

static void print_seeds(const json_t *result, GString *text)
{
    const json_t *seeds = json_object_get(result, "seeds");
    for (size_t i = 0; i < MIN(json_array_size(seeds), MOST_PRINTED_SEEDS); i++) {
        g_autofree char *spelled = json_is_string(json_array_get(seeds, i))
                                       ? g_strdup(json_string_value(json_array_get(seeds, i)))
                                       : json_to_text(json_array_get(seeds, i));
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "Seeds: ", spelled);
    }
    g_string_append(text, json_array_size(seeds) > MOST_PRINTED_SEEDS ? " and more, which --json lists\n" : "\n");
    json_auto_t *by_stage = json_object();
    size_t index;
    json_t *stage;
    json_array_foreach(json_object_get(result, "stages"), index, stage)
        json_object_set_new(by_stage, json_string_value(stage),
                            json_integer(json_get_integer(by_stage, json_string_value(stage), 0) + 1));
    if (json_object_size(by_stage) > 0) {
        print_assignments(g_string_append(text, "Seeds by the stage at which they first differ: "), by_stage);
        g_string_append_c(text, '\n');
    }
    for (const char *const *key = (const char *const[]){"newly_failing", "no_longer_failing", NULL}; *key; key++)
        if (json_get_integer(result, *key, 0) > 0)
            g_string_append_printf(text, "%s of them %s.\n",
                                   count_text((guint64)json_get_integer(result, *key, 0)).text,
                                   g_str_has_prefix(*key, "newly") ? "now fail" : "no longer fail");
}

static void print_example(const json_t *example, GString *text)
{
    for (const char *const *side = (const char *const[]){"before", "after", NULL}; *side; side++) {
        json_auto_t *sample = json_deep_copy(json_object_get(example, *side));
        if (!sample)
            continue;
        if (g_str_equal(*side, "before"))
            json_object_del(json_object_get(sample, "picture"), "differing");
        g_autoptr(GString) drawn = g_string_new("");
        picture_print(json_object_get(sample, "picture"), "  ", drawn);
        if (drawn->len > 0 || json_object_get(sample, "error"))
            g_string_append_printf(text, "\nSeed %s, %s%s%s\n%s", seed_text(seed_get(example, "seed")).spelling, *side,
                                   json_object_get(sample, "error") ? ": " : "", json_get_text(sample, "error", ""),
                                   drawn->str);
    }
}

void diff_print(const json_t *result, GString *text)
{
    g_string_append_printf(text, "%s of %s seeds changed.\n",
                           count_text((guint64)json_get_integer(result, "changed", 0)).text,
                           count_text((guint64)json_get_integer(result, "samples", 0)).text);
    if (json_get_integer(result, "changed", 0) > 0) {
        print_seeds(result, text);
        print_example(json_array_get(json_object_get(result, "examples"), 0), text);
    }
    json_auto_t *lines =
        json_get_integer(result, "changed", 0) > 0 ? json_copy(json_object_get(result, "metrics")) : json_object();
    json_copy_member(lines, result, "seconds");
    if (json_object_size(lines) > 0)
        print_table(g_string_append_c(text, '\n'), lines,
                    (const char *const[]){"metric", "before", "after", "change", "low", "high", "changed", NULL});
}
