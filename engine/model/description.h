/* What a source says of itself. It travels as the JSON that `describe` prints:
 *
 *     content         "grid", or another word for what a row holds
 *     parameters      [{name, type, min, max, default, held, choices, declared}]; a vector has length, mean and sd
 *     metrics         [{name, help, min, max, default, choices, volatile}]
 *     requirements    the conditions that the generator's own file says must hold
 *     rows            how many there are, for a source that is not a generator; their "seeds" are 1, 2, 3...
 *     items           [{name, size, tiles}], one a level or world; if there is one a row, they name the rows
 *     stages          the names of its pipeline's stages
 *     notes           sentences on what was assumed or left out
 *     unavailable     {metric: why this source lacks it}
 *     runtime         {name: version} of the compiler and the libraries that make its rows
 *     unused_options  the reading options that were given, and that do not apply to it
 */
#pragma once

#include "base/json.h"

#include <shared_limits.h>

/* Each of a vector's numbers is a parameter of its own here, named like z[0], though in JSON the vector is one. */
enum {
    MAX_LISTED_PARAMETERS = 64,
    MAX_VECTOR_LENGTH = 1024,
    MAX_PARAMETERS = MAX_LISTED_PARAMETERS + MAX_VECTOR_LENGTH
};
enum { MAX_METRICS = 1024 };

typedef enum parameter_type { PARAMETER_INT, PARAMETER_REAL, PARAMETER_BOOL, PARAMETER_CHOICE } parameter_type;

/* Every value is carried as a double: a bool as 0 or 1, and a choice as its position. */
typedef struct parameter {
    const char *name;
    parameter_type type;
    double min, max, initial;
    bool held;
    json_t *choices;
    const char *declared; /* what the source calls it, which differs if that name was taken */
    const json_t *json;   /* its entry in the description, or its vector's */
    const char *vector;   /* the name of the vector that it is part of, or NULL */
    size_t index, length; /* its position in that, and the vector's length */
    double mean, sd;      /* of its normal prior; an `sd` of 0 means a uniform one */
} parameter;

typedef struct metric {
    const char *name;
    const char *help;
    double min, max; /* NaN where the metric has no natural bound */
    bool is_default;
    json_t *choices;  /* for a category: the names of its values, which count up from `min` */
    bool is_volatile; /* it is a time, and so differs whenever a row is made again */
} metric;

/* It never changes, and threads may share it. The strings belong to `json`. */
typedef struct description {
    json_t *json;
    parameter *parameters;
    metric *metrics;
    size_t parameter_count, metric_count;
    size_t rows; /* 0 for a generator */
    GStringChunk *element_names;
} description;

/* For sources, which build their descriptions as JSON. */
json_t *description_begin(const char *content);
void description_add_parameter(json_t *description, const parameter *parameter);
void description_add_metric(json_t *description, const metric *metric);
void description_add_requirement(json_t *description, const char *requirement);
void description_add_note(json_t *description, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool description_has_metric(const json_t *description, const char *name);

/* Whether every table has a column of this name. */
bool description_is_reserved(const char *name);

/* The name for a parameter, for g_free: `wanted`, with "_setting" added if a metric or every table has that name. */
char *description_free_name(const json_t *description, const char *wanted);

/* Gives each parameter its free name, and keeps the one that it had as `declared`. */
void description_rename_parameters(json_t *description);

/* Checks everything, since the JSON comes from a process that ran users' code. */
description *description_parse(json_t *json, GError **error);

/* Both give a position, or -1 and an error that offers the nearest name. A parameter answers to its declared name too.
 */
int description_find_parameter(const description *about, const char *name, GError **error);
int description_find_metric(const description *about, const char *name, GError **error);

/* Of exactly that name, or -1. */
int description_parameter_position(const description *about, const char *name);

/* As description_find_parameter, but a vector's name gives its first number. `count` gets how many the name stands for.
 */
int description_find_parameters(const description *about, const char *name, size_t *count, GError **error);

/* The name of the row with this seed, or NULL if rows have none. */
const char *description_row_name(const description *about, double seed);

description *description_ref(description *about);
void description_unref(description *about);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(description, description_unref)
