#include "analyses/checking/cases.h"

#include "analyses/checking/pictures.h"
#include "analyses/checking/shrinker.h"
#include "analyses/checking/stages.h"
#include "analyses/command_text.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/binomial.h"

#include <math.h>
#include <string.h>

/* A tendency must be this unlikely to be chance, as twice the log of its likelihood ratio. */
enum { LEAST_EVIDENCE = 25, MOST_DRAWN_CASES = 12 };

enum { FEWEST_OTHER_SEEDS = 12, MOST_OTHER_SEEDS = 200 };

/* A case outlives the parameters that it was found with, so one that no longer applies is left at its default. */
static void add_known(const checker *checker, const json_t *known, typed_seed seed, batch *rows)
{
    const description *about = checker->source->about;
    json_auto_t *usable = json_object();
    const char *name;
    json_t *value;
    settings chosen;
    json_object_foreach(json_object_get(known, "parameters"), name, value) {
        json_auto_t *single = json_pack("{s:O}", name, value);
        g_autoptr(GError) problem = NULL;
        if (settings_from_json(about, single, &chosen, NULL, &problem))
            json_object_set(usable, name, value);
        else
            study_remark(checker->study, "A known case's \"%s\" no longer applies, and was left out. %s", name,
                         problem->message);
    }
    settings_from_json(about, usable, &chosen, NULL, NULL);
    batch_add_row(rows, seed, chosen.values);
}

static bool judge_known(table *rows, void *checker, GError **error)
{
    checker_judge(checker, rows, 0, rows->rows, ROW_KNOWN);
    return true;
}

bool cases_run_known(checker *checker, GError **error)
{
    g_autoptr(batch) rows = batch_like(checker->model);
    json_auto_t *seen = json_object();
    size_t index;
    json_t *known;
    json_array_foreach(json_object_get(checker->study->options, "known_cases"), index, known) {
        typed_seed seed;
        if (!seed_from_json(json_object_get(known, "seed"), &seed, NULL))
            return fail(error, ERROR_USAGE, "Each of \"known_cases\" needs a \"seed\", and number %zu has none.",
                        index + 1);
        json_auto_t *sample = json_pack("[o, O?]", seed_to_json(&seed), json_object_get(known, "parameters"));
        g_autofree char *key = json_dumps(sample, JSON_SORT_KEYS);
        size_t there = checker->source->about->rows;
        /* Every row of files is checked anyway. */
        if (!json_object_get(seen, key) && there == 0)
            add_known(checker, known, seed, rows);
        json_object_set_new(seen, key, json_true());
    }
    sampler *sampler = checker->study->sampler;
    return rows->rows == 0 || !sampler ||
           sampler->stream(sampler, checker->source, rows, TABLE_WORKING, judge_known, checker, error);
}

static batch *batch_of(const checker *checker, const trial *broken)
{
    batch *single = batch_like(checker->model);
    batch_add_row(single, broken->seed, broken->settings.values);
    return single;
}

/* An early stage may be incomplete in ways that a later one mends, so it is the first from which the fault stays. */
static bool add_stage(const checker *checker, const requirement *requirement, const batch *single, json_t *shown,
                      GError **error)
{
    sampler *sampler = checker->study->sampler;
    const json_t *stages = requirement->timed_out ? NULL : stages_of(checker->source);
    const char *first = json_array_size(stages) > 0 ? LAST_STAGE : NULL;
    for (size_t i = json_array_size(stages); i-- > 0;) {
        const char *name = json_string_value(json_array_get(stages, i)) ?: "";
        const study_source *staged = stage_open(sampler, checker->source, name, error);
        g_autoptr(batch) rows = staged ? stage_rows(single, staged) : NULL;
        g_autoptr(table) made = rows ? sampler_measure(sampler, staged, rows, TABLE_WORKING, error) : NULL;
        if (!staged || (rows && !made))
            return false;
        g_autofree bool *breaks = made ? requirement_breaks(requirement, made) : NULL;
        if (!breaks || !*breaks)
            break;
        first = name;
    }
    return !first || json_object_set_new(shown, "stage", json_string(first)) == 0;
}

static bool is_about_regions(const checker *checker, const requirement *requirement)
{
    for (guint i = 0; requirement->condition && i < checker->model->metrics->len; i++)
        if (expression_uses(requirement->condition, batch_metric_column(checker->model, i)) &&
            g_regex_match_simple("connect|region|solvable|reach", batch_metric(checker->model, i)->name,
                                 G_REGEX_CASELESS, 0))
            return true;
    return false;
}

/* A time differs whenever a sample is made again, and so may any value of a generator that is not repeatable. */
static void keep_what_was_measured(const requirement *requirement, json_t *shown)
{
    size_t index;
    json_t *row;
    json_array_foreach(requirement->measured, index, row) {
        if (!json_equal(json_object_get(row, "seed"), json_object_get(shown, "seed")) ||
            !json_equal(json_object_get(row, "parameters"), json_object_get(shown, "parameters")))
            continue;
        const char *name;
        json_t *value;
        json_object_foreach(json_object_get(shown, "metrics"), name, value)
            if (!g_str_equal(name, "seconds") &&
                !json_equal(value, json_object_get(json_object_get(row, "metrics"), name)))
                json_object_del(shown, "picture");
        json_copy_member(shown, row, "metrics");
    }
}

static json_t *show_trial(const checker *checker, const requirement *requirement, const trial *broken, bool is_drawn,
                          GError **error)
{
    g_autoptr(batch) single = batch_of(checker, broken);
    json_t *shown = is_drawn ? sampler_fetch(checker->study->sampler, checker->source, single, 0, error)
                             : json_pack("{s:o, s:o, s:{}}", "seed", seed_to_json(&broken->seed), "parameters",
                                         settings_to_json(single->about, broken->settings.values), "metrics");
    if (!shown)
        return NULL;
    json_object_del(shown, "row");
    keep_what_was_measured(requirement, shown);
    if (requirement->failure && !json_object_get(shown, "error"))
        json_object_set_new(shown, "error", json_string(requirement->failure));
    if (is_about_regions(checker, requirement))
        picture_mark_regions(json_object_get(shown, "picture"));
    json_t *changed = settings_changed(single->about, broken->settings.values);
    json_object_update_new(shown, json_pack("{s:o, s:o}", "changed", changed, "command",
                                            command_text(checker->study, checker->source, single, changed)));
    return shown;
}

static double log_likelihood(double broken, double all)
{
    return (broken > 0 ? broken * log(broken / all) : 0) + (broken < all ? (all - broken) * log(1 - broken / all) : 0);
}

/* The one split of one parameter's range that best parts the random samples that broke from those that did not. */
static void describe_tendency(const checker *checker, const requirement *requirement, GString *text)
{
    double broken = (double)requirement->random_broken;
    double all = (double)checker->random_made;
    double best = LEAST_EVIDENCE / 2.0 + log_likelihood(broken, all);
    size_t length = text->len;
    for (size_t i = 0; i < checker->source->about->parameter_count; i++) {
        const parameter *own = &checker->source->about->parameters[i];
        double low_broken = 0;
        double low_all = 0;
        for (int bin = 0; bin + 1 < TENDENCY_BINS && !own->choices && own->sd == 0; bin++) {
            low_broken += (double)requirement->tendency[i][bin];
            low_all += (double)checker->random_bins[i][bin];
            double fit = log_likelihood(low_broken, low_all) + log_likelihood(broken - low_broken, all - low_all);
            if (!(fit > best))
                continue;
            best = fit;
            bool is_low = low_broken / low_all > broken / all;
            double edge = own->min + (own->max - own->min + (own->type != PARAMETER_REAL)) * (bin + 1) / TENDENCY_BINS;
            g_string_append_printf(g_string_truncate(text, length), " It breaks most often where %s is ", own->name);
            if (own->type == PARAMETER_BOOL)
                g_string_append(text, is_low ? "off." : "on.");
            else
                g_string_append_printf(text, "%s %.4g.", is_low ? "under" : "at least",
                                       own->type == PARAMETER_REAL ? edge : ceil(edge));
        }
    }
}

/* What the cases show of where in the settings a requirement breaks. */
typedef struct findings {
    json_t *regions; /* like "w is at most 20", by their directions */
    size_t seeds;    /* how many were tried at each setting; 0 until then */
    size_t at_first_case, at_defaults;
} findings;

/* Which way from the defaults a case lies. Cases that lie the same way are taken for one region. */
static char *direction_of(const checker *checker, const trial *broken)
{
    GString *text = g_string_new("");
    for (size_t i = 0; i < checker->source->about->parameter_count; i++) {
        double step = broken->settings.values[i] - checker->base.values[i];
        g_string_append_printf(text, "%d ",
                               checker->source->about->parameters[i].choices ? (int)step : (step > 0) - (step < 0));
    }
    return g_string_free(text, false);
}

/* A case that was lucky in its seed cannot be shrunk either, so its settings are blamed only if other seeds agree. */
static void look_around(const checker *checker, const requirement *requirement, const trial *unshrunk,
                        const trial *broken, findings *found, GError **error)
{
    shrinker shrinker = shrinker_new(checker, requirement);
    size_t seeds = CLAMP(checker->made / 20, FEWEST_OTHER_SEEDS, MOST_OTHER_SEEDS);
    g_autofree char *direction = direction_of(checker, broken);
    if (json_object_get(found->regions, direction))
        return;
    /* Shrinking ends at a region's edge, where it may seldom break. */
    size_t there = shrinker_count_breaks(&shrinker, &broken->settings, seeds);
    if (there < seeds / 2) {
        size_t within = shrinker_count_breaks(&shrinker, &unshrunk->settings, seeds);
        there = MAX(there, within);
    }
    if (found->seeds == 0)
        *found = (findings){found->regions, seeds, there, shrinker_count_breaks(&shrinker, &checker->base, seeds)};
    g_autofree char *region = binomial_low(there, seeds) > binomial_high(found->at_defaults, seeds)
                                  ? shrinker_describe_region(&shrinker, broken)
                                  : NULL;
    if (region && *region)
        json_object_set_new(found->regions, direction, json_text(region));
    if (shrinker.error)
        g_propagate_error(error, shrinker.error);
}

static char *describe_findings(const checker *checker, const requirement *requirement, const findings *found)
{
    const char *usual = json_object_size(json_object_get(checker->study->options, "set")) > 0 ? "as they were set"
                                                                                              : "at their defaults";
    GString *text = g_string_new("");
    const char *direction;
    json_t *region;
    json_object_foreach(found->regions, direction, region)
        g_string_append_printf(text, "%s where %s,", text->len ? " and" : "It breaks", json_string_value(region));
    if (text->len > 0) {
        g_string_append_printf(text, " with the other parameters %s. %s", usual,
                               found->at_defaults > 0 ? "Less often, it breaks with none of them changed."
                                                      : "It may break elsewhere too.");
        return g_string_free(text, false);
    }
    if (found->at_defaults > 0)
        g_string_printf(text, "It breaks even with all the parameters %s.", usual);
    else
        g_string_printf(text, "It depends on the seed: at the first case's settings, %s of %zu other seeds broke it.",
                        found->at_first_case > 0 ? count_text(found->at_first_case).text : "none", found->seeds);
    describe_tendency(checker, requirement, text);
    return g_string_free(text, false);
}

/* Gives whether the smallest map is another than the case's own. */
static bool shrink(const checker *checker, const requirement *requirement, trial *broken, trial *smallest,
                   GError **error)
{
    shrinker shrinker = shrinker_new(checker, requirement);
    shrinker_shrink(&shrinker, broken);
    *smallest = *broken;
    bool is_smaller = shrinker_make_small(&shrinker, smallest);
    if (shrinker.error)
        g_propagate_error(error, shrinker.error);
    return is_smaller;
}

static bool is_listed(const json_t *list, const requirement *requirement, const json_t *shown)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *other = json_array_get(list, i);
        if (g_str_equal(json_get_text(other, "requirement", ""), requirement->text) &&
            json_equal(json_object_get(other, "seed"), json_object_get(shown, "seed")) &&
            json_equal(json_object_get(other, "parameters"), json_object_get(shown, "parameters")))
            return true;
    }
    return false;
}

static bool add_case(const checker *checker, const requirement *requirement, guint index, json_t *list, findings *found,
                     GError **error)
{
    g_autofree trial *broken = g_memdup2(&g_array_index(requirement->trials, trial, index), sizeof *broken);
    g_autofree trial *smallest = g_new(trial, 1);
    g_autoptr(GError) problem = NULL;
    bool is_drawn = !requirement->timed_out && index < MOST_DRAWN_CASES;
    bool shrinks = checker->hunts && !broken->is_known && (index == 0 || !requirement->timed_out);
    bool has_smaller = shrinks && shrink(checker, requirement, broken, smallest, &problem);
    if (!problem && shrinks && !requirement->timed_out)
        look_around(checker, requirement, &g_array_index(requirement->trials, trial, index), broken, found, &problem);
    if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    json_auto_t *shown = show_trial(checker, requirement, broken, is_drawn, error);
    if (!shown || is_listed(list, requirement, shown))
        return shown != NULL;
    g_autoptr(batch) single = batch_of(checker, broken);
    if ((has_smaller &&
         json_object_set_new(shown, "smallest", show_trial(checker, requirement, smallest, true, error)) < 0) ||
        (is_drawn && !add_stage(checker, requirement, single, shown, error)))
        return false;
    json_object_update_new(shown, json_pack("{s:s, s:I, s:b}", "requirement", requirement->text, "found_at",
                                            (json_int_t)requirement->found_at, "is_known", broken->is_known));
    const json_t *own = json_object_get(checker->source->about->json, "requirements");
    for (size_t i = 0; i < json_array_size(own); i++)
        if (json_equal(json_array_get(own, i), json_object_get(shown, "requirement")))
            json_object_set_new(shown, "is_own", json_true());
    return json_array_append(list, shown) == 0;
}

bool cases_explain(const checker *checker, const requirement *requirement, json_t *list, char **region, GError **error)
{
    json_auto_t *regions = json_object();
    findings found = {regions};
    for (guint i = 0; i < requirement->trials->len; i++)
        if (!add_case(checker, requirement, i, list, &found, error))
            return false;
    *region = found.seeds > 0 ? describe_findings(checker, requirement, &found) : NULL;
    return true;
}
