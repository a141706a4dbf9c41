/* Danesh's tuning: a random search, and then hill climbing from the best that it found. The paper divides the work by
 * the clock; here each half gets half of the budget, so that a seed always gives the same result. */
#include "analyses/steering/search.h"

#include <math.h>

enum { USUAL_REPEATS = 25, FEWEST_SETTINGS = 20, MOST_SETTINGS = 2000 };
static const double STEP_SHARE = 0.05;

static void add_neighbours(search *search, const attempt *from, GArray *neighbours)
{
    const experiment *experiment = search->experiment;
    for (size_t i = 0; i < experiment->moved_count; i++) {
        const parameter *moved = experiment_parameter(experiment, i);
        double here = from->at.values[experiment->moved[i]];
        double step = STEP_SHARE * (moved->max - moved->min);
        step = moved->type == PARAMETER_REAL ? step : fmax(rint(step), 1);
        for (int direction = -1; direction <= 1; direction += 2) {
            attempt next = {from->at};
            next.at.values[experiment->moved[i]] = moved->type == PARAMETER_CHOICE
                                                       ? setting_at_share(moved, rng_unit(&search->random))
                                                       : parameter_tidy(moved, here + direction * step);
            if (next.at.values[experiment->moved[i]] != here)
                g_array_append_val(neighbours, next);
        }
    }
}

bool search_by_climbing(search *search, settings *best, GError **error)
{
    size_t repeats = MAX(search->budget / MOST_SETTINGS, CLAMP(search->budget / FEWEST_SETTINGS, 2, USUAL_REPEATS));
    g_autoptr(GArray) starts = search_survey(search, search->budget / 2 / repeats, repeats, error);
    if (!starts)
        return false;
    attempt leader = g_array_index(starts, attempt, 0);
    attempt climber = leader;
    /* At the top of one hill, the climb begins again from the next best of the random settings. */
    for (guint start = 0; search_samples_left(search) >= repeats;) {
        g_autoptr(GArray) neighbours = g_array_new(false, false, sizeof(attempt));
        add_neighbours(search, &climber, neighbours);
        g_array_set_size(neighbours, (guint)MIN(neighbours->len, search_samples_left(search) / repeats));
        if (neighbours->len == 0)
            g_array_append_val(neighbours, climber);
        if (!search_try(search, neighbours, repeats, error))
            return false;
        bool has_risen = g_array_index(neighbours, attempt, 0).score < climber.score;
        climber =
            has_risen ? g_array_index(neighbours, attempt, 0) : g_array_index(starts, attempt, ++start % starts->len);
        if (climber.score < leader.score) {
            leader = climber;
            search_report(search, &leader, 1, sizeof leader);
        }
    }
    *best = leader.at;
    return true;
}
