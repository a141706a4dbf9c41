/* Any command as a generator: it is run once for each sample, and its content is what it prints or writes to {out}.
 * Only the command line and the watcher of served folders lead here, so nothing that was uploaded is ever run. */
#pragma once

#include "programs/row_maker.h"

#define COMMAND_ENDING ".command"

enum { COMMAND_USUAL_TIMEOUT = 30 };

/* `settings` is {run, tiles}, as a file has them. The first samples, which show what it makes, get `timeout` each. */
row_maker *command_new(const json_t *settings, const char *folder, double timeout, GError **error);
row_maker *command_from_file(const char *path, double timeout, GError **error);

/* It changes when the command does, or a program or script that it names. It is for g_free. */
char *command_fingerprint(const row_maker *maker);

/* A name for it in the library, for g_free. */
char *command_name(const row_maker *maker);
