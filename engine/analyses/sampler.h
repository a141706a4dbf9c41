/* How an analysis reaches its sources. The server implements this with workers and the store; an analysis sees neither,
 * and so is the same code on the command line, in a preview, and when it is replayed after a crash. */
#pragma once

#include "model/bundle.h"
#include "model/table.h"

/* A source as an analysis sees it. */
typedef struct study_source {
    const char *name;
    bundle *files;
    description *about;
} study_source;

typedef struct sampler sampler;

/* The call that gives one row just as a generator that runs elsewhere made it. It takes {inputs, stage}, where the
 * inputs are a seed and the settings. */
#define CALL_PROGRAM_ROW "program_row"

/* What only one kind of source can do, or a look at one row. */
typedef struct source_request {
    const char *name;
    json_t *arguments;
    bool fresh;     /* in a new process, which is then thrown away */
    double timeout; /* in seconds; 0 for the job's own */
} source_request;

typedef enum table_use {
    TABLE_WORKING, /* a step on the way */
    TABLE_SHOWN,   /* one of the job's tables, which people plot and export */
    TABLE_PART,    /* a step whose rows go to `show_measured`, and so keep the pictures that cannot be made again */
    TABLE_DRAWN,   /* every row comes with its picture, and none is stored or counted as progress */
    TABLE_LEVELS,  /* the same, but a grid's picture is of its own tiles, whatever its visualiser would draw */
} table_use;

/* A table that an analysis has worked out from other rows. */
typedef struct computed_table {
    const char *name;
    const study_source *source; /* what it is about */
    const metric *columns;
    size_t column_count, rows;
    void (*write_row)(size_t row, double *values, void *context);
    void *context;
} computed_table;

/* Every call but `call` and `remark` must come from the analysis's own thread, and in the same order each time that it
 * runs. */
struct sampler {
    /* Measures a batch, and gives its tables to `visit` in order. */
    bool (*stream)(sampler *sampler, const study_source *source, batch *batch, table_use use, table_visitor *visit,
                   void *context, GError **error);
    json_t *(*call)(sampler *sampler, const study_source *source, const source_request *request, GError **error);
    /* Opens a source that the analysis has put together. The source lasts as long as the job. */
    const study_source *(*open)(sampler *sampler, const char *name, bundle *files, GError **error);
    /* Says how many rows the whole analysis will measure. */
    void (*expect)(sampler *sampler, size_t rows);
    /* Shows the result so far to whoever is watching. */
    void (*report)(sampler *sampler, json_t *partial);
    /* Adds to the job's tables, after those that it has. */
    bool (*show)(sampler *sampler, const computed_table *table, GError **error);
    void (*remark)(sampler *sampler, const char *sentence);
    /* As `stream` with TABLE_SHOWN, for a whole batch whose rows were measured in earlier steps. */
    bool (*show_measured)(sampler *sampler, const study_source *source, const table *rows, table_visitor *visit,
                          void *context, GError **error);
};

/* Adds a sentence to the result's `remarks`, on something that was assumed, left out, subsampled or ignored. Watchers
 * see it at once, and the same sentence is kept only once. */
void sampler_remark(sampler *sampler, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A batch's rows as one table, for batches small enough to hold. */
table *sampler_measure(sampler *sampler, const study_source *source, batch *batch, table_use use, GError **error);

/* Makes one of a batch's rows again: {row, seed, parameters, metrics, picture}, with `error` if it failed. */
json_t *sampler_fetch(sampler *sampler, const study_source *source, batch *batch, size_t row, GError **error);

/* The arguments of the "fetch" call that makes that row, and the row's JSON from the call's answer. */
json_t *fetch_arguments(const batch *batch, size_t row);
json_t *fetch_to_row(batch *batch, size_t row, const json_t *answer);
