/* Getting a task done for a source. A task goes to the pool; for a generator that runs elsewhere it goes first to that
 * program, which makes the rows, and then to the pool, which measures them. */
#pragma once

#include "workers/loaded_source.h"

/* Every submitted task must be waited for to its end, or withdrawn. */
void dispatch_submit(loaded_source *source, task *task);

/* Gives false, every moment or so, while the rows are still being made. */
bool dispatch_wait(loaded_source *source, task *task);

void dispatch_withdraw(loaded_source *source, task *task);

/* Submits, and waits to the end. */
void dispatch_run(loaded_source *source, task *task);
