/* Submitting, listing and managing jobs. */
#include "api/runs/runs.h"

#include "api/operations.h"
#include "api/sources/references.h"
#include "base/error.h"
#include "store/cases.h"

/* A job that needs no worker is worth waiting for, so that a request from the cache is answered in one go. */
static const double CACHE_SECONDS = 0.04;

static const option JOB_OPTIONS[] = {
    {"kind", OPTION_TEXT, "The kind of analysis.", .required = true},
    {"source", OPTION_TEXT, "A bundled generator's name, or a saved source's: NAME, NAME@VERSION or run:ID."},
    {"sources", OPTION_NAMES, "In place of \"source\", for analyses of several.", .max = MAX_SOURCES},
    {"name", OPTION_TEXT, "What to call the run.", .max = LONGEST_TITLE},
    {"view", OPTION_OBJECT, "The client's {page, query}, on which the run opens again."},
    {NULL},
};

static GPtrArray *resolve_sources(const request *request, const json_t *options, GError **error)
{
    json_auto_t *references = json_array();
    json_array_append(references, json_object_get(options, "source"));
    json_array_extend(references, json_object_get(options, "sources"));
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)named_bundle_free);
    for (size_t i = 0; i < json_array_size(references); i++) {
        named_bundle *source =
            reference_resolve_with(request, json_string_value(json_array_get(references, i)), options, error);
        if (!source)
            return NULL;
        g_ptr_array_add(sources, source);
    }
    return g_steal_pointer(&sources);
}

static bool is_a_view(json_t *view)
{
    const char *page;
    json_t *query;
    if (json_unpack(view, "{s:s, s:o!}", "page", &page, "query", &query) != 0)
        return false;
    const char *name;
    json_t *value;
    json_object_foreach(query, name, value)
        if (!json_is_string(value))
            return false;
    return json_is_object(query);
}

/* A run's source is read as that run read it, and the new job's options should say so too. */
static void inherit_reading(const request *request, json_t *options)
{
    const char *reference =
        json_get_text(options, "source", json_string_value(json_array_get(json_object_get(options, "sources"), 0)));
    g_auto(GStrv) parts = g_str_has_prefix(reference, "run:") ? g_strsplit(reference, ":", 3) : NULL;
    g_autoptr(job) earlier = parts ? request_find_job(request, parts[1], ROLE_VIEWER, NULL) : NULL;
    /* An option that several sources shared need not have applied to this one. */
    for (const option *each = READING_OPTIONS; earlier && earlier->record->sources->len == 1 && each->name; each++)
        if (!json_object_get(options, each->name))
            json_copy_member(options, earlier->record->options, each->name);
}

job *runs_submit(const request *request, const json_t *body, bool is_preview, GError **error)
{
    if (!json_get_text(body, "kind", NULL))
        return fail_null(error, ERROR_USAGE, "\"kind\" is needed, such as \"era\".");
    const analysis *analysis = analysis_require(json_get_text(body, "kind", ""), error);
    if (!analysis)
        return NULL;
    const option *lists[ANALYSIS_OPTION_LISTS];
    analysis_option_lists(analysis, JOB_OPTIONS, lists);
    json_auto_t *options = options_check(lists, body, error);
    g_autoptr(GPtrArray) sources = options ? resolve_sources(request, options, error) : NULL;
    if (!sources)
        return NULL;
    if (is_preview && json_get_integer(options, "samples", 0) > MOST_ROWS_IN_MEMORY)
        return fail_null(error, ERROR_TOO_LARGE, "A preview may have at most %d samples. Submit a job for more.",
                         MOST_ROWS_IN_MEMORY);
    g_autofree char *name = g_strdup(json_get_text(options, "name", ""));
    json_auto_t *view = json_incref(json_object_get(options, "view"));
    if (view && !is_a_view(view))
        return fail_null(error, ERROR_USAGE, "A view is {page, query}, and its query holds only text.");
    if (sources->len == 1)
        inherit_reading(request, options);
    if (g_str_equal(analysis->name, "check") && sources->len == 1 && !json_object_get(options, "known_cases") &&
        json_object_set_new(options, "known_cases",
                            cases_list(request_store(request), request->caller.workspace,
                                       ((named_bundle *)sources->pdata[0])->name, error)) < 0)
        return NULL;
    for (const option *each = JOB_OPTIONS; each->name; each++)
        json_object_del(options, each->name);
    job_order order = {analysis,   options,     sources, name, request->caller.person, request->caller.workspace,
                       is_preview, .view = view};
    return jobs_submit(request->app->jobs, &order, error);
}

json_t *runs_show(job *job)
{
    json_t *shown = job_to_json(job, false);
    json_t *tables = json_array();
    for (size_t i = 0, count = job_table_count(job); i < count; i++)
        json_array_append_new(tables, run_table_to_json(job_table(job, i, NULL)));
    json_object_set_new(shown, "tables", tables);
    return shown;
}

static json_t *submit_job(request *request, GError **error)
{
    g_autoptr(job) job = runs_submit(request, request->options, false, error);
    if (!job)
        return NULL;
    job_wait(job, CACHE_SECONDS, true);
    return runs_show(job);
}

static json_t *job_schema(void)
{
    json_t *kinds = json_array();
    for (const analysis *const *each = ANALYSES; *each; each++) {
        const option *lists[ANALYSIS_OPTION_LISTS];
        analysis_option_lists(*each, JOB_OPTIONS, lists);
        json_t *schema = options_schema(lists);
        json_object_set_new(schema, "title", json_string((*each)->name));
        json_object_set_new(schema, "description", json_string((*each)->summary));
        json_object_set_new(json_object_get(schema, "properties"), "kind", json_pack("{s:s}", "const", (*each)->name));
        json_array_append_new(kinds, schema);
    }
    return json_pack("{s:o}", "oneOf", kinds);
}

/* Room for the longest list of seeds. */
enum { MOST_JOB_BYTES = 8 << 20 };

const operation SUBMIT_JOB = {"Start a job. It goes on with nobody watching.", submit_job, .schema = job_schema,
                              .stores = true, .most_body_bytes = MOST_JOB_BYTES};

static json_t *list_jobs(request *request, GError **error)
{
    json_t *list =
        jobs_list(request->app->jobs, request->caller.workspace, json_get_integer(request->options, "limit", 0),
                  json_get_integer(request->options, "offset", 0), error);
    return list ? json_pack("{s:o}", "jobs", list) : NULL;
}

static const option LIST_OPTIONS[] = {
    {"limit", OPTION_INTEGER, "How many jobs to list.", "100", 1, 5000},
    {"offset", OPTION_INTEGER, "How many of the newest to pass over.", "0", 0, G_MAXINT},
    {NULL},
};

const operation LIST_JOBS = {"List the workspace's jobs, newest first.", list_jobs, LIST_OPTIONS};

static json_t *show_once_ended(request *request, double seconds)
{
    bool is_parked = !job_state_is_final(job_get_state(request->job)) && request_park(request, seconds);
    return is_parked ? json_null() : runs_show(request->job);
}

static json_t *get_job(request *request, GError **error)
{
    return show_once_ended(request, json_get_number(request->options, "wait", 0));
}

static const option GET_OPTIONS[] = {
    {"wait", OPTION_NUMBER, "Wait up to this many seconds for the job to end before answering.", "0", 0, 30},
    {NULL},
};

const operation GET_JOB = {"Show a job's state, progress and result.", get_job, GET_OPTIONS,
                           .waits_on = JOB_ENDED_TOPIC};

static json_t *rename_job(request *request, GError **error)
{
    bool renamed = jobs_rename(request->app->jobs, request->job, json_get_text(request->options, "name", ""), error);
    return renamed ? runs_show(request->job) : NULL;
}

static const option RENAME_OPTIONS[] = {
    {"name", OPTION_TEXT, "What to call the run.", .max = LONGEST_TITLE, .required = true},
    {NULL},
};

const operation RENAME_JOB = {"Name a job.", rename_job, RENAME_OPTIONS};

static json_t *cancel_job(request *request, GError **error)
{
    jobs_cancel(request->app->jobs, request->job);
    return show_once_ended(request, JOB_STOP_SECONDS);
}

const operation CANCEL_JOB = {"Stop a job. The rows that it has are kept.", cancel_job, .waits_on = JOB_ENDED_TOPIC};

static json_t *pause_job(request *request, GError **error)
{
    atomic_store(&request->job->is_pausing, true);
    return cancel_job(request, error);
}

const operation PAUSE_JOB = {"Stop a job until it is resumed.", pause_job, .waits_on = JOB_ENDED_TOPIC};

static json_t *resume_job(request *request, GError **error)
{
    g_autoptr(job) resumed = jobs_restart(request->app->jobs, request->job, error);
    return resumed ? runs_show(resumed) : NULL;
}

const operation RESUME_JOB = {"Go on with a job that was paused, was cancelled or failed, from the rows that it has.",
                              resume_job};

static json_t *summarise_job(request *request, GError **error)
{
    json_auto_t *shown = job_to_json(request->job, false);
    const analysis *analysis = analysis_require(json_get_text(shown, "kind", ""), error);
    g_autoptr(GString) text = g_string_new("");
    if (analysis && json_is_object(json_object_get(shown, "result")))
        analysis->print(json_object_get(shown, "result"), text);
    return analysis ? json_pack("{s:s, s:o}", "reading", analysis->reading, "text", json_text(text->str)) : NULL;
}

const operation SUMMARISE_JOB = {"Give a job's result as the command line prints it, and how to read it.",
                                 summarise_job};

static json_t *delete_job(request *request, GError **error)
{
    return jobs_delete(request->app->jobs, request->job, error) ? json_object() : NULL;
}

const operation DELETE_JOB = {"Stop a job, and delete it with its rows.", delete_job};
