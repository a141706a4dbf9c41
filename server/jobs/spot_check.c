#include "jobs/spot_check.h"

#include "execution/repeatability.h"

enum {
    ROWS_PER_CHECKED_ROW = 200,
    /* A short run still has some rows checked, if they cost little beside the trip. */
    MOST_FREE_ROWS = 64,
    /* Below this many slow rows, even one more would be noticed. */
    FEWEST_SLOW_ROWS = 10,
    RUNS_PER_NEW_PROCESS = 100,
};

/* Each check is a trip to a worker, whatever its size. */
static const double SECONDS_BETWEEN_CHECKS = 0.25;
static const double SLOW_ROW_SECONDS = 0.25;

static size_t rows_to_check(const spot_check *check, size_t rows_since)
{
    double affordable =
        check->source->executor->methods->trip_seconds * (double)check->rows / MAX(check->seconds, 1e-9);
    return MAX(rows_since / ROWS_PER_CHECKED_ROW, (size_t)CLAMP(affordable, 1, MOST_FREE_ROWS));
}

typedef struct comparison {
    task task;
    table *expected;
} comparison;

static void comparison_free(comparison *comparison)
{
    table_free(comparison->task.table);
    g_clear_error(&comparison->task.error);
    table_free(comparison->expected);
    g_free(comparison);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(comparison, comparison_free)

/* A check that cannot be made, as when a program has gone, shows nothing either way. */
static bool await(loaded_source *source, task *task)
{
    while (!scheduler_wait_a_moment(source->scheduler, task))
        if (executor_missing(source->executor)) {
            scheduler_withdraw(source->scheduler, task);
            return false;
        }
    return !task->error && repeatability_judge_state(source, task);
}

static void collect(spot_check *check)
{
    while (check->under_way.length > 0) {
        g_autoptr(comparison) oldest = g_queue_pop_head(&check->under_way);
        size_t rows = await(check->source, &oldest->task) ? oldest->expected->rows : 0;
        for (size_t row = 0; row < rows && !check->source->unrepeatable; row++)
            repeatability_compare(check->source, oldest->expected, row, oldest->task.table, rows - 1 - row);
    }
}

/* Takes the table, which may be NULL. */
static void submit(spot_check *check, table *expected, bool in_new_process)
{
    if (!expected)
        return;
    /* Backwards, so that each row follows another than it did before. */
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(size_t));
    for (size_t row = expected->first_row + expected->rows; row-- > expected->first_row;)
        g_array_append_val(rows, row);
    g_autoptr(batch) backwards = batch_select(expected->batch, rows);
    comparison *added = g_new(comparison, 1);
    *added = (comparison){
        {check->requester, .fresh = in_new_process, .table = table_new(backwards, 0, backwards->rows)}, expected};
    /* Pictures cost more than many a sample, and an initial check has compared some already. */
    const row_note *last = table_note(expected, expected->rows - 1);
    if (last && last->picture && check->source->usual_cost == 0 && !check->has_drawn_levels)
        added->task.pictures = 1;
    loaded_source_submit(check->source, &added->task);
    g_queue_push_tail(&check->under_way, added);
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
    if (check->seconds == 0) {
        check->first_seconds = done->seconds;
        check->first_rows = rows->rows;
    }
    check->rows_since += rows->rows;
    check->seconds += done->seconds;
    check->seconds_since += done->seconds;
    size_t count = rows_to_check(check, check->rows_since);
    size_t taken = MIN(count, rows->rows);
    if (!check->latest || taken >= MIN(count, check->latest->rows)) {
        g_clear_pointer(&check->latest, table_free);
        check->latest = table_slice(rows, rows->first_row + rows->rows - taken, taken);
    }
    if (check->seconds_since < SECONDS_BETWEEN_CHECKS || check->rows_since < ROWS_PER_CHECKED_ROW)
        return;
    collect(check);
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
    batch_add_row(single, seed_of_number(1), defaults.values);
    g_autoptr(table) made = table_new(single, 0, 1);
    task first = {.requester = *requester, .table = made};
    first.requester.timeout = MIN(requester->timeout, SLOW_ROW_SECONDS);
    loaded_source_run(check->source, &first);
    if (!first.error)
        spot_check_add(check, &first);
    g_clear_error(&first.error);
}

/* What a new process's first rows cost beyond the usual, as for grounding rules or filling a cache. */
static double warm_up(const spot_check *check)
{
    return MAX(check->first_seconds - (double)check->first_rows * check->seconds / (double)check->rows, 0);
}

void spot_check_finish(spot_check *check, const requester *requester)
{
    loaded_source *source = check->source;
    bool isolates = source->executor->methods->isolates_samples;
    if (check->rows == 0 && source->about->rows == 0 && source->usual_cost == 0 && !executor_missing(source->executor))
        make_one_row(check, requester);
    bool is_too_costly = check->rows < FEWEST_SLOW_ROWS && check->seconds > SLOW_ROW_SECONDS * (double)check->rows;
    if (check->seconds > 0 && !source->unrepeatable && !is_too_costly) {
        /* A new process shows what comes from the clock, or from an address. */
        bool affords_process = check->seconds > RUNS_PER_NEW_PROCESS * (source->opening_seconds + warm_up(check));
        /* Two at once go to different processes, and at least one of those did not make the rows. */
        if (!isolates && check->latest)
            submit(check, table_slice(check->latest, check->latest->first_row, check->latest->rows), false);
        submit(check, g_steal_pointer(&check->latest), false);
        if (affords_process || !isolates || source->state_policy != STATE_RESTORED)
            submit(check, repeatability_first_rows(source, rows_to_check(check, check->rows)), affords_process);
    }
    collect(check);
}

void spot_check_clear(spot_check *check)
{
    while (check->under_way.length > 0) {
        g_autoptr(comparison) unwanted = g_queue_pop_head(&check->under_way);
        scheduler_withdraw(check->source->scheduler, &unwanted->task);
    }
    g_clear_pointer(&check->latest, table_free);
}
