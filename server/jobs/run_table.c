#include "jobs/run_table.h"

#include "base/error.h"
#include "base/yield.h"
#include "execution/loaded_source.h"
#include "jobs/stored_rows.h"
#include "store/bundles.h"

run_table *run_table_new(const char *name, batch *batch, bundle *files, bool repeatable)
{
    run_table *run = g_new0(run_table, 1);
    run->name = g_strdup(name);
    run->batch = batch_ref(batch);
    run->repeatable = repeatable;
    run->kept = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    if (files) {
        run->files = bundle_ref(files);
        run->source = files->hash;
    }
    return run;
}

json_t *run_table_to_record(const run_table *run)
{
    return json_pack("{s:s, s:O, s:o, s:b}", "name", run->name, "description", run->batch->about->json, "batch",
                     batch_to_json(run->batch), "repeatable", run->repeatable);
}

run_table *run_table_load(store *store, scheduler *scheduler, const json_t *stored, GError **error)
{
    const json_t *shown = json_object_get(stored, "shown");
    g_autoptr(description) about = description_parse(json_object_get(shown, "description"), error);
    g_autoptr(batch) rule = about ? batch_from_json(about, json_object_get(shown, "batch"), error) : NULL;
    if (!rule)
        return NULL;
    run_table *run = run_table_new(json_get_text(shown, "name", ""), rule, NULL, json_get_flag(shown, "repeatable"));
    g_strlcpy(run->source.text, json_get_text(stored, "bundle", ""), sizeof run->source.text);
    run->store = store;
    run->scheduler = scheduler;
    run->series = json_get_integer(stored, "series", 0);
    run->rows = MIN(rule->rows, (size_t)json_get_integer(stored, "rows", 0));
    return run;
}

void run_table_add(run_table *run, const table *rows)
{
    size_t end = rows->first_row + rows->rows;
    if (!run->store) {
        bool is_table = g_str_equal(json_get_text(run->batch->about->json, "content", ""), "table");
        end = is_table ? end : MIN(end, MOST_ROWS_IN_MEMORY);
        if (rows->first_row >= end)
            return;
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&run->lock);
        g_ptr_array_add(run->kept, table_slice(rows, rows->first_row, end - rows->first_row));
    }
    run->rows = end;
}

static table *read_from_memory(run_table *run, size_t row)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&run->lock);
    guint low = 0;
    guint high = run->kept->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        if (((table *)run->kept->pdata[middle])->first_row <= row)
            low = middle;
        else
            high = middle;
    }
    const table *chunk = run->kept->pdata[low];
    return table_slice(chunk, row, chunk->first_row + chunk->rows - row);
}

table *run_table_read(run_table *run, size_t row, GError **error)
{
    table *found = NULL;
    if (!yield(error))
        return NULL;
    if (row < run->rows && !run->store)
        return read_from_memory(run, row);
    stored_rows stored = {run->store, run->scheduler, run->series, run->batch, run->source};
    if (row < run->rows && !stored_rows_read(&stored, row, &found, error))
        return NULL;
    return found ? found : fail_null(error, ERROR_NOT_FOUND, "The table has no row %zu.", row);
}

bool run_table_scan(run_table *run, size_t first_row, table_visitor *visit, void *context, GError **error)
{
    for (size_t row = first_row, end = run->rows; row < end;) {
        g_autoptr(table) chunk = run_table_read(run, row, error);
        if (!chunk || !visit(chunk, context, error))
            return false;
        row += chunk->rows;
    }
    return true;
}

json_t *run_table_plot(run_table *run, plot *plot, GError **error)
{
    do {
        if (!run_table_scan(run, plot_next_row(plot), plot_add, plot, error))
            return NULL;
    } while (plot_refit(plot, plot_next_row(plot) < run->batch->rows));
    return plot_to_json(plot);
}

bundle *run_table_files(const run_table *run, GError **error)
{
    g_autoptr(bundle) files = run->files ? bundle_ref(run->files) : loaded_source_files(run->source.text);
    files = files ?: bundles_get(run->store, run->source.text, error);
    return files && run_table_has_mixed_streams(run) ? bundle_with_mixed_streams(files) : g_steal_pointer(&files);
}

bool run_table_has_mixed_streams(const run_table *run)
{
    return run->batch->about->rows == 0 && !json_object_get(run->batch->about->json, "runtime");
}

json_t *run_table_to_json(const run_table *run)
{
    const batch *rule = run->batch;
    json_t *metrics = json_array();
    for (guint i = 0; i < rule->metrics->len; i++)
        json_array_append_new(metrics, json_string(batch_metric(rule, i)->name));
    json_t *varied = json_array();
    bool has_one_point = rule->points->len == rule->about->parameter_count;
    json_t *fixed =
        has_one_point ? settings_to_json(rule->about, (const double *)(void *)rule->points->data) : json_object();
    for (size_t i = 0; i < rule->about->parameter_count; i++) {
        const parameter *each = &rule->about->parameters[i];
        if (has_one_point && !parameter_set_has(&rule->varied, i))
            continue;
        json_array_append_new(varied, json_string(each->name));
        json_object_del(fixed, each->vector ?: each->name);
    }
    return json_pack("{s:s, s:I, s:I, s:o, s:o, s:o}", "name", run->name, "rows", (json_int_t)run->rows, "total",
                     (json_int_t)rule->rows, "metrics", metrics, "varied", varied, "parameters", fixed);
}

void run_table_free(run_table *run)
{
    g_free(run->name);
    batch_unref(run->batch);
    g_clear_pointer(&run->files, bundle_unref);
    g_ptr_array_unref(run->kept);
    g_free(run);
}
