/* What the command line adds to `check`: --cases, --junit, and commands that name the source as it was typed. */
#pragma once

#include "cli/invocation.h"

/* Before the analysis is run. */
bool check_files_read(const invocation *invocation, GError **error);

/* Once it has a result. */
bool check_files_write(const invocation *invocation, json_t *result, GError **error);
