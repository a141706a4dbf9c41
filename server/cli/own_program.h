/* The programs and commands that the user names on the command line. */
#pragma once

#include "base/options.h"
#include "programs/row_maker.h"

/* clang-format off */
#define OWN_PROGRAM_OPTIONS \
    {"command", OPTION_TEXTS, "In place of a source: a command that prints one sample, like './gen {seed} {rooms=8:3..20}'.", .max = 32}, \
    {"startup", OPTION_NUMBER, "How many seconds a program may take to start.", "120", 0.1, 86400}
/* clang-format on */

/* Adds the option "command" to the sources as they were typed. */
void own_program_add_commands(GPtrArray *typed, const json_t *options);

bool own_program_is_command(const char *typed);

/* `name` gets what to call it, for g_free. `timeout` is a sample's. */
row_maker *own_program_open(const char *typed, const json_t *options, double timeout, char **name, GError **error);
