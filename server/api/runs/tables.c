/* A job's tables as plots and as CSV. */
#include "api/operations.h"
#include "formats/writers/table_csv.h"

static run_table *requested_table(const request *request, GError **error)
{
    return job_table(request->job, (size_t)json_get_integer(request->options, "table", 0), error);
}

static json_t *plot_table(request *request, GError **error)
{
    run_table *run = requested_table(request, error);
    g_autoptr(plot) plot = run ? plot_new(run->batch, request->options, error) : NULL;
    return plot ? run_table_plot(run, plot, error) : NULL;
}

const operation PLOT_TABLE = {"Count a job's rows in the bins of two columns.", plot_table, PLOT_OPTIONS};

/* The request holds the job, and so its tables, until the download ends. */
typedef struct csv_export {
    job *job;
    table_csv writer;
    size_t table, end_table, row;
    size_t last_rows; /* of the last table, which may still be growing */
} csv_export;

static bool next_piece(void *state, GString *piece, GError **error)
{
    csv_export *export = state;
    for (; export->table < export->end_table; export->table++, export->row = 0) {
        run_table *run = job_table(export->job, export->table, error);
        if (!run)
            return false;
        size_t end = export->table + 1 == export->end_table ? export->last_rows : run->rows;
        if (!table_csv_begin(&export->writer, piece, run->name, run->batch) || export->row >= end)
            continue;
        g_autoptr(table) rows = run_table_read(run, export->row, error);
        if (!rows)
            return false;
        table_csv_append(&export->writer, piece, rows);
        export->row += rows->rows;
        break;
    }
    return true;
}

static void free_export(void *state)
{
    table_csv_clear(&((csv_export *)state)->writer);
    g_free(state);
}

static bool joins_tables(job *job)
{
    json_auto_t *shown = job_to_json(job, true);
    const analysis *analysis = analysis_require(json_get_text(shown, "kind", ""), NULL);
    return analysis && analysis_joins_tables(analysis, json_object_get(shown, "options"),
                                             json_array_size(json_object_get(shown, "sources")));
}

static json_t *export_table(request *request, GError **error)
{
    run_table *run = requested_table(request, error);
    if (!run)
        return NULL;
    size_t first = (size_t)json_get_integer(request->options, "table", 0);
    bool joins = !json_object_get(request->options, "table") && joins_tables(request->job);
    csv_export begun = {request->job, {joins}, first, joins ? job_table_count(request->job) : first + 1};
    begun.last_rows = job_table(request->job, begun.end_table - 1, NULL)->rows;
    request->download = (download){"text/csv; charset=utf-8", g_strdup_printf("%s-%s.csv", run->name, request->job->id),
                                   next_piece, free_export, g_memdup2(&begun, sizeof begun)};
    return json_null();
}

static const option EXPORT_OPTIONS[] = {
    {"table", OPTION_INTEGER, "Just one of the job's tables, from 0.", NULL, 0, G_MAXINT},
    {NULL},
};

const operation EXPORT_TABLE = {"Download the rows that a job has so far, as CSV.", export_table, EXPORT_OPTIONS};
