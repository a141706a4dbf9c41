/* A source: anything that yields numbered rows. Sources open users' bytes, so they exist only inside a worker, and each
 * lives as long as its process. A kind of source supplies the content, and that content's kind adds the stock metrics
 * and the picture. */
#pragma once

#include "content/content.h"
#include "model/bundle.h"
#include "model/description.h"
#include "toolkit/sample.h"

typedef struct source source;

/* The first three may call rf_fail. */
typedef struct source_methods {
    content (*make)(source *source, rf_sample *sample, const double *settings);
    /* One of the metrics that the source itself described. */
    double (*measure)(source *source, rf_sample *sample, content content, size_t metric);
    /* Optional. Giving NULL leaves the grid's own picture, or none. */
    json_t *(*draw)(source *source, rf_sample *sample, content content);
    /* Optional: what only this kind can do. For a name that it does not know, it gives NULL and no error. */
    json_t *(*call)(source *source, const char *name, const json_t *arguments, GError **error);
    /* Optional: puts back what samples have changed, so that the next is what a new process would make. It gives
     * false if that was no work to speak of, and adds the changed variables' names to `names` unless that is NULL. */
    bool (*restore)(source *source, json_t *names);

    /* Optional, for discovery: the unannotated variables, as [{name, type, default, min, max, loose}]. The type is
     * "int", "float", "bool" or "choice" (with `choices`, and their `values` unless those are 0, 1, 2...), and the
     * default always a number. `min` and `max`, if there, are what the type can hold, and `loose` says that an int may
     * be given a fraction. A constant may have a `long_name`, and `left_out`: "written", or "compile_time" if it cannot
     * be set. It is called once at most, before the next two. */
    json_t *(*variables)(source *source, GError **error);
    /* Gives one of them a value for the samples to come. */
    void (*assign)(source *source, size_t variable, double value);
    /* Optional: its value after a sample, for kinds whose generators can write to their variables. */
    double (*peek)(source *source, size_t variable);

    /* Optional: in place of `measure`, for a metric function with fields. The result lasts as long as the sample. */
    json_t *(*measure_fields)(source *source, rf_sample *sample, content content, size_t metric);
} source_methods;

/* Each kind's own struct begins with this. */
struct source {
    const source_methods *methods;
    json_t *description;
    const content_kind *content_kind;
    legend legend;
    bool solidity_unknown;
    bool is_wrapper; /* it passes on the stock metrics of what it wraps, and needs none of its own */

    json_t *roles;
    bool has_roles;            /* as content_traits has it */
    json_t *fields;            /* likewise */
    json_t *first_results;     /* [{metric: result}] for its first samples, or NULL */
    const char *content_found; /* what they were, in words, or NULL */

    /* Filled in by source_open. */
    json_t *metric_functions; /* its own metrics, as it described them */
    GArray *metric_columns;   /* NULL if each of those is a plain number */
    description *about;
    const char *stage; /* the one that the option "stage" chose, or NULL */
    size_t own_metrics, first_row_metric, first_derived;
    bool has_hash;
    GArray *stock_metrics, *derived_metrics;
    json_t *variables;               /* once they have been asked for */
    GArray *exposed;                 /* NULL, or an int for each of the last parameters: the variable that it sets */
    struct solid_tiles *solid_tiles; /* NULL unless the option "solid" applies to a generator */
    bool needs_restoring, has_mixed_streams;
};

typedef struct source_kind {
    const char *name;
    /* Whether these files are of this kind. NULL for kinds that are only ever asked for by name. */
    bool (*claims)(const bundle *files);
    source *(*open)(bundle *files, GError **error);
} source_kind;

source *source_open(bundle *given, GError **error);

/* For kinds: starts a source with the plain legend and an empty description. */
void source_init(source *source, const source_methods *methods, const char *content);

/* For a kind that must know the option "roles" while it opens. source_open has checked it. */
void source_read_roles(source *source, const bundle *files);

/* For a kind that learns what it makes only once it is open. */
void source_set_content(source *source, const char *content);

/* A row that has been made. A source that wraps another works through these three calls, which may call rf_fail. */
typedef struct made_row {
    source *source;
    content content;
    const void *own_data; /* as the source made it, before the option "solid" */
    void *cache;          /* of the stock metrics */
    double *known;        /* where there are derived metrics: each metric, or infinity until it is measured */
    double seconds;       /* that making it took, if its sample `is_timed` */
} made_row;

made_row source_make(source *source, rf_sample *sample, const double *settings);
double source_measure(made_row *row, rf_sample *sample, size_t metric);
json_t *source_draw(const made_row *row, rf_sample *sample);

/* Gives a text picture with `failed` if the visualiser fails. It takes over the sample's escape, so it comes last. */
json_t *source_draw_or_explain(const made_row *row, rf_sample *sample);

/* Ends the last row, whose content may go with it. The next row does this anyway, unless its sample `keeps_state`. */
bool source_restore(source *source, json_t *names);

/* One row to make, and what is wanted of it. */
typedef struct row_order {
    typed_seed seed;
    const double *settings;
    const guint *metrics;
    size_t metric_count;
    double *values;   /* gets one for each metric */
    json_t **picture; /* NULL if none is wanted */
    bool draws_level; /* a grid's picture is of its own tiles, and other content's has its `value` */
} row_order;

/* Gives false if the row failed, with the reason in the sample. */
bool source_make_row(source *source, rf_sample *sample, const row_order *order);

json_t *source_call(source *source, const char *name, const json_t *arguments, GError **error);
