#include "jobs/computed_table.h"

#include "base/error.h"
#include "store/series.h"
#include "workers/spawn.h"

enum { ROWS_A_CHUNK = 4096 };

static batch *rule_of(const computed_table *computed, GError **error)
{
    json_auto_t *described = description_begin("derived");
    for (size_t i = 0; i < computed->column_count; i++)
        description_add_metric(described, &computed->columns[i]);
    json_object_set_new(described, "rows", json_integer((json_int_t)computed->rows));
    g_autoptr(description) about = description_parse(described, error);
    if (!about)
        return NULL;
    batch *rule = batch_new(about, 1);
    batch_add_point(rule, (settings){0}.values);
    rule->rows = computed->rows;
    for (size_t i = 0; i < computed->column_count; i++)
        batch_add_metric(rule, i);
    return rule;
}

static table *chunk_of(const computed_table *computed, batch *rule, size_t first_row)
{
    table *chunk = table_new(rule, first_row, MIN(ROWS_A_CHUNK, computed->rows - first_row));
    double values[MAX_METRICS];
    for (size_t row = 0; row < chunk->rows; row++) {
        computed->write_row(first_row + row, values, computed->context);
        for (size_t i = 0; i < computed->column_count; i++)
            table_metric(chunk, i)[row] = values[i];
    }
    return chunk;
}

/* A job that is resumed works out the same chunks, and the store ignores those that it has. */
static bool keep(job *job, run_table *shown, table *chunk, GError **error)
{
    bool added;
    if (atomic_load(&job->cancelled))
        return fail(error, ERROR_CANCELLED, "Cancelled.");
    if (shown->store && !series_append(shown->store, shown->series, chunk, &added, error))
        return false;
    run_table_add(shown, chunk);
    return !job->on_rows || job->on_rows(shown->name, chunk, job->context, error);
}

bool computed_table_show(job *job, gint64 position, const computed_table *computed, GError **error)
{
    g_autoptr(batch) rule = rule_of(computed, error);
    if (!rule)
        return false;
    run_table *shown = run_table_new(computed->name, rule, computed->source->files, true);
    shown->store = job_store(job);
    shown->scheduler = job->services->scheduler;
    if (shown->store) {
        g_autofree char *key = g_strjoin(" ", engine_version(), batch_digest(rule).text, NULL);
        json_auto_t *record = run_table_to_record(shown);
        step step = {job->id, position, digest_of_text(key), false, record, computed->source->files};
        shown->series = series_for_step(shown->store, &step, error);
    }
    g_mutex_lock(&job->lock);
    g_ptr_array_add(job->tables, shown);
    g_mutex_unlock(&job->lock);
    bool going = !shown->store || shown->series > 0;
    for (size_t row = 0; going && row < computed->rows; row += ROWS_A_CHUNK) {
        g_autoptr(table) chunk = chunk_of(computed, rule, row);
        going = keep(job, shown, chunk, error);
    }
    return going;
}
