/* Running a command once, to its end. Whatever it started ends with it. */
#pragma once

#include "programs/row_maker.h"

enum { COMMAND_MOST_MEGABYTES = 32 };

typedef struct command_order {
    char **words, **environment;
    const char *folder;
    double timeout;
    const row_maker *maker;

    GString *output; /* gets its standard output */
    GString *errors; /* gets the end of its standard error */
} command_order;

/* Gives false unless it exits with status 0. */
bool command_process_run(const command_order *run, GError **error);

/* For the end of this process: kills the commands that are running, and lets no other start. */
void command_processes_end(void);
