#pragma once

#include "analyses/analysis.h"

/* How every such command starts. The source's name comes next. */
#define GENERATE_COMMAND "rangefinder generate "

/* The command line that makes a batch's first row again, with these settings. */
json_t *command_text(const study *study, const study_source *source, const batch *single, const json_t *set);

/* Adds a space and the word, in quotes if a shell would need them. */
void command_text_add_word(GString *text, const char *word);

/* Adds --NAME VALUE or, with a key, --NAME KEY=VALUE. */
void command_text_add_option(GString *text, const char *name, const char *key, const json_t *value);
