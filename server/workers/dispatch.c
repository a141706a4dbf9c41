#include "workers/dispatch.h"

#include "base/error.h"
#include "model/exposure.h"
#include "sources/variables.h"

#include <math.h>

static const char *stage_of(const bundle *files)
{
    const char *stage = json_get_text(files->options, "stage", NULL);
    return stage || files->members->len == 0 ? stage : stage_of(files->members->pdata[0]);
}

/* The program knows an exposed parameter only as its variable. */
static json_t *row_to_make(const description *about, double seed, const double *values)
{
    json_t *settings = json_object();
    json_t *variables = json_object();
    for (size_t i = 0; i < about->parameter_count; i++) {
        const json_t *described = json_array_get(json_object_get(about->json, "parameters"), i);
        const char *variable = json_get_text(described, "variable", NULL);
        if (variable)
            json_object_set_new(variables, variable, json_measure(exposure_value(described, values[i])));
        else
            json_object_set_new(settings, about->parameters[i].declared,
                                setting_to_json(&about->parameters[i], values[i]));
    }
    return json_pack("{s:o, s:o, s:o}", "seed", json_measure(seed), "settings", settings, "variables", variables);
}

static json_t *rows_to_probe(const description *about, const json_t *arguments)
{
    settings chosen;
    settings_from_json(about, NULL, &chosen, NULL, NULL);
    json_auto_t *variables = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(arguments, "values"), name, value) {
        int position = exposure_find(json_object_get(about->json, "parameters"), name);
        if (position < 0)
            json_object_set(variables, name, value);
        else
            chosen.values[position] = json_number_value(value);
    }
    json_t *rows = json_array();
    for (gint64 i = 0; i < json_get_integer(arguments, "seeds", 1); i++) {
        json_t *row = row_to_make(about, (double)(json_get_integer(arguments, "first_seed", 1) + i), chosen.values);
        json_object_update(json_object_get(row, "variables"), variables);
        const json_t *sweep = json_object_get(arguments, "sweep");
        if (sweep)
            json_object_set_new(json_object_get(row, "variables"), json_get_text(sweep, "variable", ""),
                                json_measure(variables_swept_value(sweep, i + 1)));
        json_array_append_new(rows, row);
    }
    return rows;
}

static bool is_call(const task *task, const char *name)
{
    return g_str_equal(json_get_text(task->request, "call", ""), name);
}

/* NULL for a task that makes no rows. */
static json_t *rows_to_make(const loaded_source *source, const task *task)
{
    double inputs[COLUMN_FIRST_PARAMETER + MAX_PARAMETERS] = {0};
    if (is_call(task, "probe"))
        return rows_to_probe(source->about, json_object_get(task->request, "arguments"));
    if (!task->table) {
        const json_t *given = json_object_get(json_object_get(task->request, "arguments"), "inputs");
        if (!is_call(task, "fetch") && !is_call(task, CALL_PROGRAM_ROW))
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

/* A program keeps its own time, and by the wall clock, so a straggler there gets whole seconds. */
static double timeout_for_program(const task *task)
{
    return task->pace ? fmin(task->requester.timeout, ceil(pace_patience(task->pace, (pace_sample){0}, false)))
                      : task->requester.timeout;
}

void dispatch_submit(loaded_source *source, task *task)
{
    task->files = source->prepared;
    task->source = source->files->hash;
    task->maker = source->maker;
    task->state_policy = source->state_policy;
    json_t *rows = source->program ? rows_to_make(source, task) : NULL;
    if (!rows) {
        pool_submit(source->pool, task);
        return;
    }
    /* A script that is added to the source sees content that is not a grid only by its picture. */
    size_t pictures = !task->table || source->files->members->len > 0 ? json_array_size(rows) : task->pictures;
    if (task->draws_levels && g_str_equal(json_get_text(source->about->json, "content", ""), "grid"))
        pictures = 0;
    const char *stage = json_get_text(json_object_get(task->request, "arguments"), "stage", stage_of(source->files));
    json_auto_t *terms = json_pack("{s:o, s:I, s:s?, s:f}", "rows", rows, "pictures", (json_int_t)pictures, "stage",
                                   stage, "timeout", timeout_for_program(task));
    /* It is the program that needs a new process for a probe, not the worker that reads the rows. */
    if (is_call(task, "probe")) {
        json_object_set_new(terms, "probe", json_true());
        task->fresh = false;
    }
    task->order = program_place_order(source->program, terms, task->requester.urgent);
}

static void keep_pace(task *task, pace *pace)
{
    if (!table_has_timeouts(task->table))
        pace_add(pace, (pace_sample){task->table->rows, task->seconds});
    else
        task->has_stragglers = pace_patience(pace, (pace_sample){0}, false) < task->requester.timeout;
}

bool dispatch_wait(loaded_source *source, task *task)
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
    if (made && is_call(task, CALL_PROGRAM_ROW)) {
        task->answer = json_incref(json_array_get(made, 0));
    } else if (made) {
        pace *pace = g_steal_pointer(&task->pace);
        task->given = made;
        pool_submit(source->pool, task);
        pool_wait(source->pool, task);
        task->given = NULL;
        if (pace && !task->error)
            keep_pace(task, pace);
    }
    return true;
}

void dispatch_withdraw(loaded_source *source, task *task)
{
    if (task->order)
        g_clear_pointer(&task->order, program_order_free);
    else
        pool_withdraw(source->pool, task);
}

void dispatch_run(loaded_source *source, task *task)
{
    dispatch_submit(source, task);
    while (!dispatch_wait(source, task))
        continue;
}
