/* One copy of a generator that this machine's own user has named, and that runs unconfined: a program on a pipe, or a
 * command. It speaks the messages of docs/programs.md, and belongs to one thread at a time. */
#pragma once

#include "base/json.h"

typedef struct row_maker row_maker;

typedef struct row_maker_methods {
    /* Gives {description, fingerprint}. */
    json_t *(*introduce)(row_maker *maker, GError **error);

    /* Gives the answer. If there is none, one of the rows has ended the copy, which starts again when next asked. */
    json_t *(*work_on)(row_maker *maker, const json_t *work, GError **error);

    row_maker *(*another)(const row_maker *maker);
    void (*free)(row_maker *maker);
} row_maker_methods;

/* Each kind's own struct begins with this. */
struct row_maker {
    const row_maker_methods *methods;

    /* Optional: is asked now and then during a slow row. */
    bool (*is_wanted)(void *context);
    void *context;
};

static inline void row_maker_free(row_maker *maker)
{
    maker->methods->free(maker);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(row_maker, row_maker_free)
