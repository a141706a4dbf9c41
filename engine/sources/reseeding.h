/* What becomes of a generator's own calls of srand and math.randomseed.
 *
 * Every sample starts as if the generator had seeded with the sample's seed, and a call with another number is obeyed.
 * But programs seed from the clock out of habit. So a call that follows a look at the clock gets the sample's seed,
 * unless the generator has asked for its seed and so knows what it is doing. The time of day is itself the seed, which
 * serves a generator that starts random numbers of its own from it. */
#pragma once

#include "toolkit/sample.h"

/* A zeroed one is ready. */
typedef struct reseeding {
    rf_sample *sample; /* NULL outside a sample */
    bool has_read_clock, has_seeded;
    double first_look; /* at the time of day, on the monotonic clock; 0 until then */

    /* For noticing a constant. */
    gint64 number, sample_seed;
    int times_given; /* by samples with different seeds; -1 once another has been */
} reseeding;

void reseeding_begin(reseeding *state, rf_sample *sample);

/* Gives false if the call is to be ignored. It may change the number. `function` is its name, for a remark. */
bool reseeding_decide(reseeding *state, const char *function, gint64 *number);

/* In seconds. It is the seed at a sample's first look, and runs on from there in whole seconds. */
gint64 reseeding_time_of_day(reseeding *state);
