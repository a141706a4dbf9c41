#include "sources/reseeding.h"

#include "base/clock.h"

enum { TIMES_FOR_A_CONSTANT = 2 };

void reseeding_begin(reseeding *state, rf_sample *sample)
{
    state->sample = sample;
    state->has_read_clock = state->has_seeded = false;
    state->first_look = 0;
}

static void watch_for_constant(reseeding *state, const char *function, gint64 number)
{
    gint64 sample_seed = state->sample->seed.number;
    if (state->times_given < 0 || (state->times_given > 0 && sample_seed == state->sample_seed))
        return;
    state->times_given =
        state->times_given > 0 && number != state->number ? -1 : MIN(state->times_given + 1, TIMES_FOR_A_CONSTANT);
    state->number = number;
    state->sample_seed = sample_seed;
    if (state->times_given == TIMES_FOR_A_CONSTANT)
        sample_remark(state->sample,
                      "The generator calls %s(%ld) whatever the seed, so that constant gives every sample the same "
                      "random numbers. Remove the call, or give it the sample's seed.",
                      function, number);
}

bool reseeding_decide(reseeding *state, const char *function, gint64 *number)
{
    bool is_first = !state->has_seeded;
    state->has_seeded = true;
    if (!state->sample)
        return !state->has_read_clock;
    if (state->has_read_clock && !state->sample->knows_seed) {
        /* A loop that seeds from the clock until a level is good would never end. */
        *number = state->sample->seed.number;
        return is_first;
    }
    if (is_first)
        watch_for_constant(state, function, *number);
    return true;
}

gint64 reseeding_time_of_day(reseeding *state)
{
    double now = clock_seconds(CLOCK_MONOTONIC);
    state->has_read_clock = true;
    state->first_look = state->first_look > 0 ? state->first_look : now;
    return (gint64)((guint64)(state->sample ? state->sample->seed.number : 0) + (guint64)(now - state->first_look));
}
