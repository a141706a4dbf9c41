/* A source's bytes, unopened: its files, the options for reading them, and any sources that it wraps. This is what is
 * stored, hashed and sent to workers. A bundle never changes once it is sealed, and threads may share it. */
#pragma once

#include "base/digest.h"
#include "base/json.h"

#include <shared_limits.h>

/* The name under which the compiler's output joins a generator's files. */
#define COMPILED_LIBRARY_NAME ".compiled.so"

enum { BUNDLE_MAX_FILES = MAX_SOURCE_FILES, BUNDLE_MAX_BYTES = MAX_SOURCE_BYTES };

typedef struct bundle_file {
    char *name; /* relative, with / between folders */
    GBytes *bytes;
} bundle_file;

typedef struct bundle {
    GPtrArray *files;   /* of bundle_file, in natural order of name once sealed */
    GPtrArray *members; /* of bundle */
    json_t *options;    /* "kind" names the kind of source, where the files' names do not tell */
    GBytes *packed;     /* set by sealing */
    digest hash;        /* of `packed` */
} bundle;

bundle *bundle_new(void);
void bundle_add_file(bundle *bundle, const char *name, GBytes *bytes);
void bundle_add_member(bundle *bundle, struct bundle *member);
void bundle_sort(bundle *bundle);
bundle *bundle_seal(bundle *bundle);

/* An unsealed bundle with the same contents. */
bundle *bundle_copy(const bundle *bundle);

/* The same source, which is refused if its CSV could as well be levels as a table. It is for files that someone has
 * just given and can say which; a stored source must go on opening. */
bundle *bundle_that_asks(bundle *source);

/* A source with the metrics of a Lua script added, in place of any that were added before; and the source alone. */
bundle *bundle_with_additions(bundle *source, bundle *script);
bundle *bundle_without_additions(bundle *source);

/* The source as runs of release 0.1.0 had it, whose rand() and math.random were mixed from the seed and were not the
 * platform's own streams. Their rows' pictures can only be made again that way. */
bundle *bundle_with_mixed_streams(const bundle *source);

/* A worker has no use for the hashes, which take a while for large files. */
bundle *bundle_unpack(GBytes *packed, bool hashes);

static inline const bundle_file *bundle_file_at(const bundle *bundle, size_t index)
{
    return bundle->files->pdata[index];
}

/* The file of this name, or NULL. The files must be sorted. */
const bundle_file *bundle_find(const bundle *bundle, const char *name);

/* The first file whose name ends so, or NULL. */
const bundle_file *bundle_find_ending(const bundle *bundle, const char *ending);

bundle *bundle_ref(bundle *bundle);
void bundle_unref(bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bundle, bundle_unref)
