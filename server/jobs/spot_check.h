/* The repeatability check of one source through one job: about one row in 200 is made again, and compared.
 *
 * It takes turns between the latest rows, which shows randomness that ignores the seed, and the source's very first,
 * which shows state that builds up slowly. */
#pragma once

#include "execution/loaded_source.h"

typedef struct spot_check {
    loaded_source *source;
    requester requester;
    size_t rows, rows_since; /* measured in all, and since the last check */
    double seconds, seconds_since;
    size_t first_rows; /* of the first task */
    double first_seconds;
    size_t checks;
    bool has_drawn_levels; /* so its pictures are not the visualiser's */
    table *latest;
    GQueue under_way;
} spot_check;

/* Takes note of a finished task, and may start a check, which goes on beside the job's own work. */
void spot_check_add(spot_check *check, const task *done);

/* Makes the last checks, and waits for them. */
void spot_check_finish(spot_check *check, const requester *requester);

/* Drops any check that is under way. */
void spot_check_clear(spot_check *check);
