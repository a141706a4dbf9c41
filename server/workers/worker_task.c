#include "workers/worker_task.h"

#include "base/error.h"
#include "execution/loaded_source.h"

#include <math.h>
#include <string.h>

size_t worker_task_capacity(const batch *batch)
{
    return ROW_BUFFER_CELLS / batch_failed_column(batch);
}

static json_t *ask(task *task, process *worker, const json_t *request, const wait_policy *policy, json_t *notes,
                   GError **error)
{
    gint64 began = g_get_monotonic_time();
    json_t *answer = process_ask(worker, request, policy, notes, error);
    task->seconds += (double)(g_get_monotonic_time() - began) / G_TIME_SPAN_SECOND;
    return answer;
}

static json_t *write_rows(const task *task, row_buffer *row_buffer, size_t first, size_t rows)
{
    const batch *batch = task->table->batch;
    for (size_t column = 0; column < batch_metric_column(batch, 0); column++)
        batch_expand(batch, column, task->table->first_row + first, rows, row_buffer->cells + column * rows);
    json_t *metrics = json_array();
    for (guint i = 0; i < batch->metrics->len; i++)
        json_array_append_new(metrics, json_integer(g_array_index(batch->metrics, guint, i)));
    json_t *given = task->given ? json_array() : NULL;
    for (size_t row = first; given && row < first + rows; row++)
        json_array_append(given, json_array_get(task->given, row));
    json_t *seeds = batch->seeds.spellings ? json_array() : NULL;
    for (size_t row = first; seeds && row < first + rows; row++) {
        typed_seed seed = batch_seed(batch, task->table->first_row + row);
        json_array_append_new(seeds, seed_to_json(&seed));
    }
    return json_pack("{s:i, s:o*, s:o, s:o*, s:i, s:b, s:b, s:b}", "measure", (int)rows, "seeds", seeds, "metrics",
                     metrics, "given", given, "pictures", (int)(task->pictures - MIN(task->pictures, first)), "levels",
                     task->draws_levels, "keeps_state", task->state_policy != STATE_RESTORED, "checks_state",
                     task->state_policy == STATE_CHECKED);
}

/* Takes in the rows that the worker finished, and gives how many. */
static size_t read_rows(table *table, const row_buffer *row_buffer, size_t first, size_t rows, json_t *notes)
{
    size_t done = atomic_load(&row_buffer->rows_done);
    done = MIN(done, rows);
    for (guint i = 0; i < table->batch->metrics->len; i++)
        memcpy(table_metric(table, i) + first, row_buffer->cells + batch_metric_column(table->batch, i) * rows,
               done * sizeof(double));
    json_auto_t *placed = json_array();
    size_t index;
    json_t *note;
    json_array_foreach(notes, index, note) {
        size_t row = (size_t)json_get_integer(note, "row", -1);
        if (row < done && json_object_set_new(note, "row", json_integer((json_int_t)(first + row))) == 0)
            json_array_append(placed, note);
    }
    table_notes_from_json(table, placed);
    return done;
}

/* Measures from row `*next` until the table is full or the worker dies. */
static bool measure_on(task *task, process *worker, const wait_policy *policy, size_t *next)
{
    size_t rows = task->table->rows - *next;
    json_auto_t *request = write_rows(task, worker->row_buffer, *next, rows);
    json_auto_t *notes = json_array();
    g_autoptr(GError) problem = NULL;
    double seconds_before = task->seconds;
    json_auto_t *answer = ask(task, worker, request, policy, notes, &problem);
    size_t changing_row = (size_t)json_get_integer(answer, "changed_state", -1);
    if (changing_row < rows) {
        task->has_changed_state = true;
        task->changing_row = *next + changing_row;
    }
    const char *remark;
    json_t *unused;
    json_object_foreach(json_object_get(answer, "remarks"), remark, unused)
        if (task->remark)
            task->remark(remark, task->context);
    size_t done = read_rows(task->table, worker->row_buffer, *next, rows, notes);
    *next += done;
    worker->rows_made += done;
    if (done == rows && task->pace)
        pace_add(task->pace, (pace_sample){rows, task->seconds - seconds_before});
    if (done == rows)
        return true;
    if (worker->was_straggling) {
        task->has_stragglers = true;
        pace_add_straggler(task->pace, worker->rows_made == 0);
    }
    if (answer)
        return fail(&task->error, ERROR_INPUT, "The worker stopped before its last row.");
    if (process_is_alive(worker) || error_kind_of(problem) == ERROR_CANCELLED) {
        task->error = g_steal_pointer(&problem);
        return false;
    }
    /* Memory may have been leaked by earlier rows, or the worker killed from outside. Only a row that meets that end
     * alone in a new worker is to blame for it. */
    bool timed_out = error_kind_of(problem) == ERROR_TIMED_OUT;
    bool perhaps_innocent = error_kind_of(problem) == ERROR_TOO_LARGE || worker->was_killed_from_outside;
    if (!perhaps_innocent || worker->rows_made == 0)
        table_fail_row(task->table, (*next)++, problem->message, timed_out);
    return true;
}

static bool have_worker(task *task, process **worker, const wait_policy *policy)
{
    if (*worker && !process_is_alive(*worker))
        g_clear_pointer(worker, process_free);
    if (!policy->keep_waiting(policy->context))
        return fail(&task->error, ERROR_CANCELLED, "Cancelled.");
    if (*worker)
        return true;
    gint64 began = g_get_monotonic_time();
    *worker = process_start(task->source->prepared, policy, &task->error);
    task->opening_seconds = (double)(g_get_monotonic_time() - began) / G_TIME_SPAN_SECOND;
    return *worker != NULL;
}

void worker_task_run(task *task, process **worker, const wait_policy *policy)
{
    if (task->table) {
        for (size_t next = 0; next < task->table->rows;)
            if (!have_worker(task, worker, policy) || !measure_on(task, *worker, policy, &next))
                return;
    } else if (have_worker(task, worker, policy)) {
        json_object_set(task->request, "given", task->given);
        task->answer = ask(task, *worker, task->request, policy, NULL, &task->error);
        task->killed_its_worker = !process_is_alive(*worker) && error_kind_of(task->error) != ERROR_CANCELLED;
        (*worker)->rows_made++;
    }
}
