/* The words of a command line, read by the options' declarations. */
#pragma once

#include "base/options.h"

typedef struct arguments {
    GPtrArray *words; /* those that are not options; borrowed */
    json_t *given;    /* the options as they were given, not yet checked */
    bool wants_help;
} arguments;

/* Takes --name VALUE and --name=VALUE, with - or _ in the name. After --, everything is a word. */
bool arguments_read(arguments *result, char **words, const option *const *lists, GError **error);

/* Moves the options of one list out of those given, and checks them. */
json_t *arguments_take(arguments *arguments, const option *list, GError **error);

void arguments_clear(arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arguments, arguments_clear)

void arguments_print_help(const char *usage, const char *summary, const option *const *lists);
