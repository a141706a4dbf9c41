/* Tuning by racing local searches (successive halving).
 *
 *     survey     random settings, a few samples each
 *     round 1    o o o o o o o o    the best distinct ones; each is probed, fitted and moved
 *     round 2    o o o o            the better half go on, with twice the samples and closer probes
 *     ...        o
 *
 * A runner's choices and small whole numbers stay as they are: the race decides between those. */
#include "analyses/steering/local_search.h"

#include <math.h>

enum { ROUNDS = 9, ROUNDS_WITH_WHOLE_NUMBERS_FIXED = 3, MOST_RUNNERS = 256, MOST_PROBES = 20000 };
enum { MOST_HEATS = 4 };

static const double SURVEY_SHARE = 0.3;

/* These are shares of a parameter's range. */
static const double FIRST_RADIUS = 0.12;
static const double LAST_RADIUS = 0.02;

typedef struct race {
    probing round;
    GArray *runners;
    size_t repeats; /* samples a probe */
    size_t fewest;  /* samples that make a runner's fit worth having */
} race;

static local_search *runner_at(const race *race, size_t index)
{
    return &g_array_index(race->runners, local_search, index);
}

static bool run_heat(race *race, size_t samples, GError **error)
{
    experiment *experiment = race->round.search->experiment;
    size_t repeats = MAX(race->repeats, samples / MOST_PROBES);
    size_t probes = race->round.probes = samples / repeats / race->runners->len;
    if (probes == 0)
        return true;
    g_autoptr(batch) points = experiment_batch(experiment, repeats);
    for (guint i = 0; i < race->runners->len; i++)
        local_search_add_probes(runner_at(race, i), &race->round, points);
    g_autofree summary *measured = experiment_measure(experiment, points, TABLE_WORKING, error);
    if (!measured)
        return false;
    outliers_collect(race->round.search->outliers, &race->round.search->goal, experiment, points, measured);
    for (guint i = 0; i < race->runners->len; i++)
        local_search_advance(runner_at(race, i), &race->round,
                             &g_array_index(points->points, double, (i * probes * experiment->about->parameter_count)),
                             measured + i * probes * experiment->metric_count);
    g_array_sort(race->runners, attempt_compare);
    return true;
}

/* A round is one heat, unless the leader still has far to go. */
static bool run_round(race *race, size_t samples, GError **error)
{
    size_t heats = MIN(samples / race->runners->len / race->fewest, MOST_HEATS);
    for (; heats > 1 && runner_at(race, 0)->is_travelling; samples -= samples / heats, heats--)
        if (!run_heat(race, samples / heats, error))
            return false;
    if (!run_heat(race, samples, error))
        return false;
    search_report(race->round.search, &runner_at(race, 0)->attempt, race->runners->len, sizeof(local_search));
    return true;
}

/* With a real parameter for each aim, a runner that has arrived can be as exact as any other, given the samples. */
static bool leader_has_arrived(const race *race)
{
    const local_search *leader = runner_at(race, 0);
    const goal *goal = &race->round.search->goal;
    size_t real = 0;
    for (size_t i = 0; i < race->round.landscape->sliding_count; i++)
        real += sliding_parameter(race->round.landscape, i)->type == PARAMETER_REAL;
    double variance = 0;
    for (size_t i = 0; i < goal->count; i++)
        variance += leader->variances[i];
    return real >= goal->count && !leader->is_travelling && leader->attempt.score < sqrt(variance);
}

bool search_by_racing(search *search, settings *best, GError **error)
{
    g_auto(landscape) landscape = landscape_of(search->experiment);
    if (landscape.sliding_count == 0)
        return search_by_pooling(search, best, error);
    size_t repeats = search_fewest_repeats(search);
    g_autoptr(GArray) surveyed =
        search_survey(search, (size_t)(SURVEY_SHARE * (double)search->budget) / repeats, repeats, error);
    if (!surveyed)
        return false;

    g_autoptr(GArray) runners = g_array_new(false, false, sizeof(local_search));
    g_array_set_clear_func(runners, local_search_clear);
    race race = {{search, &landscape}, runners, search->goal.has_spread ? repeats : 1};
    race.fewest = PROBES_AN_UNKNOWN * (landscape.sliding_count + 2) * race.repeats;
    size_t rounds = CLAMP(search_samples_left(search) / race.fewest, 1, ROUNDS);
    size_t most = CLAMP(search_samples_left(search) / rounds / race.fewest, 1, MOST_RUNNERS);
    g_autoptr(GArray) starts = landscape_survey(&landscape, search, surveyed, most);
    for (guint i = 0; i < starts->len; i++) {
        local_search runner = local_search_from(&g_array_index(starts, attempt, i), &landscape, &search->goal);
        g_array_append_val(runners, runner);
    }

    double field = starts->len;
    for (size_t round = 0; round < rounds; round++) {
        double progress = rounds > 1 ? (double)round / (double)(rounds - 1) : 0;
        race.round.radius = FIRST_RADIUS * pow(LAST_RADIUS / FIRST_RADIUS, progress);
        race.round.moves_whole_numbers = round < ROUNDS - ROUNDS_WITH_WHOLE_NUMBERS_FIXED;
        if (!run_round(&race, search_samples_left(search) / (rounds - round), error))
            return false;
        field /= pow(starts->len, 1 / fmax((double)rounds - 1, 1)) * (leader_has_arrived(&race) ? 2 : 1);
        g_array_set_size(runners, (guint)CLAMP(ceil(field - 1e-9), 1, runners->len));
    }
    *best = runner_at(&race, 0)->attempt.at;
    return true;
}
