/* A program that reads work on its standard input, and prints its rows. */
#pragma once

#include "programs/row_maker.h"

/* Whether it is a script with a known ending, an executable, or Lua that requires the client. */
bool pipe_program_is_one(const char *path);

/* It has `startup_seconds` to describe itself. */
row_maker *pipe_program_new(const char *path, double startup_seconds);
