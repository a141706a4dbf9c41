#include "jobs/stream.h"

#include "base/error.h"
#include "base/text.h"
#include "base/yield.h"
#include "execution/repeatability.h"
#include "jobs/stored_rows.h"
#include "store/series.h"
#include "workers/worker_task.h"

#include <math.h>

enum {
    /* Enough are queued that workers stay busy while the store pauses for a checkpoint. */
    TASKS_A_SLOT = 6,
    /* For a run's start, and for previews, of which hundreds may be waiting. */
    FEW_TASKS_A_SLOT = 2,
    /* The source's known cost may be that of other settings, so tasks start small and grow. */
    FIRST_TASK_ROWS = 128,
    GROWTH = 4,
    GALLERY_ROWS = 24,
    MOST_DRAWN_TASK_ROWS = 256,
    MOST_KEPT_PICTURES = 10000,
    PICTURE_BYTES = 16 << 10, /* a guess, for deciding when to check */
    QUOTA_CHECK_BYTES = 1 << 20,
    COPIED_ROWS = 4096,
};

static const double SLOW_OPENING_SECONDS = 0.05;

/* A preview keeps the pictures of rows that cost more than this, so that nobody waits for them twice. */
static const double SLOW_ROW_SECONDS = 0.005;

typedef struct stream {
    stream_order order;
    store *store;
    gint64 series;
    run_table *shown;
    gint64 unchecked_bytes;
    size_t delivered, submitted, measured;
    double seconds; /* that its tasks have taken */
    double cost;    /* seconds a row, for sizing the next task; 0 while unknown */
    pace pace;
    GQueue tasks; /* in order of row */
} stream;

static loaded_source *source_of(const stream *stream)
{
    return stream->order.source->loaded_source;
}

static bool is_drawn(table_use use)
{
    return use == TABLE_DRAWN || use == TABLE_LEVELS;
}

static bool is_repeatable(const loaded_source *source)
{
    return !source->unrepeatable && source->executor->methods->is_cacheable;
}

static bool begin(stream *stream, GError **error)
{
    const stream_order *order = &stream->order;
    const loaded_source *source = source_of(stream);
    bool repeatable = is_repeatable(source);
    if (order->use == TABLE_SHOWN)
        stream->shown = run_table_new(order->source->source.name, order->batch, source->files, repeatable);
    if (stream->store) {
        json_auto_t *shown = stream->shown ? run_table_to_record(stream->shown) : NULL;
        step step = {order->job->id,
                     order->step,
                     stored_rows_rule(source, order->batch),
                     repeatable && !batch_is_timed(order->batch),
                     shown,
                     source->files};
        stream->series = series_for_step(stream->store, &step, error);
    }
    if (stream->shown) {
        stream->shown->store = stream->store;
        stream->shown->scheduler = source->scheduler;
        stream->shown->series = stream->series;
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&order->job->lock);
        g_ptr_array_add(order->job->tables, stream->shown);
    }
    return !stream->store || stream->series > 0;
}

static bool deliver(stream *stream, table *rows, bool measured, GError **error)
{
    job *job = stream->order.job;
    if (atomic_load(&job->cancelled))
        return fail(error, ERROR_CANCELLED, "Cancelled.");
    stream->delivered += rows->rows;
    if (stream->shown) {
        run_table_add(stream->shown, rows);
        if (job->on_rows && !job->on_rows(stream->shown->name, rows, job->context, error))
            return false;
    }
    if (!is_drawn(stream->order.use)) {
        g_mutex_lock(&job->lock);
        job->done += stream->order.measured ? 0 : rows->rows;
        job->measured += measured ? rows->rows : 0;
        g_mutex_unlock(&job->lock);
        job_progressed(job);
    }
    if (measured)
        metering_excuse(stream->order.metering);
    return yield(error) && stream->order.visit(rows, stream->order.context, error);
}

static bool replay(stream *stream, GError **error)
{
    const loaded_source *source = source_of(stream);
    stored_rows stored = {stream->store, source->scheduler, stream->series, stream->order.batch, source->files->hash};
    while (stream->store && stream->delivered < stream->order.batch->rows) {
        g_autoptr(table) rows = NULL;
        if (!stored_rows_read(&stored, stream->delivered, &rows, error))
            return false;
        if (!rows)
            break;
        if (!deliver(stream, rows, false, error))
            return false;
    }
    return true;
}

/* Each task has a cost of its own, so a preview in a crowd has one at a time, and its first rows in one. */
static bool is_in_crowd(const stream *stream)
{
    return stream->order.job->is_preview && scheduler_crowding(source_of(stream)->scheduler) > 1;
}

static size_t next_task_rows(const stream *stream, size_t slots)
{
    const batch *batch = stream->order.batch;
    double cost = stream->cost;
    double seconds = source_of(stream)->executor->methods->task_seconds;
    size_t rows = cost > 0 ? (size_t)CLAMP(seconds / cost, 1, (double)worker_task_capacity(batch)) : 1;
    rows = MIN(rows, MAX(is_in_crowd(stream) ? URGENT_ROWS : FIRST_TASK_ROWS, GROWTH * stream->measured));
    rows = is_drawn(stream->order.use) ? MIN(rows, MOST_DRAWN_TASK_ROWS) : rows;
    /* A small batch is still shared between the slots. */
    rows = MIN(rows, batch->rows / slots + 1);
    return MIN(rows, batch->rows - stream->submitted);
}

/* How many of the batch's first rows keep their pictures. */
static size_t pictures_wanted(const stream *stream)
{
    bool is_preview = stream->order.job->is_preview;
    if (is_drawn(stream->order.use))
        return stream->order.batch->rows;
    if (stream->order.use == TABLE_PART && (stream->store || is_preview))
        return !is_repeatable(source_of(stream)) && stream->order.job->done < MOST_KEPT_PICTURES
                   ? stream->order.batch->rows
                   : 0;
    if (!stream->shown || !(stream->store || is_preview))
        return 0;
    if (!stream->shown->repeatable || source_of(stream)->unrepeatable ||
        (is_preview && stream->cost > SLOW_ROW_SECONDS))
        return MOST_KEPT_PICTURES;
    return is_preview ? GALLERY_ROWS : 0;
}

/* Each worker reads the whole source for itself, which for large files can take longer than measuring them. The cost of
 * the first few rows is mostly that of the trip to the worker, and says too little. */
static bool is_worth_sharing(const stream *stream)
{
    double opening = source_of(stream)->opening_seconds;
    double left = stream->cost * (double)(stream->order.batch->rows - stream->delivered);
    return opening < SLOW_OPENING_SECONDS ||
           (stream->seconds > source_of(stream)->executor->methods->task_seconds && left > opening);
}

static void remark_on_samples(const char *sentence, void *context)
{
    const stream_order *order = context;
    job_remark_on_source(order->job, order->source->source.name, sentence);
}

static void submit_tasks(stream *stream)
{
    job *job = stream->order.job;
    size_t slots = (size_t)scheduler_slots(job->services->scheduler);
    size_t most = slots * (stream->measured > 0 && !job->is_preview ? TASKS_A_SLOT : FEW_TASKS_A_SLOT);
    most = is_worth_sharing(stream) && !is_in_crowd(stream) ? most : 1;
    while (stream->tasks.length < most && stream->submitted < stream->order.batch->rows) {
        size_t rows = next_task_rows(stream, slots);
        size_t pictures = pictures_wanted(stream);
        task *next = g_new0(task, 1);
        next->requester =
            job_requester(job, job->is_preview && job->measured + stream->submitted - stream->delivered < URGENT_ROWS);
        next->pace = job->is_preview ? &stream->pace : NULL;
        next->remark = remark_on_samples;
        next->context = (void *)&stream->order;
        next->draws_levels = stream->order.use == TABLE_LEVELS;
        next->table = table_new(stream->order.batch, stream->submitted, rows);
        next->pictures = MIN(rows, pictures - MIN(pictures, stream->submitted));
        stream->submitted += rows;
        g_queue_push_tail(&stream->tasks, next);
        loaded_source_submit(source_of(stream), next);
    }
}

static void free_task(task *task)
{
    table_free(task->table);
    g_clear_error(&task->error);
    g_free(task);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(task, free_task)

static void withdraw_tasks(stream *stream)
{
    for (const GList *each = stream->tasks.head; each; each = each->next)
        atomic_store(&((task *)each->data)->withdrawn, true);
    while (stream->tasks.length > 0) {
        g_autoptr(task) unwanted = g_queue_pop_tail(&stream->tasks);
        scheduler_withdraw(source_of(stream)->scheduler, unwanted);
    }
}

/* Adding up what a person has stored takes a while, so it is done for a stretch of rows at a time. */
static bool keep_within_quotas(stream *stream, const task *done, GError **error)
{
    const job *job = stream->order.job;
    const services *services = job->services;
    if (!quotas_allow_computing(services->quotas, services->store, job->person, error))
        return false;
    gint64 bytes = (gint64)(done->table->rows * done->table->batch->metrics->len * sizeof(double) +
                            done->pictures * PICTURE_BYTES);
    stream->unchecked_bytes += bytes;
    if (!stream->store || stream->unchecked_bytes < QUOTA_CHECK_BYTES)
        return true;
    stream->unchecked_bytes = 0;
    return quotas_allow_storing(services->quotas, stream->store, job->person, bytes, error);
}

static void wait_for(const stream *stream, task *task)
{
    loaded_source *source = source_of(stream);
    while (!scheduler_wait_a_moment(source->scheduler, task)) {
        job_set_waiting_for(stream->order.job, executor_missing(source->executor));
        job_catch_up(stream->order.job);
    }
    job_set_waiting_for(stream->order.job, NULL);
}

static void note_cost(stream *stream, const task *done)
{
    stream->measured += done->table->rows;
    stream->seconds += done->seconds;
    /* Where a few rows are slow, the mean keeps tasks small, so that those rows are spread over the workers. */
    stream->cost = fmax(done->seconds / (double)done->table->rows, stream->seconds / (double)stream->measured);
    if (!is_drawn(stream->order.use))
        source_of(stream)->cost = stream->cost;
}

static void remark_on_stragglers(job *job)
{
    g_autofree char *remark = g_strdup_printf(
        "Some samples took over %d times as long as the others. This preview set them aside, and counts them as "
        "failed. A saved run waits %s s for each.",
        STRAGGLER_RATIO, number_text(job_requester(job, false).timeout).text);
    job_remark(job, remark);
}

/* Goes on to the last row, or until the rows on order are no longer the ones wanted, as when another job that shares
 * the series gets ahead. */
static bool measure(stream *stream, GError **error)
{
    job *job = stream->order.job;
    g_mutex_lock(&job->lock);
    job->measuring |= !is_drawn(stream->order.use);
    g_cond_broadcast(&job->changed);
    g_mutex_unlock(&job->lock);

    stream->submitted = stream->delivered;
    for (submit_tasks(stream); stream->tasks.length > 0;) {
        g_autoptr(task) oldest = g_queue_pop_head(&stream->tasks);
        wait_for(stream, oldest);
        if (oldest->error) {
            g_propagate_error(error, g_steal_pointer(&oldest->error));
            return false;
        }
        note_cost(stream, oldest);
        if (!repeatability_judge_state(source_of(stream), oldest))
            break;
        if (oldest->has_stragglers)
            remark_on_stragglers(job);
        if (oldest->seems_to_leak)
            job_remark(
                job, "The generator's memory grows from sample to sample, so it seems to leak. No sample is affected.");
        submit_tasks(stream);
        spot_check_add(&stream->order.source->check, oldest);
        bool added = true;
        if (!keep_within_quotas(stream, oldest, error))
            return false;
        if (stream->store && !series_append(stream->store, stream->series, oldest->table, &added, error))
            return false;
        if (!added)
            break;
        if (!deliver(stream, oldest->table, true, error))
            return false;
    }
    return true;
}

/* As `measure`, for rows that are at hand. */
static bool copy_measured(stream *stream, GError **error)
{
    const table *all = stream->order.measured;
    g_autoptr(table) rows =
        table_slice(all, stream->delivered, MIN(all->rows - stream->delivered, (size_t)COPIED_ROWS));
    bool added = true;
    if (stream->store && !series_append(stream->store, stream->series, rows, &added, error))
        return false;
    return !added || deliver(stream, rows, false, error);
}

bool stream_rows(const stream_order *order, GError **error)
{
    stream stream = {.order = *order,
                     .store = is_drawn(order->use) ? NULL : job_store(order->job),
                     .cost = order->source->loaded_source->cost};
    bool going = begin(&stream, error);
    while (going && stream.delivered < order->batch->rows) {
        going = replay(&stream, error) &&
                (stream.delivered == order->batch->rows || (order->measured ? copy_measured : measure)(&stream, error));
        withdraw_tasks(&stream);
    }
    return going;
}
