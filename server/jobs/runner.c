#include "jobs/runner.h"

#include "base/error.h"
#include "execution/initial_check.h"
#include "execution/metering.h"
#include "jobs/computed_table.h"
#include "jobs/stream.h"
#include "jobs/unused_options.h"
#include "store/bundles.h"
#include "store/series.h"

typedef struct runner {
    sampler sampler;
    job *job;
    metering *metering;
    gint64 steps;
} runner;

static job *job_of(sampler *sampler)
{
    return ((runner *)sampler)->job;
}

const study_source *runner_open(job *job, const char *name, bundle *files, GError **error)
{
    requester requester = job_requester(job, true);
    g_autoptr(loaded_source) loaded = loaded_source_open(job->services->scheduler, files, &requester, error);
    /* Rows are served from the store only after an initial check. Elsewhere the spot checks do, and cost less. */
    if (!loaded || (job->services->store && !initial_check_run(loaded, &requester, error)))
        return NULL;
    const json_t *notes = json_object_get(loaded->about->json, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        if (json_is_string(json_array_get(notes, i)))
            job_remark_on_source(job, name, json_string_value(json_array_get(notes, i)));
    if (loaded->sample_remark)
        job_remark_on_source(job, name, loaded->sample_remark);
    job_source *opened = g_new(job_source, 1);
    *opened = (job_source){{g_strdup(name), loaded->files, loaded->about}, loaded_source_ref(loaded), {loaded}};
    g_ptr_array_add(job->sources, opened);
    return &opened->source;
}

static bool stream(sampler *sampler, const study_source *source, batch *batch, table_use use, table_visitor *visit,
                   void *context, GError **error)
{
    stream_order order = {job_of(sampler), ((runner *)sampler)->steps++, (job_source *)source, batch, use, visit,
                          context,         ((runner *)sampler)->metering};
    return stream_rows(&order, error);
}

static bool show_measured(sampler *sampler, const study_source *source, const table *rows, table_visitor *visit,
                          void *context, GError **error)
{
    stream_order order = {job_of(sampler),
                          ((runner *)sampler)->steps++,
                          (job_source *)source,
                          rows->batch,
                          TABLE_SHOWN,
                          visit,
                          context,
                          ((runner *)sampler)->metering,
                          rows};
    return stream_rows(&order, error);
}

static json_t *call(sampler *sampler, const study_source *source, const source_request *request, GError **error)
{
    requester requester = job_requester(job_of(sampler), job_of(sampler)->is_preview);
    return loaded_source_call(((const job_source *)source)->loaded_source, request, &requester, error);
}

static const study_source *open_source(sampler *sampler, const char *name, bundle *files, GError **error)
{
    return runner_open(job_of(sampler), name, files, error);
}

static void expect(sampler *sampler, size_t rows)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job_of(sampler)->lock);
    job_of(sampler)->total = rows;
}

static void report(sampler *sampler, json_t *partial)
{
    job *job = job_of(sampler);
    json_t *snapshot = json_deep_copy(partial);
    g_mutex_lock(&job->lock);
    json_decref(job->partial);
    job->partial = snapshot;
    g_mutex_unlock(&job->lock);
    job_progressed(job);
}

static bool show(sampler *sampler, const computed_table *table, GError **error)
{
    return computed_table_show(job_of(sampler), ((runner *)sampler)->steps++, table, error);
}

static void remark(sampler *sampler, const char *sentence)
{
    job_remark(job_of(sampler), sentence);
}

static const analysis *begin_study(job *job, study *study, GError **error)
{
    *study = (struct study){.options = job->record->options, .source_count = job->record->sources->len};
    const analysis *analysis = analysis_require(job->record->kind, error);
    for (size_t i = 0; analysis && i < study->source_count; i++) {
        const job_record_source *stored = job_record_source_at(job->record, i);
        if (i == job->sources->len) {
            g_autoptr(bundle) files = bundles_get(job_store(job), stored->hash.text, error);
            if (!files || !runner_open(job, stored->name, files, error))
                return NULL;
        }
        study->sources[i] = job->sources->pdata[i];
    }
    return analysis;
}

bool runner_check(job *job, GError **error)
{
    study study;
    const analysis *analysis = begin_study(job, &study, error);
    return analysis && unused_options_check(&study, error) && (!analysis->check || analysis->check(&study, error));
}

/* Gives false if the source is a generator that did not repeat itself. */
static bool finish_checking(job *job, job_source *source, bool has_result)
{
    loaded_source *loaded = source->loaded_source;
    requester requester = job_requester(job, job->is_preview);
    if (has_result)
        spot_check_finish(&source->check, &requester);
    spot_check_clear(&source->check);
    const char *remark = loaded->unrepeatable ? loaded->unrepeatable : loaded->state_remark;
    if (remark)
        job_remark_on_source(job, source->source.name, remark);
    return !loaded->unrepeatable;
}

json_t *runner_run(job *job, GError **error)
{
    g_auto(metering) metering;
    metering_begin(&metering, job->services->scheduler, job->person);
    runner runner = {{stream, call, open_source, expect, report, show, remark, show_measured}, job, &metering};
    study study;
    const analysis *analysis = begin_study(job, &study, error);
    study.sampler = &runner.sampler;
    json_t *result = analysis && unused_options_check(&study, error) ? analysis->run(&study, error) : NULL;
    bool has_generator = false;
    bool is_repeatable = true;
    for (guint i = 0; i < job->sources->len; i++) {
        job_source *source = job->sources->pdata[i];
        has_generator |= source->source.about->rows == 0;
        is_repeatable &= finish_checking(job, source, result != NULL);
    }
    if (!is_repeatable && job_store(job))
        series_stop_sharing(job_store(job), job->id, NULL);
    if (result && has_generator)
        json_object_set_new(result, "repeatable", json_boolean(is_repeatable));
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    if (result)
        json_object_set_new(result, "remarks", json_copy(job->remarks));
    return result;
}
