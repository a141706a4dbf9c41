#include "jobs/job.h"

#include "base/error.h"
#include "base/names.h"
#include "store/series.h"
#include "workers/pool.h"

#include <math.h>

enum { ANNOUNCE_MILLISECONDS = 35, MOST_FIRST_SLOWING = 4, DEFAULT_TIMEOUT_SECONDS = 10 };

static const GTimeSpan LIST_INTERVAL = G_TIME_SPAN_SECOND / 4;

static const char *const STATE_NAMES[] = {"queued", "running", "done", "failed", "cancelled", "paused", NULL};

static void charge(gint64 person, double seconds, void *context)
{
    const services *services = context;
    if (services->store && person > 0)
        quotas_charge(services->quotas, services->store, person, seconds);
}

void services_start(services *services, int workers, size_t memory_budget)
{
    services->scheduler = scheduler_new(charge, services);
    pool_start(services->scheduler, workers, memory_budget);
}

void services_announce(const services *services, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *address = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (services->announce)
        services->announce(address, services->context);
}

named_bundle *named_bundle_new(const char *name, gint64 version, bundle *files)
{
    named_bundle *source = g_new(named_bundle, 1);
    *source = (named_bundle){g_utf8_make_valid(name, -1), version, bundle_ref(files)};
    return source;
}

void named_bundle_add(named_bundle *source, const named_bundle *script)
{
    g_autoptr(bundle) alone = source->files;
    source->files = bundle_with_additions(alone, script->files);
}

void named_bundle_free(named_bundle *source)
{
    g_free(source->name);
    bundle_unref(source->files);
    g_free(source);
}

static void free_source(void *data)
{
    job_source *each = data;
    g_free((char *)each->source.name);
    loaded_source_unref(each->loaded_source);
    g_free(each);
}

job *job_from_record(const services *services, job_record *record)
{
    g_autoptr(GPtrArray) states = names_from_list(STATE_NAMES);
    const json_t *outcome = record->outcome;
    job *created = g_atomic_rc_box_new0(job);
    created->services = services;
    created->id = record->id;
    created->person = record->person;
    created->workspace = record->workspace;
    created->sources = g_ptr_array_new_with_free_func(free_source);
    created->record = record;
    created->state = (job_state)MAX(names_find(record->state, states), JOB_QUEUED);
    created->done = (size_t)json_get_integer(outcome, "done", 0);
    created->total = (size_t)json_get_integer(outcome, "total", 0);
    created->remarks = json_array();
    return created;
}

store *job_store(const job *job)
{
    return job->is_preview ? NULL : job->services->store;
}

job_state job_get_state(job *job)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    return job->state;
}

requester job_requester(job *job, bool urgent)
{
    double timeout = json_get_number(job->record->options, "timeout", DEFAULT_TIMEOUT_SECONDS);
    /* Time is charged when a sample ends, so one sample must not outlast the quota. */
    timeout = fmin(timeout, fmax(DEFAULT_TIMEOUT_SECONDS,
                                 ceil(quotas_seconds_left(job->services->quotas, job->services->store, job->person))));
    return (requester){job->person, urgent, timeout, &job->cancelled, !job->is_preview};
}

static double seconds_running(const job *job)
{
    return job->started_at ? (double)(g_get_monotonic_time() - job->started_at) / G_TIME_SPAN_SECOND : 0;
}

/* With the lock held. */
static json_t *progress_of(const job *job)
{
    /* A resumed job reads its rows again from the first, and has not lost them meanwhile. */
    size_t done = MAX(job->done, (size_t)json_get_integer(job->record->outcome, "done", 0));
    json_t *progress =
        json_pack("{s:I, s:I, s:I, s:b}", "done", (json_int_t)done, "total", (json_int_t)MAX(job->total, done),
                  "reused", (json_int_t)(done - job->measured), "cached", job->done > 0 && !job->measuring);
    json_object_update_new(progress,
                           json_pack("{s:f, s:o, s:b}", "seconds", seconds_running(job), "remarks",
                                     json_copy(job->remarks), "has_tables", job->tables && job->tables->len > 0));
    return progress;
}

static json_t *record_to_json(const job_record *record)
{
    json_t *sources = json_array();
    for (guint i = 0; i < record->sources->len; i++) {
        const job_record_source *source = job_record_source_at(record, i);
        json_array_append_new(sources, json_pack("{s:s, s:o?, s:s}", "name", source->name, "version",
                                                 source->version ? json_integer(source->version) : NULL, "hash",
                                                 source->hash.text));
    }
    const analysis *analysis = analysis_require(record->kind, NULL);
    json_t *options = analysis && analysis->options_as_read ? analysis->options_as_read(record->options)
                                                            : json_incref(record->options);
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:I, s:O*}", "id", record->id, "name", record->name, "kind",
                     record->kind, "sources", sources, "options", options, "created", (json_int_t)record->created,
                     "view", record->view);
}

json_t *job_to_json(job *job, bool brief)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    json_t *json = record_to_json(job->record);
    json_object_set_new(json, "state", json_string(STATE_NAMES[job->state]));
    json_object_update_new(json, progress_of(job));
    if (job_state_is_final(job->state)) {
        json_object_update(json, job->record->outcome);
    } else if (job->state == JOB_QUEUED) {
        json_object_set_new(json, "queue_place", json_integer(atomic_load(&job->queue_place)));
    } else if (job->waiting_for) {
        json_object_set_new(json, "waiting_for", json_string(job->waiting_for));
    } else if (job->measured > 0) {
        double rate = (double)job->measured / seconds_running(job);
        json_object_set_new(json, "rate", json_measure(rate));
        if (job->total > job->done)
            json_object_set_new(json, "seconds_left", json_measure((double)(job->total - job->done) / rate));
    }
    if (!brief) {
        json_t *result = job->record->result;
        json_object_set(json, "result", result ? result : json_null());
        if (job->partial && !result)
            json_object_set(json, "partial", job->partial);
    }
    return json;
}

/* With the lock held. */
static bool load_tables(job *job, GError **error)
{
    if (job->tables)
        return true;
    json_auto_t *stored = series_shown_by(job_store(job), job->id, error);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)run_table_free);
    for (size_t i = 0; i < json_array_size(stored); i++) {
        run_table *loaded = run_table_load(job_store(job), job->services->scheduler, json_array_get(stored, i), error);
        if (!loaded)
            return false;
        g_ptr_array_add(tables, loaded);
    }
    job->tables = stored ? g_steal_pointer(&tables) : NULL;
    return stored != NULL;
}

run_table *job_table(job *job, size_t index, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    if (!load_tables(job, error))
        return NULL;
    if (index < job->tables->len)
        return job->tables->pdata[index];
    if (job_state_is_final(job->state))
        return fail_null(error, ERROR_NOT_FOUND, "This job has no such table.");
    return fail_null(error, ERROR_CONFLICT, "This job has no rows yet.");
}

size_t job_table_count(job *job)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    return load_tables(job, NULL) ? job->tables->len : 0;
}

void job_announce(const job *job)
{
    services_announce(job->services, "/api/jobs/%s", job->id);
    if (!job->is_preview)
        services_announce(job->services, "/api/jobs");
}

void job_begin(job *job)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    job->state = JOB_RUNNING;
    job->done = 0;
    job->started_at = job->announced_at = g_get_monotonic_time();
    if (!job->is_preview)
        job_announce(job);
}

/* Frames cost more than rows, so in a crowd a preview has one when its first rows are all in, and few after that. */
static gint64 announcing_interval(const job *job)
{
    int slowing = job->is_preview ? scheduler_crowding(job->services->scheduler) : 1;
    if (job->announced_rows < URGENT_ROWS)
        slowing = job->done < URGENT_ROWS ? MIN(slowing, MOST_FIRST_SLOWING) : 1;
    return slowing * ANNOUNCE_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
}

void job_progressed(job *job)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    gint64 now = g_get_monotonic_time();
    job->has_untold_progress = now - job->announced_at < announcing_interval(job);
    if (job->has_untold_progress)
        return;
    bool is_news_for_the_list = now / LIST_INTERVAL != job->announced_at / LIST_INTERVAL;
    job->announced_at = now;
    job->announced_rows = job->done;
    if (is_news_for_the_list)
        job_announce(job);
    else
        services_announce(job->services, "/api/jobs/%s", job->id);
}

void job_catch_up(job *job)
{
    if (job->has_untold_progress)
        job_progressed(job);
}

void job_remark_on_source(job *job, const char *source_name, const char *sentence)
{
    g_autofree char *named = g_strdup_printf("%s: %s", source_name, sentence);
    job_remark(job, job->record->sources->len > 1 ? named : sentence);
}

void job_remark(job *job, const char *sentence)
{
    json_auto_t *text = json_text(sentence);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    for (size_t i = 0; i < json_array_size(job->remarks); i++)
        if (json_equal(json_array_get(job->remarks, i), text))
            return;
    json_array_append(job->remarks, text);
}

void job_set_waiting_for(job *job, const char *name)
{
    if (job->waiting_for == name)
        return;
    g_mutex_lock(&job->lock);
    job->waiting_for = name;
    job->announced_at = g_get_monotonic_time();
    job_announce(job);
    g_mutex_unlock(&job->lock);
    if (name && job->on_waiting)
        job->on_waiting(job->owner);
}

bool job_has_announced_progress(job *job)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    return job->announced_at > job->started_at;
}

static job_state state_after(const job *job, const GError *error)
{
    if (!error)
        return JOB_DONE;
    if (error_kind_of(error) == ERROR_CANCELLED)
        return atomic_load(&job->is_pausing) ? JOB_PAUSED : JOB_CANCELLED;
    /* A job that has run into a quota can go on when there is room again. */
    return error_kind_of(error) == ERROR_TOO_MANY && job_store(job) ? JOB_PAUSED : JOB_FAILED;
}

static void note_failure(json_t *outcome, const GError *error)
{
    json_object_set_new(outcome, "error", json_text(error->message));
    json_object_set_new(outcome, "error_kind", json_string(ERROR_KIND_NAMES[error_kind_of(error)]));
}

bool job_end(job *job, json_t *result, const GError *error)
{
    job_state state = state_after(job, error);
    g_mutex_lock(&job->lock);
    if (state == JOB_DONE)
        job->total = job->done;
    json_t *outcome = progress_of(job);
    g_mutex_unlock(&job->lock);
    if (error && error_kind_of(error) != ERROR_CANCELLED)
        note_failure(outcome, error);
    json_copy_member(outcome, result, "failed_check");

    /* Nobody is told that a job is done until the store says so. */
    g_autoptr(GError) unsaved = NULL;
    if (job_store(job) &&
        !job_records_set_state(job_store(job), job->id, STATE_NAMES[state], outcome, result, &unsaved)) {
        state = JOB_FAILED;
        result = NULL;
        note_failure(outcome, unsaved);
    }
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    job->state = state;
    json_decref(job->record->outcome);
    job->record->outcome = outcome;
    json_decref(job->record->result);
    job->record->result = json_incref(result);
    g_cond_broadcast(&job->changed);
    job_announce(job);
    if (!job->is_preview)
        services_announce(job->services, JOB_ENDED_TOPIC "%s", job->id);
    return !unsaved;
}

bool job_wait(job *job, double seconds, bool or_measuring)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_TIME_SPAN_SECOND);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    while (!job_state_is_final(job->state) && !(or_measuring && job->measuring))
        if (!g_cond_wait_until(&job->changed, &job->lock, deadline))
            return false;
    return true;
}

job *job_ref(job *job)
{
    return g_atomic_rc_box_acquire(job);
}

static void clear_job(void *data)
{
    job *job = data;
    g_ptr_array_unref(job->sources);
    job_record_free(job->record);
    json_decref(job->partial);
    json_decref(job->remarks);
    g_clear_pointer(&job->tables, g_ptr_array_unref);
}

void job_unref(job *job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}
