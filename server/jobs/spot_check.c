#include "jobs/spot_check.h"

#include "workers/dispatch.h"
#include "workers/repeatability.h"

enum {
    ROWS_PER_CHECKED_ROW = 200,
    /* A short run still has a few rows checked, if they are cheap. */
    MOST_FREE_ROWS = 8,
    /* Below this many slow rows, even one more would be noticed. */
    FEWEST_SLOW_ROWS = 10,
    RUNS_PER_NEW_PROCESS = 100,
};

/* Each check is a trip to a worker, whatever its size. */
static const double SECONDS_BETWEEN_CHECKS = 0.25;
static const double FREE_SECONDS = 0.0005;
static const double SLOW_ROW_SECONDS = 0.25;

static size_t rows_to_check(const spot_check *check, size_t rows_since)
{
    double affordable = FREE_SECONDS * (double)check->rows / MAX(check->seconds, 1e-9);
    return MAX(rows_since / ROWS_PER_CHECKED_ROW, (size_t)CLAMP(affordable, 1, MOST_FREE_ROWS));
}

static void drop_task(spot_check *check)
{
    table_free(check->task->table);
    g_clear_error(&check->task->error);
    g_clear_pointer(&check->task, g_free);
    g_clear_pointer(&check->expected, table_free);
}

static void withdraw(spot_check *check)
{
    dispatch_withdraw(check->source, check->task);
    drop_task(check);
}

/* A check that cannot be made, as when a program has gone, shows nothing either way. */
static void collect(spot_check *check)
{
    loaded_source *source = check->source;
    while (check->task && !dispatch_wait(source, check->task))
        if (source->program && !program_is_running(source->program))
            withdraw(check);
    if (!check->task)
        return;
    bool is_sound = !check->task->error && repeatability_judge_state(source, check->task);
    for (size_t row = 0; is_sound && row < check->expected->rows && !source->unrepeatable; row++)
        repeatability_compare(source, check->expected, row, check->task->table, row);
    drop_task(check);
}

/* Takes the table, which may be NULL. */
static void submit(spot_check *check, table *expected, bool in_new_process)
{
    collect(check);
    if (!expected)
        return;
    check->expected = expected;
    check->task = g_new(task, 1);
    *check->task = (task){.requester = check->requester,
                          .fresh = in_new_process,
                          .table = table_new(expected->batch, expected->first_row, expected->rows)};
    /* Pictures cost more than many a sample, and an initial check has compared some already. */
    if (table_note(expected, 0) && table_note(expected, 0)->picture && check->source->usual_cost == 0 &&
        !check->has_drawn_levels)
        check->task->pictures = 1;
    dispatch_submit(check->source, check->task);
    check->checks++;
}

void spot_check_add(spot_check *check, const task *done)
{
    const table *rows = done->table;
    check->requester = done->requester;
    check->rows += rows->rows;
    check->has_drawn_levels |= done->draws_levels;
    if (check->source->about->rows > 0 || check->source->unrepeatable || !repeatability_can_compare(done))
        return;
    if (!done->draws_levels)
        repeatability_offer_first_rows(check->source, rows);
    check->rows_since += rows->rows;
    check->seconds += done->seconds;
    check->seconds_since += done->seconds;
    size_t count = rows_to_check(check, check->rows_since);
    g_clear_pointer(&check->latest, table_free);
    check->latest = table_slice(rows, rows->first_row + rows->rows - MIN(count, rows->rows), MIN(count, rows->rows));
    if (check->seconds_since < SECONDS_BETWEEN_CHECKS || check->rows_since < ROWS_PER_CHECKED_ROW)
        return;
    submit(check, check->checks % 2 ? repeatability_first_rows(check->source, count) : g_steal_pointer(&check->latest),
           false);
    check->rows_since = 0;
    check->seconds_since = 0;
}

/* For an analysis that made no rows of its own. A slow generator is not waited for. */
static void make_one_row(spot_check *check, const requester *requester)
{
    const description *about = check->source->about;
    settings defaults;
    settings_from_json(about, NULL, &defaults, NULL, NULL);
    g_autoptr(batch) single = batch_new(check->source->about, 0);
    batch_choose_metrics(single, NULL, NULL);
    batch_add_row(single, 1, defaults.values);
    g_autoptr(table) made = table_new(single, 0, 1);
    task first = {.requester = *requester, .table = made};
    first.requester.timeout = MIN(requester->timeout, SLOW_ROW_SECONDS);
    dispatch_run(check->source, &first);
    if (!first.error)
        spot_check_add(check, &first);
    g_clear_error(&first.error);
}

void spot_check_finish(spot_check *check, const requester *requester)
{
    loaded_source *source = check->source;
    bool is_absent = source->program && !program_is_running(source->program);
    if (check->rows == 0 && source->about->rows == 0 && source->usual_cost == 0 && !is_absent)
        make_one_row(check, requester);
    bool is_too_costly = check->rows < FEWEST_SLOW_ROWS && check->seconds > SLOW_ROW_SECONDS * (double)check->rows;
    if (check->seconds > 0 && !source->unrepeatable && !is_too_costly) {
        /* A new process shows what comes from the clock, or from an address. */
        bool affords_process = check->seconds > RUNS_PER_NEW_PROCESS * source->opening_seconds;
        submit(check, g_steal_pointer(&check->latest), false);
        if (affords_process || source->program || source->state_policy != STATE_RESTORED)
            submit(check, repeatability_first_rows(source, rows_to_check(check, check->rows)),
                   affords_process && !source->program);
    }
    collect(check);
}

void spot_check_clear(spot_check *check)
{
    if (check->task)
        withdraw(check);
    g_clear_pointer(&check->latest, table_free);
}
