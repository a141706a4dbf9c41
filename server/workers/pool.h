/* The executor that runs confined workers on this machine, and keeps idle ones for reuse. */
#pragma once

#include "execution/scheduler.h"

/* Makes it the scheduler's workers. `slots` is how many compute at once, and `memory_budget` the bytes that they may
 * hold together, or 0 for the usual. It lasts as long as the program. */
void pool_start(scheduler *scheduler, int slots, size_t memory_budget);

/* Workers that are waited for count toward the program's own CPU time, as `time` and the benchmarks report it. */
void pool_end_idle_workers(scheduler *scheduler);
