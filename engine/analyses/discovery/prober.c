#include "analyses/discovery/prober.h"

#include "analyses/discovery/array_checks.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>

/* A value is too slow if a sample takes this many times as long as at the defaults, unless that is still quick. The
 * lesser factor is for samples that would keep someone waiting. */
enum { SLOWDOWN = 20, LESSER_SLOWDOWN = 4 };
static const double QUICK_SECONDS = 0.005;
static const double WAITING_SECONDS = 0.02;

/* Slowness is judged by processor time. The clock only ends hangs, and so leaves room for a busy machine. */
enum { TIME_TO_SPARE = 3, MOST_CROWDING = 5 };
static const double LEAST_PATIENCE_SECONDS = 0.4;
static const double MOST_WAITED_SECONDS = 3;

/* Even processor time is noisy, so a slow value is timed again; and again, unless it is too slow for noise to explain.
 */
enum { TIMINGS = 5, FAR_TOO_SLOW = 2 };
static const double LONGEST_SPIKE_SECONDS = 0.05;

/* Stress comes in parts, since a hang is noticed only when its whole part is overdue. */
enum { HARDER_EFFORT = 10 };
static const double PART_SECONDS = 0.1;

/* The seeds that are afforded go up in large steps, so that noise in the timing seldom changes which are tried. */
static const int STRESS_STEPS[] = {200, 1200, STRESS_SEEDS};

/* Allowed for carrying a row from a program, which its own time leaves out. */
static const double PROGRAM_ROW_SECONDS = 0.0005;

enum { SINGLE_SEEDS = 3 };

/* A sweep takes this share of a bound's effort. */
enum { FEWEST_SWEPT_VALUES = 7, SWEPT_VALUES_A_SEED = 8, MOST_SWEPT_VALUES = 256, MOST_SWEPT_SEEDS = 512 };
static const double SWEEP_SHARE = 0.2;

/* A fine probe takes this share of it. */
enum { MOST_FINE_SEEDS = 1200 };
static const double FINE_SHARE = 0.1;

/* Probes wait for workers like any other task, so more threads than workers only queue. */
enum { MOST_AT_ONCE = 16 };

typedef struct question {
    const json_t *values;
    int seeds, first_seed;
    double slowest;
    bool is_brief, wants_picture;
    json_t *sweep;
} question;

static json_t *ask(prober *prober, question asked, double timeout, GError **error)
{
    json_auto_t *arguments =
        json_pack("{s:o?, s:i, s:i, s:o, s:f, s:b, s:b, s:O*}", "values", json_deep_copy(asked.values), "seeds",
                  asked.seeds, "first_seed", asked.first_seed, "slowest", json_measure(asked.slowest), "warm_up",
                  asked.is_brief ? 0 : prober->warm_up, "brief", asked.is_brief, "picture", asked.wants_picture,
                  "sweep", asked.sweep);
    atomic_fetch_add(&prober->probes, 1);
    return prober->sampler->call(prober->sampler, prober->source,
                                 &(source_request){"probe", arguments, .fresh = true, .timeout = timeout}, error);
}

json_t *prober_begin(prober *prober, double timeout, GError **error)
{
    int seeds = prober->seeds * THOROUGHNESS;
    json_auto_t *first = ask(prober, (question){NULL, 1, 1, INFINITY}, timeout, error);
    question thorough = {NULL, seeds, 1, INFINITY, .wants_picture = true};
    json_auto_t *usual = first ? ask(prober, thorough, timeout * seeds, error) : NULL;
    json_auto_t *again = usual ? ask(prober, thorough, timeout * seeds, error) : NULL;
    if (!again) {
        g_prefix_error(error, "The generator does not work as it stands: ");
        return NULL;
    }
    prober->failing_share = json_get_number(usual, "failed", 0) / seeds;
    if (prober->failing_share >= 1)
        return fail_null(error, ERROR_INPUT, "The generator does not work as it stands: %s",
                         json_get_text(usual, "failure", ""));
    if (!json_equal(json_object_get(usual, "digest"), json_object_get(again, "digest")))
        return fail_null(error, ERROR_INPUT,
                         "The same seeds gave different content twice, so a variable's effect cannot be told from "
                         "chance. Take all randomness from the sample.");
    const json_t *picture = json_object_get(usual, "picture");
    if (json_get_flag(picture, "failed"))
        sampler_remark(prober->sampler, "%s. So only grids, voxels and metrics can show a variable's effect.",
                       json_get_text(picture, "text", ""));
    double seconds = fmin(json_get_number(usual, "seconds", 0), json_get_number(again, "seconds", 0));
    prober->usual_seconds = seconds;
    prober->slowest = CLAMP(SLOWDOWN * seconds, QUICK_SECONDS, fmax(LESSER_SLOWDOWN * seconds, WAITING_SECONDS));
    prober->warm_up = LESSER_SLOWDOWN * fmax(json_get_number(first, "seconds", 0) - seconds, 0);
    return json_incref(usual);
}

static verdict judge_error(prober *prober, const GError *problem)
{
    error_kind kind = error_kind_of(problem);
    if (kind == ERROR_CANCELLED || kind == ERROR_CONFLICT || kind == ERROR_ENVIRONMENT) {
        GError *none = NULL;
        GError *copy = g_error_copy(problem);
        if (!atomic_compare_exchange_strong(&prober->end, &none, copy))
            g_error_free(copy);
    }
    return kind == ERROR_TIMED_OUT ? VERDICT_HANGS : VERDICT_CRASHES;
}

/* A generator that gives up on some seeds anyway may do so twice as often, or halfway to always if that is less. Two
 * standard deviations are allowed for luck. */
static bool fails_too_often(const outcome *outcome, double usual_share)
{
    double expected = 2 * usual_share * outcome->seeds;
    return outcome->failed > fmin(ceil(expected + 2 * sqrt(expected)), (1 + usual_share) / 2 * outcome->seeds);
}

static double patience_for(const prober *prober, double seconds)
{
    double load = 0;
    getloadavg(&load, 1);
    double crowding = CLAMP(load / g_get_num_processors(), 1, MOST_CROWDING);
    return ceil(10 * crowding * (LEAST_PATIENCE_SECONDS + TIME_TO_SPARE * (prober->warm_up + seconds))) / 10;
}

/* `seconds` is how long it should take at most. The verdict is only on crashes and hangs. */
static outcome run(prober *prober, question asked, double seconds, json_t **answer)
{
    outcome result = {VERDICT_CRASHES};
    if (atomic_load(&prober->end))
        return result;
    g_autoptr(GError) problem = NULL;
    json_auto_t *given = ask(prober, asked, patience_for(prober, seconds), &problem);
    result = (outcome){given ? VERDICT_FINE : judge_error(prober, problem), given ? asked.seeds : 0,
                       (int)json_get_integer(given, "failed", 0), json_get_number(given, "seconds", 0)};
    g_strlcpy(result.made.text, json_get_text(given, "digest", ""), sizeof result.made.text);
    const char *reason = given ? json_get_text(given, "failure", "") : problem->message;
    g_strlcpy(result.reason, explain_array_check(prober->source, reason), sizeof result.reason);
    if (answer) {
        json_decref(*answer);
        *answer = json_incref(given);
    }
    return result;
}

static outcome try_once(prober *prober, question asked, double more_seconds, json_t **answer)
{
    outcome result = run(prober, asked, prober->slowest * asked.seeds + more_seconds, answer);
    if (result.verdict == VERDICT_FINE && fails_too_often(&result, prober->failing_share))
        result.verdict = VERDICT_FAILS;
    else if (result.verdict == VERDICT_FINE && result.seconds > asked.slowest)
        result.verdict = VERDICT_SLOW;
    return result;
}

static int seeds_afforded(int tried, double seconds_each, double seconds)
{
    int afforded = tried;
    for (size_t i = 0; i < G_N_ELEMENTS(STRESS_STEPS); i++)
        if (STRESS_STEPS[i] * seconds_each <= seconds)
            afforded = MAX(tried, STRESS_STEPS[i]);
    return afforded;
}

static double seconds_to_carry(const prober *prober)
{
    return json_object_get(prober->source->about->json, "program") ? PROGRAM_ROW_SECONDS : 0;
}

/* Tries STRESS_SEEDS seeds, or as many as fit in `seconds`, but never fewer than a thorough probe does. */
static outcome stress(prober *prober, const json_t *values, double seconds, double usual_share)
{
    double carrying = seconds_to_carry(prober);
    int least = prober->seeds * THOROUGHNESS;
    outcome total = {VERDICT_FINE, .seconds = prober->slowest};
    for (int wanted = least; total.seeds < wanted && total.verdict == VERDICT_FINE;) {
        int part = (int)fmin(fmax(PART_SECONDS / (total.seconds + carrying), least), wanted - total.seeds);
        question asked = {values, part, total.seeds + 1, INFINITY, .is_brief = true};
        outcome latest = run(prober, asked, part * (total.seconds + carrying), NULL);
        if (total.failed == 0 || latest.verdict != VERDICT_FINE)
            g_strlcpy(total.reason, latest.reason, sizeof total.reason);
        total.seconds = (total.seconds * total.seeds + latest.seconds * part) / (total.seeds + part);
        total.seeds += latest.seeds;
        total.failed += latest.failed;
        bool fails = latest.verdict == VERDICT_FINE && fails_too_often(&total, usual_share);
        total.verdict = fails ? VERDICT_FAILS : latest.verdict;
        if (total.seeds == wanted)
            wanted = seeds_afforded(total.seeds, total.seconds, seconds);
    }
    return total;
}

/* A bound must not be blamed for what the defaults do too. */
static void learn_baseline(prober *prober)
{
    outcome usual = stress(prober, NULL, prober->effort * HARDER_EFFORT, 1);
    prober->rare_failing_share = (double)usual.failed / MAX(usual.seeds, 1);
    prober->breaks_anyway = usual.verdict != VERDICT_FINE;
    if (usual.verdict != VERDICT_FINE)
        sampler_remark(prober->sampler,
                       "The generator as it stands fails on some seeds: it %s. So bounds were tried on only %d seeds, "
                       "and may fail as often.",
                       usual.reason, prober->seeds * THOROUGHNESS);
    else if (usual.failed > 0)
        sampler_remark(
            prober->sampler,
            "The generator as it stands fails on %d of %d seeds (%s), so a bound may fail about twice as often.",
            usual.failed, usual.seeds, usual.reason);
}

static void require_baseline(prober *prober)
{
    if (g_once_init_enter(&prober->has_baseline)) {
        learn_baseline(prober);
        g_once_init_leave(&prober->has_baseline, 1);
    }
}

static outcome try_under_stress(prober *prober, const json_t *values, double seconds)
{
    outcome strict = stress(prober, values, seconds, 0);
    if (strict.verdict == VERDICT_FINE)
        return strict;
    require_baseline(prober);
    if (prober->breaks_anyway)
        return prober_try(prober, values, PROBE_THOROUGH, NULL);
    bool may_fail = strict.verdict == VERDICT_FAILS && prober->rare_failing_share > 0;
    return may_fail ? stress(prober, values, seconds, prober->rare_failing_share) : strict;
}

outcome prober_try(prober *prober, const json_t *values, probe_kind kind, json_t **answer)
{
    if (kind == PROBE_STRESS || kind == PROBE_HARDER)
        return try_under_stress(prober, values, prober->effort * (kind == PROBE_HARDER ? HARDER_EFFORT : 1));
    if (kind != PROBE_PLAIN) {
        int seeds = prober->seeds * (kind == PROBE_THOROUGH ? THOROUGHNESS : 1);
        return try_once(prober, (question){values, seeds, 1, INFINITY, .is_brief = true}, 0, NULL);
    }
    question asked = {values, prober->seeds, 1, prober->slowest, .wants_picture = answer != NULL};
    for (int timings = 1;; timings++) {
        outcome result = try_once(prober, asked, 0, answer);
        bool is_sure = timings > 1 && result.seconds > FAR_TOO_SLOW * prober->slowest + LONGEST_SPIKE_SECONDS;
        if (result.verdict != VERDICT_SLOW || is_sure || timings == TIMINGS)
            return result;
    }
}

int prober_fine_seeds(const prober *prober, double seconds)
{
    int afforded = seeds_afforded(prober->seeds, seconds + seconds_to_carry(prober), FINE_SHARE * prober->effort);
    return MAX(prober->seeds, MIN(afforded, MOST_FINE_SEEDS));
}

outcome prober_try_finely(prober *prober, const json_t *context, const char *name, double value, int seeds)
{
    json_auto_t *values = json_deep_copy(context);
    json_object_set_new(values, name, json_measure(value));
    return run(prober, (question){values, seeds, 1, INFINITY}, prober->slowest * prober->seeds + prober->effort, NULL);
}

/* Each new value may need warming up again, as when a Lua file is run or rules are grounded. A program's does not. */
int prober_sweep_length(const prober *prober, double seconds)
{
    double allowed = SWEEP_SHARE * prober->effort;
    double warming = seconds_to_carry(prober) > 0 ? 0 : prober->warm_up / LESSER_SLOWDOWN;
    if (MOST_SWEPT_VALUES * (seconds + warming) <= allowed)
        return MOST_SWEPT_VALUES;
    int usual = MIN(SWEPT_VALUES_A_SEED * prober->seeds, MOST_SWEPT_VALUES);
    return warming <= fmax(seconds, allowed / usual) ? usual : FEWEST_SWEPT_VALUES;
}

static outcome sweep_once(prober *prober, const json_t *context, json_t *sweep, int seeds, double seconds)
{
    int count = (int)json_array_size(json_object_get(sweep, "values"));
    int each = MAX(seeds / count, 1);
    json_object_set_new(sweep, "seeds", json_integer(each));
    question asked = {context, each * count, 1, INFINITY, .is_brief = true, .sweep = sweep};
    return run(prober, asked, prober->slowest * prober->seeds + asked.seeds * seconds + count * prober->warm_up, NULL);
}

outcome prober_sweep(prober *prober, const json_t *context, const char *name, json_t *values, double seconds)
{
    json_auto_t *sweep = json_pack("{s:s, s:O}", "variable", name, "values", values);
    seconds += seconds_to_carry(prober);
    int least = prober->seeds * (int)MIN(json_array_size(values), FEWEST_SWEPT_VALUES);
    int seeds = MIN(seeds_afforded(least, seconds, SWEEP_SHARE * prober->effort), MOST_SWEPT_SEEDS);
    outcome result = sweep_once(prober, context, sweep, seeds, seconds);
    if (result.verdict == VERDICT_FINE && result.failed == 0)
        return result;
    require_baseline(prober);
    /* Then only the first seeds are known to work at the defaults. */
    if (prober->breaks_anyway) {
        json_auto_t *fewer = json_array();
        for (size_t i = 0; i < json_array_size(values);
             i += 1 + json_array_size(values) / (size_t)(prober->seeds * THOROUGHNESS))
            json_array_append(fewer, json_array_get(values, i));
        json_object_set(sweep, "values", fewer);
        result = sweep_once(prober, context, sweep, prober->seeds * THOROUGHNESS, seconds);
    }
    if (result.verdict == VERDICT_FINE && fails_too_often(&result, prober->rare_failing_share))
        result.verdict = VERDICT_FAILS;
    return result;
}

outcome prober_try_slower(prober *prober, const json_t *values, double slowdown)
{
    double seconds = fmin(prober->usual_seconds * slowdown, MOST_WAITED_SECONDS);
    question asked = {values, seconds > prober->slowest ? 1 : prober->seeds, 1, INFINITY, .is_brief = true};
    return try_once(prober, asked, seconds, NULL);
}

bool prober_always_fails(prober *prober, const json_t *values)
{
    for (int seed = 1; seed <= SINGLE_SEEDS; seed++) {
        outcome single = run(prober, (question){values, 1, seed, INFINITY, true}, prober->slowest, NULL);
        if (single.verdict == VERDICT_FINE && single.failed == 0)
            return false;
    }
    return true;
}

void for_each_at_once(GArray *elements, GFunc step, void *context)
{
    GThreadPool *threads = g_thread_pool_new(step, context, MOST_AT_ONCE, true, NULL);
    for (guint i = 0; i < elements->len; i++)
        g_thread_pool_push(threads, elements->data + (size_t)i * g_array_get_element_size(elements), NULL);
    g_thread_pool_free(threads, false, true);
}

outcome prober_try_one(prober *prober, const json_t *context, const char *name, double value, probe_kind kind,
                       json_t **answer)
{
    json_auto_t *values = json_deep_copy(context);
    json_object_set_new(values, name, json_measure(value));
    return prober_try(prober, values, kind, answer);
}
