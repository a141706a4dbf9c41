/* The commands, and what they share. */
#pragma once

#include "analyses/analysis.h"
#include "cli/arguments.h"

enum { MOST_WORKERS = 1024 };

typedef struct command {
    const char *name;
    const char *words; /* what follows the name, for its help */
    const char *summary;
    const char *details; /* may be NULL */
    const option *options;
    bool (*run)(const arguments *typed, const json_t *options, GError **error);
} command;

extern const command SERVE_COMMAND, CONNECT_COMMAND, WORKER_COMMAND, BACKUP_COMMAND, JOBS_COMMAND, JOB_COMMAND,
    CLIENT_COMMAND;

/* Each is given the words that follow the name. Every analysis is a command too. */
bool command_run(const command *command, char **words, GError **error);
bool command_analyse(const analysis *analysis, char **words, GError **error);

/* The options "data" and "workers", with their defaults. */
char *command_data_folder(const json_t *options);
int command_workers(const json_t *options);

/* For commands that run until they are stopped: a log with times, and room for many connections. */
void command_begin_service(void);
