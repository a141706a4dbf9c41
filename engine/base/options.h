/* An option is declared once. The command line, request validation, the OpenAPI document and the client's forms all
 * read the declaration. */
#pragma once

#include "base/json.h"

typedef enum option_type {
    OPTION_INTEGER,
    OPTION_NUMBER,
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_CHOICE,
    OPTION_NAMES,       /* ["a", "b"]; on the command line, a,b */
    OPTION_TEXTS,       /* ["a", "b"]; on the command line, one each time that it is given */
    OPTION_SEED,        /* as base/seed.h has it */
    OPTION_SEEDS,       /* a list of those and of ranges, typed as names are. It also sets "samples" */
    OPTION_ASSIGNMENTS, /* {"a": 1}; on the command line, a=1, as often as needed */
    OPTION_LIST,        /* any array; on the command line, JSON */
    OPTION_OBJECT,      /* any object; on the command line, JSON */
} option_type;

/* Lists of options end with one that has no name. */
typedef struct option {
    const char *name;
    option_type type;
    const char *help;
    const char *fallback; /* the default, as it would be typed; NULL for none */
    double min, max;      /* of a number; for text and lists, `max` limits the length if it is set */
    const char *const *choices;
    bool required;
} option;

/* The options in `given`, checked, and completed with their defaults. `lists` ends with NULL. */
json_t *options_check(const option *const *lists, const json_t *given, GError **error);

/* Finds an option in any of the lists, or names the nearest. */
const option *options_require(const option *const *lists, const char *name, GError **error);

/* Adds a value, as typed on the command line, to `given`. */
bool option_add_typed(const option *option, const char *text, json_t *given, GError **error);

/* The JSON Schema of an object that holds these options. */
json_t *options_schema(const option *const *lists);
