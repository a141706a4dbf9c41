#include "execution/pace.h"

#include <math.h>

enum { FEWEST_ROWS = 4 };

/* A row that is only unlucky, or that fills a cache, must not be taken for an endless one. So the wait is short only
 * once a row has outlasted the long one, and a cold row's grows until a worker has time to warm up. */
static const double LONG_PATIENCE_SECONDS = 0.5;
static const double SHORT_PATIENCE_SECONDS = 0.02;

void pace_add(pace *pace, pace_sample finished)
{
    pace->nanoseconds += (int64_t)(finished.seconds * 1e9);
    pace->rows += finished.rows;
}

void pace_add_straggler(pace *pace, bool is_cold)
{
    pace->has_stragglers = true;
    pace->cold_stragglers = is_cold ? pace->cold_stragglers + 1 : 0;
}

double pace_patience(const pace *pace, pace_sample so_far, bool is_cold)
{
    pace_sample known =
        pace->rows >= FEWEST_ROWS ? (pace_sample){pace->rows, (double)pace->nanoseconds * 1e-9} : so_far;
    if (known.rows < FEWEST_ROWS)
        return INFINITY;
    double least = pace->has_stragglers ? SHORT_PATIENCE_SECONDS : LONG_PATIENCE_SECONDS;
    return fmax(is_cold ? ldexp(LONG_PATIENCE_SECONDS, pace->cold_stragglers) : least,
                STRAGGLER_RATIO * known.seconds / (double)known.rows);
}
