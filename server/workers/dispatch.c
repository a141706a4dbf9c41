#include "workers/dispatch.h"

#include "base/error.h"

static const char *stage_of(const bundle *files)
{
    const char *stage = json_get_text(files->options, "stage", NULL);
    return stage || files->members->len == 0 ? stage : stage_of(files->members->pdata[0]);
}

static json_t *row_to_make(const description *about, double seed, const double *values)
{
    return json_pack("{s:o, s:o}", "seed", json_measure(seed), "settings", settings_to_json(about, values));
}

/* NULL for a task that makes no rows. */
static json_t *rows_to_make(const hosted *source, const task *task)
{
    double inputs[COLUMN_FIRST_PARAMETER + MAX_PARAMETERS] = {0};
    if (!task->table) {
        const json_t *given = json_object_get(json_object_get(task->request, "arguments"), "inputs");
        if (!g_str_equal(json_get_text(task->request, "call", ""), "fetch"))
            return NULL;
        for (size_t i = 0; i < json_array_size(given); i++)
            inputs[i] = json_number_value(json_array_get(given, i));
        return json_pack("[o]", row_to_make(source->about, inputs[COLUMN_SEED], inputs + COLUMN_FIRST_PARAMETER));
    }
    json_t *rows = json_array();
    for (size_t row = 0; row < task->table->rows; row++) {
        for (size_t column = 0; column < batch_metric_column(task->table->batch, 0); column++)
            inputs[column] = table_column(task->table, column)[row];
        json_array_append_new(rows, row_to_make(source->about, inputs[COLUMN_SEED], inputs + COLUMN_FIRST_PARAMETER));
    }
    return rows;
}

void dispatch_submit(hosted *source, task *task)
{
    task->files = source->prepared;
    task->source = source->files->hash;
    json_t *rows = source->program ? rows_to_make(source, task) : NULL;
    if (!rows) {
        pool_submit(source->pool, task);
        return;
    }
    /* A script that is added to the source sees content that is not a grid only by its picture. */
    size_t pictures = !task->table || source->files->members->len > 0 ? json_array_size(rows) : task->pictures;
    json_auto_t *terms = json_pack("{s:o, s:I, s:s?, s:f}", "rows", rows, "pictures", (json_int_t)pictures, "stage",
                                   stage_of(source->files), "timeout", task->claim.timeout);
    task->order = program_place_order(source->program, terms, task->claim.urgent);
}

bool dispatch_wait(hosted *source, task *task)
{
    if (!task->order)
        return pool_wait_a_moment(source->pool, task);
    json_auto_t *made = NULL;
    if (task_is_unwanted(task))
        g_set_error_literal(&task->error, error_domain(), ERROR_CANCELLED, "Cancelled.");
    else
        made = program_await(task->order, &task->seconds, &task->error);
    if (!made && !task->error)
        return false;
    g_clear_pointer(&task->order, program_order_free);
    if (made) {
        task->given = made;
        pool_submit(source->pool, task);
        pool_wait(source->pool, task);
        task->given = NULL;
    }
    return true;
}

void dispatch_withdraw(hosted *source, task *task)
{
    if (task->order)
        g_clear_pointer(&task->order, program_order_free);
    else
        pool_withdraw(source->pool, task);
}

void dispatch_run(hosted *source, task *task)
{
    dispatch_submit(source, task);
    while (!dispatch_wait(source, task))
        continue;
}
