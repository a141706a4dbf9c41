/* check: whether what must hold of a generator's samples does, and the plainest cases where it does not. */
#include "analyses/checking/cases.h"
#include "analyses/checking/hunt.h"
#include "analyses/checking/pictures.h"
#include "analyses/printing.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/binomial.h"

#include <math.h>

/* By then a hunt has found what it will, and random settings are quicker to make. */
enum { USUAL_SAMPLES = 10000, MOST_HUNTED = 50000 };

static const option OPTIONS[] = {
    {"require", OPTION_TEXTS, "What must hold, such as 'solvable = 1', or 'longest_path >= 20 except 1 in 1,000'.",
     .max = MOST_REQUIREMENTS},
    {"samples", OPTION_INTEGER, "How many samples to make: 10,000 of a generator, or every row of files.", NULL, 1,
     MAX_ROWS},
    SEEDS_OPTION,
    {"all_settings", OPTION_FLAG, "Hunt through the parameters' whole ranges, and not only through seeds."},
    {"vary", OPTION_NAMES, "Held parameters to hunt through as well.", .max = MAX_PARAMETERS},
    {"known_cases", OPTION_LIST,
     "Cases to run first: [{seed, parameters}]. A server has those of the source's earlier checks.",
     .max = MAX_KNOWN_CASES},
    {"only_known", OPTION_FLAG, "Run the known cases, and no other samples."},
    {NULL},
};

static bool validate(const study *study, GError **error)
{
    g_autoptr(checker) checker = checker_new(study, error);
    return checker && cases_run_known(checker, error);
}

static json_t *requirement_to_json(const checker *checker, const requirement *each)
{
    size_t trials = requirement_trials(checker, each);
    return json_pack("{s:s, s:s*, s:f, s:b, s:I, s:I, s:o?, s:o?}", "requirement", each->text, "error", each->failure,
                     "allowed", each->allowed, "holds", requirement_holds(checker, each), "broken",
                     (json_int_t)each->broken, "undefined", (json_int_t)each->undefined, "found_at",
                     each->broken > 0 ? json_integer((json_int_t)each->found_at) : NULL, "rate",
                     trials > 0 ? binomial_to_json(each->random_broken, trials) : NULL);
}

static char *rate_sentence(const checker *checker, size_t broken, size_t trials)
{
    const char *which = checker->hunts ? " at random settings" : "";
    g_autofree char *rate = rate_text((double)broken / (double)MAX(trials, 1));
    g_autofree char *low = rate_text(binomial_low(broken, trials));
    g_autofree char *high = rate_text(broken > 0 ? binomial_high(broken, trials) : binomial_most_given_none(trials));
    if (trials == 0)
        return g_strdup("No random sample was made, so there is no rate.");
    if (trials == checker->source->about->rows || json_object_get(checker->study->options, "seeds"))
        return g_strdup_printf("%s of these %s samples broke it.", broken ? count_text(broken).text : "None",
                               count_text(trials).text);
    if (broken == 0)
        return g_strdup_printf("None of %s samples%s broke it, so fewer than %s do, at 95%% confidence.",
                               count_text(trials).text, which, high);
    return g_strdup_printf("%s of %s samples%s broke it: %s, and from %s to %s at 95%% confidence.",
                           count_text(broken).text, count_text(trials).text, which, rate, low, high);
}

static json_t *verdict_of(const checker *checker, const requirement *each)
{
    size_t trials = requirement_trials(checker, each);
    g_autofree char *rate = rate_sentence(checker, each->random_broken, trials);
    g_autoptr(GString) text = g_string_new(rate);
    if (each->broken > each->random_broken && each->allowed == 0)
        g_string_append_printf(text, " %s first broke it at sample %s.",
                               each->found_at <= checker->known ? "The known cases" : "The hunt",
                               count_text(each->found_at).text);
    if (each->undefined > 0)
        g_string_append_printf(text, " It was undefined in %s, which counts as breaking it.",
                               count_text(each->undefined).text);
    if (each->allowed > 0 && binomial_low(each->random_broken, trials) <= each->allowed &&
        binomial_high(each->random_broken, trials) > each->allowed)
        g_string_append(text, " That is too near to what is allowed to be sure, and more samples would settle it.");
    return json_string(text->str);
}

static json_t *summarise(const checker *checker)
{
    json_t *listed = json_array();
    size_t not_holding = 0;
    for (guint i = 0; i < checker->requirements->len; i++) {
        json_array_append_new(listed, requirement_to_json(checker, checker->requirements->pdata[i]));
        json_object_set_new(json_array_get(listed, i), "verdict", verdict_of(checker, checker->requirements->pdata[i]));
        not_holding += !requirement_holds(checker, checker->requirements->pdata[i]);
    }
    if (checker->failed == 0) {
        const requirement none = {NO_FAILURE};
        json_array_append_new(listed, requirement_to_json(checker, &none));
        json_object_set_new(json_array_get(listed, checker->requirements->len), "verdict", verdict_of(checker, &none));
    }
    bool is_empty = checker->made + checker->known == 0;
    return json_pack("{s:b, s:I, s:I, s:I, s:o, s:[], s:s*}", "passed", not_holding == 0 && !is_empty, "samples",
                     (json_int_t)checker->made, "known", (json_int_t)checker->known, "broken",
                     (json_int_t)checker->broken, "requirements", listed, "cases", "failed_check",
                     is_empty          ? "The check made no samples."
                     : not_holding > 0 ? "The check failed."
                                       : NULL);
}

typedef struct sampling {
    checker *checker;
    gint64 next_report;
} sampling;

static bool judge_random(table *rows, void *context, GError **error)
{
    sampling *sampling = context;
    checker_judge(sampling->checker, rows, 0, rows->rows, ROW_RANDOM);
    if (g_get_monotonic_time() > sampling->next_report) {
        json_auto_t *partial = summarise(sampling->checker);
        sampling->checker->study->sampler->report(sampling->checker->study->sampler, partial);
        sampling->next_report = g_get_monotonic_time() + G_TIME_SPAN_SECOND / 4;
    }
    return !sampling->checker->stop_reason;
}

static bool make_samples(checker *checker, GError **error)
{
    const study *study = checker->study;
    size_t there = checker->source->about->rows;
    size_t samples = (size_t)json_get_integer(study->options, "samples", there > 0 ? (gint64)there : USUAL_SAMPLES);
    study->sampler->expect(study->sampler, samples + checker->known);
    if (json_get_flag(study->options, "all_settings") && !checker->hunts)
        study_remark(study, "No parameter is free to move, so only the seeds were varied.");
    if (checker->hunts && json_object_get(study->options, "seeds"))
        study_remark(study, "Each of the seeds had random settings. A hunt chooses its own seeds.");
    else if (checker->hunts && !hunt_run(checker, MIN(samples, MOST_HUNTED), error))
        return false;
    g_autoptr(batch) rows = batch_like(checker->model);
    batch_add_point(rows, checker->base.values);
    rows->varied = checker->free;
    study_take(study, checker->source, rows, samples - checker->made);
    if (rows->rows > 0 && !checker->stop_reason &&
        !study->sampler->stream(study->sampler, checker->source, rows, checker->made > 0 ? TABLE_WORKING : TABLE_SHOWN,
                                judge_random, &(sampling){checker}, error) &&
        !checker->stop_reason)
        return false;
    if (checker->stop_reason)
        study_remark(study, "The check stopped after %s of %s samples, since %s had %s.",
                     count_text(checker->made).text, count_text(samples).text, count_text(checker->failed).text,
                     checker->stop_reason);
    return true;
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(checker) checker = checker_new(study, error);
    if (!checker || !cases_run_known(checker, error) ||
        (!json_get_flag(study->options, "only_known") && !make_samples(checker, error)))
        return NULL;
    json_auto_t *result = summarise(checker);
    for (guint i = 0; i < checker->requirements->len; i++) {
        g_autofree char *region = NULL;
        study->sampler->report(study->sampler, result);
        json_t *cases = json_object_get(result, "cases");
        size_t first = json_array_size(cases);
        if (!requirement_holds(checker, checker->requirements->pdata[i]) &&
            !cases_explain(checker, checker->requirements->pdata[i], cases, &region, error))
            return NULL;
        while (first < json_array_size(cases))
            json_object_set_new(json_array_get(cases, first++), "requirement_index", json_integer(i));
        json_object_set_new(json_array_get(json_object_get(result, "requirements"), i), region ? "where" : NULL,
                            json_string(region));
    }
    return json_incref(result);
}

static void print_case(const json_t *shown, const char *title, bool is_drawn, GString *text)
{
    g_string_append_printf(text, "\n  %s%s", title, json_get_text(shown, "name", NULL) ?: "seed ");
    if (!json_object_get(shown, "name"))
        g_string_append(text, seed_text(seed_get(shown, "seed")).spelling);
    if (json_object_size(json_object_get(shown, "changed")) > 0)
        print_assignments(g_string_append(text, " with "), json_object_get(shown, "changed"));
    if (json_object_size(json_object_get(shown, "metrics")) > 0 && !json_object_get(shown, "error"))
        print_assignments(g_string_append(text, ": "), json_object_get(shown, "metrics"));
    if (json_object_get(shown, "stage"))
        g_string_append_printf(text, "\n  First broken at the stage \"%s\"", json_get_text(shown, "stage", ""));
    g_string_append_c(text, '\n');
    if (is_drawn)
        picture_print(json_object_get(shown, "picture"), "    ", text);
    g_string_append_printf(text, "    %s\n", json_get_text(shown, "command", ""));
}

static void print(const json_t *result, GString *text)
{
    gint64 made = json_get_integer(result, "samples", 0) + json_get_integer(result, "known", 0);
    if (made == 0) {
        g_string_append(text, "Failed: there was no sample to check.\n");
        return;
    }
    size_t index;
    json_t *each;
    json_array_foreach(json_object_get(result, "requirements"), index, each) {
        g_string_append_printf(text, "%s  %s%s%s\n  %s\n", json_get_flag(each, "holds") ? "Holds" : "BROKEN",
                               json_get_text(each, "requirement", ""), json_object_get(each, "error") ? ": " : "",
                               json_get_text(each, "error", ""), json_get_text(each, "verdict", ""));
        if (json_object_get(each, "where"))
            g_string_append_printf(text, "  %s\n", json_get_text(each, "where", ""));
        size_t position;
        json_t *shown;
        bool is_first = true;
        json_array_foreach(json_object_get(result, "cases"), position, shown) {
            if (json_get_integer(shown, "requirement_index", 0) != (gint64)index)
                continue;
            const json_t *smallest = is_first ? json_object_get(shown, "smallest") : NULL;
            print_case(shown, json_get_flag(shown, "is_known") ? "Known: " : "", is_first && !smallest, text);
            if (smallest)
                print_case(smallest, "Smallest: ", true, text);
            is_first = false;
        }
        g_string_append_c(text, '\n');
    }
    gint64 broken = json_get_integer(result, "broken", 0);
    bool has_passed = json_get_flag(result, "passed");
    g_string_append_printf(text, "%s: %s of %s samples broke a requirement%s.\n", has_passed ? "Passed" : "Failed",
                           count_text((guint64)broken).text, count_text((guint64)made).text,
                           has_passed && broken > 0 ? ", which is no more than are allowed" : "");
}

const analysis CHECK_ANALYSIS = {
    .name = "check",
    .summary = "Look for samples that crash, hang or break a requirement, and explain them.",
    .reading = "A rate comes only from the random samples, and a check that passes shows that a fault is rare, not "
               "that there is none.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = validate,
    .run = run,
    .print = print,
};
