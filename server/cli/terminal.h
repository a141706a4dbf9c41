/* Showing things to a person at a terminal. */
#pragma once

#include "base/json.h"

#include <stdio.h>

/* Prints text that may be a user's, with any control characters made harmless. */
void terminal_print(FILE *stream, const char *text);

/* Draws a job's progress on standard error, if that is a terminal. NULL rubs it out. */
void terminal_show_progress(const json_t *job);
