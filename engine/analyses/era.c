/* Expressive range analysis (Smith and Whitehead), and Danesh's randomised form of it. */
#include "analyses/era.h"

#include "analyses/design.h"
#include "analyses/printing.h"
#include "analyses/range_summary.h"
#include "analyses/ranges.h"
#include "base/error.h"
#include "stats/filter.h"

enum { ERA_SAMPLES = 500 };

static const option ERA_OPTIONS[] = {
    {"samples", OPTION_INTEGER, "How many samples to take: 500 of a generator, or every row of files.", NULL, 1,
     MAX_ROWS},
    SEEDS_OPTION,
    {"design", OPTION_LIST, "Exactly these rows, each a seed and any parameters. On the command line, a CSV file."},
    WHERE_OPTION,
    {NULL},
};

static const option RERA_OPTIONS[] = {
    {"samples", OPTION_INTEGER, "How many samples to take.", "5000", 1, MAX_ROWS},
    {"vary", OPTION_NAMES, "Held parameters to randomise as well.", .max = MAX_PARAMETERS},
    SEEDS_OPTION,
    WHERE_OPTION,
    {NULL},
};

static batch *plan(const study *study, bool randomised, GError **error)
{
    const description *about = study->sources[0]->about;
    settings chosen;
    parameter_set named;
    g_autoptr(batch) rows = study_batch(study, study->sources[0], &chosen, &named, error);
    if (!rows)
        return NULL;
    const json_t *design = json_object_get(study->options, "design");
    size_t usual = about->rows > 0 ? about->rows : ERA_SAMPLES;
    if (design && (json_object_get(study->options, "samples") || json_object_get(study->options, "seeds")))
        return fail_null(error, ERROR_USAGE, "A design has its own rows, so leave \"samples\" and \"seeds\" out.");
    if (design && !design_add_rows(rows, design, json_object_get(study->options, "set"), error))
        return NULL;
    if (!design) {
        batch_add_point(rows, chosen.values);
        study_take(study, study->sources[0], rows, (size_t)json_get_integer(study->options, "samples", (gint64)usual));
    }
    if (randomised &&
        !settings_free_parameters(about, &named, json_object_get(study->options, "vary"), &rows->varied, error))
        return NULL;
    if (randomised && about->parameter_count == 0)
        return fail_null(error, ERROR_INPUT, "%s has no parameters to randomise. Use \"era\" for it.",
                         study->sources[0]->name);
    json_t *where = json_object_get(study->options, "where");
    rows->where = json_array_size(where) > 0 ? json_incref(where) : NULL;
    return filter_add_metrics(rows, rows->where, error) ? g_steal_pointer(&rows) : NULL;
}

static void remark_on_held(const study *study, const batch *rows)
{
    json_auto_t *held = json_object();
    for (size_t i = 0; i < rows->about->parameter_count; i++) {
        const parameter *each = &rows->about->parameters[i];
        const json_t *set = json_object_get(study->options, "set");
        if (!parameter_set_has(&rows->varied, i) && !json_object_get(set, each->name) &&
            !json_object_get(set, each->vector ?: ""))
            json_object_set_new(held, each->vector ?: each->name,
                                each->vector ? json_string("its default")
                                             : setting_to_json(each, g_array_index(rows->points, double, i)));
    }
    g_autoptr(GString) values = g_string_new("");
    print_assignments(values, held);
    if (values->len > 0)
        study_remark(study, "These parameters were held, not randomised: %s (the option \"vary\" changes this).",
                     values->str);
}

batch *rera_plan(const study *study, GError **error)
{
    batch *rows = plan(study, true, error);
    if (rows)
        remark_on_held(study, rows);
    return rows;
}

static json_t *measure_range(const study *study, bool randomised, GError **error)
{
    g_autoptr(batch) rows = randomised ? rera_plan(study, error) : plan(study, false, error);
    if (!rows)
        return NULL;
    study->sampler->expect(study->sampler, rows->rows);
    return range_summary_run(study->sampler, study->sources[0], rows, error);
}

static bool check_era(const study *study, GError **error)
{
    g_autoptr(batch) rows = plan(study, false, error);
    return rows != NULL;
}

static bool check_rera(const study *study, GError **error)
{
    g_autoptr(batch) rows = plan(study, true, error);
    return rows != NULL;
}

static json_t *run_era(const study *study, GError **error)
{
    return measure_range(study, false, error);
}

static json_t *run_rera(const study *study, GError **error)
{
    return measure_range(study, true, error);
}

const analysis ERA_ANALYSIS = {
    .name = "era",
    .summary = "Sample a source at one setting, and measure its expressive range.",
    .reading =
        "Each bin counts the samples that came out with those two values: the brighter it is, the more often the "
        "generator lands there.",
    .min_sources = 1,
    .max_sources = 1,
    .options = ERA_OPTIONS,
    .samples = true,
    .check = check_era,
    .run = run_era,
    .print = range_summary_print,
};

const analysis RERA_ANALYSIS = {
    .name = "rera",
    .summary = "Sample a generator with random parameters, to see how widely its output ranges.",
    .reading = "Every sample has its own random parameters. An empty area is one that these missed, and that a chosen "
               "setting may still reach.",
    .min_sources = 1,
    .max_sources = 1,
    .options = RERA_OPTIONS,
    .samples = true,
    .check = check_rera,
    .run = run_rera,
    .print = range_summary_print,
};
