/* Which of a bundle's Lua files is the one to run. */
#pragma once

#include "model/bundle.h"
#include "model/code/tokens.h"

/* Whether the code defines the global function `generate`. */
bool lua_defines_generate(const tokens *tokens);

/* Whether it reads files, other than with `require`. */
bool lua_reads_files(const tokens *tokens);

/* The one that the option "main" names; or else the topmost that defines `generate`, or is main.lua, or prints. The
 * files must be sorted. */
const bundle_file *lua_project_entry(const bundle *files, GError **error);
