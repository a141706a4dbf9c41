/* A generator in Python, JavaScript or C#, run by the command line. It speaks the protocol of docs/programs.md over its
 * standard input and output. It is the user's own program, started by the user, and is not confined. */
#pragma once

#include "execution/scheduler.h"
#include "model/bundle.h"

#include <stdbool.h>

bool local_program_is_one(const char *path);

/* Starts copies of the program, and gives the source that they make. A copy that dies is started again, and all of them
 * end with this process. */
bundle *local_program_start(scheduler *scheduler, const char *path, GError **error);
