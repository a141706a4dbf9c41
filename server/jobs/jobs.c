#include "jobs/jobs.h"

#include "base/error.h"
#include "jobs/runner.h"
#include "store/cases.h"
#include "workers/spawn.h"

enum { MOST_BEGUN_A_PERSON = 32 };

struct jobs {
    const services *services;
    GThreadPool *threads;
    GMutex lock;      /* guards the rest; taken before any job's own */
    GHashTable *live; /* id -> job: those not yet ended, and previews that someone holds */
    GQueue waiting;   /* of stored jobs, which `live` holds */
    GQueue running;   /* likewise */
};

static guint count_of(const GQueue *queue, gint64 person)
{
    guint count = 0;
    for (const GList *each = queue->head; each; each = each->next)
        count += ((job *)each->data)->person == person;
    return count;
}

/* One that waits for a program takes no place, though there is a limit to those too. */
static bool has_place(const jobs *jobs, gint64 person)
{
    guint working = 0;
    for (const GList *each = jobs->running.head; each; each = each->next)
        working += ((job *)each->data)->person == person && !((job *)each->data)->waiting_for;
    return working < JOBS_RUNNING_A_PERSON && count_of(&jobs->running, person) < MOST_BEGUN_A_PERSON;
}

static void number_waiting_jobs(const jobs *jobs)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (const GList *each = jobs->waiting.head; each; each = each->next) {
        job *job = each->data;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GSIZE_TO_POINTER(job->person))) + 1;
        g_hash_table_insert(places, GSIZE_TO_POINTER(job->person), GUINT_TO_POINTER(place));
        if (atomic_exchange(&job->queue_place, place) != place)
            services_announce(jobs->services, "/api/jobs/%s", job->id);
    }
}

/* With the lock held. */
static void start_waiting_jobs(jobs *jobs)
{
    for (GList *each = jobs->waiting.head, *next; each; each = next) {
        next = each->next;
        job *job = each->data;
        if (!atomic_load(&job->cancelled) && !has_place(jobs, job->person))
            continue;
        g_queue_unlink(&jobs->waiting, each);
        g_queue_push_tail_link(&jobs->running, each);
        g_thread_pool_push(jobs->threads, job_ref(job), NULL);
    }
    number_waiting_jobs(jobs);
}

static void fill_vacated_place(void *context)
{
    jobs *jobs = context;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    start_waiting_jobs(jobs);
}

static void run_job(void *data, void *context)
{
    jobs *jobs = context;
    g_autoptr(job) job = data;
    g_autoptr(GError) error = NULL;
    json_auto_t *result = NULL;
    job->on_waiting = fill_vacated_place;
    job->owner = jobs;
    job_begin(job);
    if (atomic_load(&job->cancelled))
        g_set_error_literal(&error, error_domain(), ERROR_CANCELLED, "Cancelled.");
    else
        result = runner_run(job, &error);
    if (json_array_size(json_object_get(result, "cases")) > 0 && job_store(job) &&
        !cases_add(job_store(job), job->record->workspace, job_record_source_at(job->record, 0)->name, result, &error))
        g_clear_pointer(&result, json_decref);
    /* If the store could not record the end, as on a full disk, only the job in memory can say what happened. */
    bool is_recorded = job_end(job, result, error);
    if (job->is_preview)
        return;
    if (jobs->services->announce)
        g_message("Job %s, person %ld: %s", job->id, job->person, error ? error->message : "Done.");
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    g_queue_remove(&jobs->running, job);
    if (is_recorded && g_hash_table_lookup(jobs->live, job->id) == job)
        g_hash_table_remove(jobs->live, job->id);
    start_waiting_jobs(jobs);
}

jobs *jobs_new(const services *services)
{
    jobs *created = g_new0(jobs, 1);
    created->services = services;
    created->threads = g_thread_pool_new(run_job, created, -1, false, NULL);
    created->live = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)job_unref);
    return created;
}

static void enqueue(jobs *jobs, job *job)
{
    job->tables = g_ptr_array_new_with_free_func((GDestroyNotify)run_table_free);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    g_hash_table_replace(jobs->live, job->record->id, job_ref(job));
    if (job->is_preview) {
        g_thread_pool_push(jobs->threads, job_ref(job), NULL);
        return;
    }
    g_queue_push_tail(&jobs->waiting, job);
    start_waiting_jobs(jobs);
    job_announce(job);
}

static bool check_order(jobs *jobs, const job_order *order, GError **error)
{
    const analysis *analysis = order->analysis;
    guint count = order->sources->len;
    if (count < analysis->min_sources || count > analysis->max_sources) {
        if (analysis->min_sources == analysis->max_sources)
            return fail(error, ERROR_USAGE, "%s takes %zu source%s, not %u.", analysis->name, analysis->min_sources,
                        analysis->min_sources == 1 ? "" : "s", count);
        return fail(error, ERROR_USAGE, "%s takes %zu to %zu sources, not %u.", analysis->name, analysis->min_sources,
                    analysis->max_sources, count);
    }
    if (!quotas_allow_computing(jobs->services->quotas, jobs->services->store, order->person, error))
        return false;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    return order->is_preview || count_of(&jobs->waiting, order->person) < JOBS_WAITING_A_PERSON ||
           fail(error, ERROR_TOO_MANY, "You have %d jobs waiting. Let some finish, or cancel them.",
                JOBS_WAITING_A_PERSON);
}

static job *job_from_order(jobs *jobs, const job_order *order, const GPtrArray *bundles)
{
    g_autofree char *id = random_name(ID_BYTES);
    job_record *record = job_record_new(id, order->name ? order->name : "", order->analysis->name, order->options);
    record->workspace = order->workspace;
    record->person = order->person;
    record->created = store_now();
    record->view = json_incref(order->view);
    for (guint i = 0; i < bundles->len; i++) {
        const named_bundle *source = order->sources->pdata[i];
        job_record_add_source(record, source->name, source->version, ((bundle *)bundles->pdata[i])->hash.text);
    }
    job *created = job_from_record(jobs->services, record);
    created->is_preview = order->is_preview;
    created->on_rows = order->on_rows;
    created->context = order->context;
    return created;
}

job *jobs_submit(jobs *jobs, const job_order *order, GError **error)
{
    if (!check_order(jobs, order, error))
        return NULL;
    g_autoptr(GPtrArray) bundles = g_ptr_array_new_with_free_func((GDestroyNotify)bundle_unref);
    for (guint i = 0; i < order->sources->len; i++) {
        json_auto_t *own = analysis_options_for(order->options, i);
        g_ptr_array_add(bundles,
                        analysis_apply_reading_options(((named_bundle *)order->sources->pdata[i])->files, own));
    }
    g_autoptr(job) job = job_from_order(jobs, order, bundles);
    for (guint i = 0; i < bundles->len; i++) {
        const char *name = ((named_bundle *)order->sources->pdata[i])->name;
        if (runner_open(job, name, bundles->pdata[i], error))
            continue;
        if (bundles->len > 1)
            g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    if (!runner_check(job, error) || (job_store(job) && !job_records_add(job_store(job), job->record, engine_version(),
                                                                         (bundle **)bundles->pdata, error)))
        return NULL;
    enqueue(jobs, job);
    return g_steal_pointer(&job);
}

static job *take_up_again(jobs *jobs, const char *id, GError **error)
{
    store *store = jobs->services->store;
    job_record *record =
        job_records_adopt(store, id, engine_version(), error) ? job_records_get(store, id, error) : NULL;
    job *loaded = record ? job_from_record(jobs->services, record) : NULL;
    if (loaded)
        enqueue(jobs, loaded);
    return loaded;
}

job *jobs_restart(jobs *jobs, job *ended, GError **error)
{
    /* One at a time, or two requests could each start the same job. */
    static GMutex restarting;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&restarting);
    g_autoptr(job) present = jobs_find(jobs, ended->id, error);
    if (!present)
        return NULL;
    job_state state = job_get_state(present);
    if (present->is_preview || !job_state_is_final(state) || state == JOB_DONE)
        return fail_null(error, ERROR_CONFLICT, "Only a job that was paused, was cancelled or failed can be resumed.");
    return job_records_requeue(jobs->services->store, ended->id, error) ? take_up_again(jobs, ended->id, error) : NULL;
}

GPtrArray *jobs_under_way(jobs *jobs)
{
    GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)job_unref);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    const GQueue *queues[] = {&jobs->running, &jobs->waiting};
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++)
        for (const GList *each = queues[i]->head; each; each = each->next)
            g_ptr_array_add(found, job_ref(each->data));
    return found;
}

void jobs_cancel_all_in(jobs *jobs, gint64 workspace)
{
    g_autoptr(GPtrArray) under_way = jobs_under_way(jobs);
    for (guint i = under_way->len; i-- > 0;) {
        job *job = under_way->pdata[i];
        if (job->workspace != workspace)
            continue;
        jobs_cancel(jobs, job);
        job_wait(job, JOB_STOP_SECONDS, false);
    }
}

bool jobs_resume(jobs *jobs, GError **error)
{
    json_auto_t *unfinished = job_records_unfinished(jobs->services->store, error);
    for (size_t i = 0; i < json_array_size(unfinished); i++) {
        const char *id = json_get_text(json_array_get(unfinished, i), "id", "");
        g_autoptr(job) job = take_up_again(jobs, id, error);
        if (!job)
            return false;
    }
    return unfinished != NULL;
}

static job *find_live(jobs *jobs, const char *id)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    job *found = g_hash_table_lookup(jobs->live, id);
    return found ? job_ref(found) : NULL;
}

job *jobs_find(jobs *jobs, const char *id, GError **error)
{
    job *found = find_live(jobs, id);
    if (found)
        return found;
    job_record *record = job_records_get(jobs->services->store, id, error);
    return record ? job_from_record(jobs->services, record) : NULL;
}

json_t *jobs_list(jobs *jobs, gint64 workspace, gint64 limit, gint64 offset, GError **error)
{
    g_autoptr(GPtrArray) records = job_records_list(jobs->services->store, workspace, limit, offset, error);
    json_t *list = records ? json_array() : NULL;
    for (guint i = 0; records && i < records->len; i++) {
        /* A job that the list calls unfinished may have ended, and left memory, since the list was read. */
        g_autoptr(job) job = job_from_record(jobs->services, records->pdata[i]);
        g_autoptr(job) fresher = job_state_is_final(job->state) ? NULL : jobs_find(jobs, job->id, NULL);
        json_array_append_new(list, job_to_json(fresher ? fresher : job, true));
    }
    return list;
}

void jobs_cancel(jobs *jobs, job *job)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    atomic_store(&job->cancelled, true);
    start_waiting_jobs(jobs);
}

bool jobs_rename(jobs *jobs, job *job, const char *name, GError **error)
{
    if (!job_records_rename(jobs->services->store, job->id, name, error))
        return false;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    g_free(job->record->name);
    job->record->name = g_strdup(name);
    job_announce(job);
    return true;
}

bool jobs_delete(jobs *jobs, job *job, GError **error)
{
    jobs_cancel(jobs, job);
    g_autoptr(job) live = find_live(jobs, job->id);
    if (live && !job_wait(live, JOB_STOP_SECONDS, false))
        return fail(error, ERROR_CONFLICT, "The job is still stopping. Try again in a moment.");
    if (!job_records_delete(jobs->services->store, job->id, error))
        return false;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    g_hash_table_remove(jobs->live, job->id);
    job_announce(job);
    return true;
}

void jobs_drop_preview(jobs *jobs, job *preview)
{
    atomic_store(&preview->cancelled, true);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jobs->lock);
    g_hash_table_remove(jobs->live, preview->id);
}
