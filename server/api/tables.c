/* A job's tables as plots and as CSV. */
#include "api/operations.h"
#include "formats/table_csv.h"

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

/* The request holds the job, and so the table, until the download ends. */
typedef struct csv_export {
    run_table *run;
    size_t next_row, end;
    bool has_begun;
} csv_export;

static bool next_piece(void *state, GString *piece, GError **error)
{
    csv_export *export = state;
    if (!export->has_begun)
        table_csv_append_header(piece, export->run->batch);
    export->has_begun = true;
    if (export->next_row >= export->end)
        return true;
    g_autoptr(table) rows = run_table_read(export->run, export->next_row, error);
    if (!rows)
        return false;
    table_csv_append_rows(piece, rows);
    export->next_row += rows->rows;
    return true;
}

static json_t *export_table(request *request, GError **error)
{
    run_table *run = requested_table(request, error);
    if (!run)
        return NULL;
    csv_export *export = g_memdup2(&(csv_export){.run = run, .end = run->rows}, sizeof *export);
    request->download = (download){"text/csv; charset=utf-8", g_strdup_printf("%s-%s.csv", run->name, request->job->id),
                                   next_piece, g_free, export};
    return json_null();
}

static const option EXPORT_OPTIONS[] = {
    {"table", OPTION_INTEGER, "Which of the job's tables, from 0.", "0", 0, G_MAXINT},
    {NULL},
};

const operation EXPORT_TABLE = {"Download the rows that a job has so far, as CSV.", export_table, EXPORT_OPTIONS};
