/* A .mix file: {"members": [{"source": "cave", "name": "open", "weight": 0.5, "set": {"solid_chance": 0.4}}, ...]}.
 * Only "source" is needed. It is read in the daemon too, where it is a request for other sources like any other. */
#pragma once

#include "model/bundle.h"

enum { MOST_MIX_MEMBERS = 32 };

/* The bundle's one file, if that is a mix; or NULL. */
const bundle_file *mix_file_of(const bundle *files);

/* The members, checked, each with a name of its own. */
json_t *mix_file_read(const bundle_file *file, GError **error);

/* If `files`, which is not yet sealed, is a mix, adds a member for each of its sources. */
typedef bundle *mix_resolver(const char *source, const void *context, GError **error);
bool mix_file_resolve(bundle *files, mix_resolver *resolve, const void *context, GError **error);
