/* A specification's text, cut into statements and made ready for the solver. */
#pragma once

#include "model/bundle.h"
#include "model/settings.h"

enum { MOST_LANES = 64, MOST_STRIPS = 1024, LONGEST_MEMORY = 128 };

typedef struct statement {
    const char *file;
    int line;
    char *text; /* without comments */
} statement;

/* The solver knows no file names, so each file's lines are numbered on from the last one's. */
typedef struct rules_file {
    const char *name;
    int lines_before;
    char *text;
} rules_file;

/* What a strip's answers can depend on, besides the state that is carried. */
typedef struct scope {
    int memory; /* how many strips before it */
    bool is_positional;
} scope;

static inline bool scope_is_whole(scope scope)
{
    return scope.memory == LONGEST_MEMORY;
}

typedef struct specification {
    GArray *file_texts;
    GArray *statements;      /* the designer's own; a constraint among them holds if active(statement(position)) does */
    GArray *parameters;      /* width, height, the tunable constants, then the other constants that are numbers */
    guint declared;          /* how many come before those others */
    guint64 preference_only; /* a bit for each of those that change only preferences, and so no strip's answers */
    GPtrArray *clashes;      /* the knowledge base's working names that the designer defines too */
    bool is_upward;
    scope scope;
} specification;

enum { PARAMETER_WIDTH, PARAMETER_HEIGHT };

bool specification_read(specification *read, const bundle *files, GError **error);

/* A message of the solver's, with the places in it as "file:line:". */
char *specification_locate(const specification *rules, const char *message);

/* The statement that is this fact, whatever its spacing; or NULL. */
const statement *specification_find(const specification *rules, const char *fact);

/* Notes the facts that no rule reads, which are mostly misspelt. */
void specification_note_unread(const specification *rules, json_t *description);

/* Widens the scope to take in a statement. For a constraint that spans strips, it adds conditions to `guard` under
 * which it is judged only where all of them can be seen. */
void scope_take_in(scope *scope, const char *as_written, bool is_upward, GString *guard);
