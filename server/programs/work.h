/* A task as the work that a program is sent. docs/programs.md has the protocol. */
#pragma once

#include "execution/task.h"

/* How many rows the program must make for it. */
size_t work_row_count(const task *task);

/* Whether the row as the program makes it is all that the task asks for. */
bool work_is_all_of(const task *task);

/* A program says only how long all of its work took, so such rows go to it one at a time. */
bool work_is_timed(const task *task);

/* The seconds that one row may take. */
double work_timeout(const task *task);

/* {rows: [{seed, settings, variables}], pictures, stage, probe}, for `count` of those rows from `first`. */
json_t *work_to_json(const task *task, size_t first, size_t count);
