/* The commands. Each is given the words that follow its name. */
#pragma once

#include "analyses/analysis.h"

enum { MOST_WORKERS = 1024 };

typedef struct command {
    const char *name;
    const char *summary;
    bool (*run)(char **words, GError **error);
} command;

extern const command SERVE_COMMAND, CLIENT_COMMAND;

/* Every analysis is a command too. */
bool command_analyse(const analysis *analysis, char **words, GError **error);
