/* The generators that come with Rangefinder: every file at the top of generators/, known by its name less the ending.
 */
#pragma once

#include "base/assets.h"
#include "model/bundle.h"

/* [{name, file, summary}]. The summary is the first sentence of the file's opening comment. */
json_t *bundled_list(void);

/* NULL if there is none of that name. */
bundle *bundled_find(const char *name);

/* The client for programs that has this file name, or NULL. */
const asset *bundled_client(const char *name);
