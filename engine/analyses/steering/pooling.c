/* Racing where no parameter slides. Settings then come up again and again, so all the samples of each are pooled, and
 * neighbours inform each other's estimates. In each round:
 *
 *     the field keeps its best settings, and takes in those next to the leaders
 *     their readings are smoothed
 *     samples go to each as often as it might be the best or the next best */
#include "analyses/steering/search.h"
#include "analyses/steering/smoother.h"
#include "base/portable_math.h"

#include <math.h>

enum { ROUNDS = 12, TURNS_A_ROUND = 32, MOST_KEPT = 112, LARGEST_FIELD = 160 };

static const double SURVEY_SHARE = 0.2;

/* A few samples say little of their own variance, so the field's counts for this many more. */
static const double BORROWED_SAMPLES = 4;

typedef struct entrant {
    attempt attempt; /* its readings are the smoothed ones */
    double doubts[MAX_AIMS];
    double samples, defined;
    double means[MAX_AIMS], variances[MAX_AIMS]; /* of the samples that had values */
} entrant;

static entrant *entrant_at(const GArray *field, size_t index)
{
    return &g_array_index(field, entrant, index);
}

/* Squared, with each parameter's range as 1. */
static double gap_between(const experiment *experiment, const settings *one, const settings *other)
{
    double squares = 0;
    for (size_t i = 0; i < experiment->moved_count; i++) {
        const parameter *moved = experiment_parameter(experiment, i);
        double gap =
            (one->values[experiment->moved[i]] - other->values[experiment->moved[i]]) / (moved->max - moved->min);
        squares += moved->type == PARAMETER_CHOICE ? gap != 0 : gap * gap;
    }
    return squares;
}

static entrant *find_or_enter(const experiment *experiment, GArray *field, const settings *at)
{
    for (guint i = 0; i < field->len; i++)
        if (gap_between(experiment, &entrant_at(field, i)->attempt.at, at) == 0)
            return entrant_at(field, i);
    if (field->len == LARGEST_FIELD)
        return NULL;
    g_array_append_vals(field, &(entrant){{*at}}, 1);
    return entrant_at(field, field->len - 1);
}

static void pool(const search *search, GArray *field, const GArray *attempts)
{
    for (guint i = 0; i < attempts->len; i++) {
        const attempt *tried = &g_array_index(attempts, attempt, i);
        entrant *into = find_or_enter(search->experiment, field, &tried->at);
        if (!into)
            continue;
        into->samples += (double)tried->samples;
        if (!isfinite(tried->score))
            continue;
        into->defined += (double)tried->defined;
        double share = (double)tried->defined / into->defined;
        for (size_t aim = 0; aim < search->goal.count; aim++) {
            into->means[aim] += share * (tried->readings[aim] - into->means[aim]);
            into->variances[aim] += share * (tried->variances[aim] - into->variances[aim]);
        }
    }
}

static void enter_neighbours(const experiment *experiment, GArray *field)
{
    g_array_set_size(field, MIN(field->len, MOST_KEPT));
    for (guint leader = 0, known = field->len; leader < known && field->len < LARGEST_FIELD; leader++)
        for (size_t i = 0; i < experiment->moved_count; i++) {
            const parameter *moved = experiment_parameter(experiment, i);
            settings next = entrant_at(field, leader)->attempt.at;
            double here = next.values[experiment->moved[i]];
            int reach = moved->type == PARAMETER_CHOICE ? (int)moved->max : 1;
            for (int step = -reach; step <= reach; step++) {
                next.values[experiment->moved[i]] = parameter_tidy(moved, here + step);
                find_or_enter(experiment, field, &next);
            }
        }
}

static void smooth_aim(const aim *aim, size_t index, GArray *field, const double *gaps)
{
    summary variances = {0};
    for (guint i = 0; i < field->len; i++)
        summary_add(&variances, &entrant_at(field, i)->variances[index], entrant_at(field, i)->defined > 0);
    estimate readings[LARGEST_FIELD];
    for (guint i = 0; i < field->len; i++) {
        const entrant *each = entrant_at(field, i);
        double noise = (each->defined * each->variances[index] + BORROWED_SAMPLES * summary_mean(&variances)) /
                       (each->defined + BORROWED_SAMPLES);
        readings[i] = aim->is_spread ? (estimate){sqrt(each->variances[index]), noise / (2 * each->defined)}
                                     : (estimate){each->means[index], noise / each->defined};
    }
    smooth_estimates(readings, gaps, field->len);
    for (guint i = 0; i < field->len; i++) {
        entrant_at(field, i)->attempt.readings[index] = readings[i].mean;
        entrant_at(field, i)->doubts[index] = sqrt(readings[i].variance);
    }
}

static double score_of(const goal *goal, const entrant *entrant, const double *readings)
{
    if (entrant->samples > 0 && entrant->defined == 0)
        return INFINITY;
    return goal_miss(goal, readings) + goal_penalty(goal, 1 - (entrant->defined + 1) / (entrant->samples + 1));
}

/* Sorts the field by the distance that each is expected to have. */
static void rank(const search *search, GArray *field)
{
    const goal *goal = &search->goal;
    size_t count = field->len;
    g_autofree double *gaps = g_malloc_n(count * count, sizeof(double));
    for (size_t i = 0; i < count * count; i++)
        gaps[i] = gap_between(search->experiment, &entrant_at(field, i / count)->attempt.at,
                              &entrant_at(field, i % count)->attempt.at);
    for (size_t aim = 0; aim < goal->count; aim++)
        smooth_aim(&goal->aims[aim], aim, field, gaps);
    for (entrant *each = entrant_at(field, 0); each < entrant_at(field, count); each++) {
        each->attempt.score = score_of(goal, each, each->attempt.readings);
        for (size_t aim = 0; aim < goal->count; aim++)
            each->attempt.score = hypotenuse(each->attempt.score, each->doubts[aim] / goal->aims[aim].unit);
    }
    g_array_sort(field, attempt_compare);
}

/* The best in one world that the estimates allow, leaving out `except`. */
static const entrant *draw_winner(search *search, const GArray *field, const entrant *except)
{
    const entrant *winner = entrant_at(field, 0);
    double least = INFINITY;
    for (const entrant *each = entrant_at(field, 0); each < entrant_at(field, field->len); each++) {
        double readings[MAX_AIMS];
        for (size_t aim = 0; aim < search->goal.count; aim++)
            readings[aim] = each->attempt.readings[aim] + each->doubts[aim] * rng_normal(&search->random);
        double score = each == except ? INFINITY : score_of(&search->goal, each, readings);
        winner = score < least ? each : winner;
        least = fmin(least, score);
    }
    return winner;
}

bool search_by_pooling(search *search, settings *best, GError **error)
{
    size_t fewest = search_fewest_repeats(search);
    g_autoptr(GArray) attempts =
        search_survey(search, MAX((size_t)(SURVEY_SHARE * (double)search->budget) / fewest, 2), fewest, error);
    if (!attempts)
        return false;
    g_autoptr(GArray) field = g_array_new(false, false, sizeof(entrant));
    pool(search, field, attempts);
    rank(search, field);
    for (size_t rounds = MIN(ROUNDS, search_samples_left(search) / fewest); rounds > 0; rounds--) {
        enter_neighbours(search->experiment, field);
        rank(search, field);
        size_t samples = search_samples_left(search) / rounds;
        guint turns = (guint)CLAMP(samples / fewest, 1, TURNS_A_ROUND);
        g_array_set_size(attempts, turns);
        for (guint turn = 0; turn < turns; turn++)
            g_array_index(attempts, attempt, turn).at =
                draw_winner(search, field, turn % 2 ? entrant_at(field, 0) : NULL)->attempt.at;
        if (!search_try(search, attempts, samples / turns, error))
            return false;
        pool(search, field, attempts);
        rank(search, field);
        search_report(search, &entrant_at(field, 0)->attempt, field->len, sizeof(entrant));
    }
    *best = entrant_at(field, 0)->attempt.at;
    return true;
}
