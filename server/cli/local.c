/* Running an invocation in this process, through the same jobs and workers as the server's. */
#include "api/runs/runs.h"
#include "cli/commands.h"
#include "cli/heat_map.h"
#include "cli/invocation.h"
#include "cli/own_program.h"
#include "cli/terminal.h"
#include "cli/typed_source.h"
#include "formats/writers/table_csv.h"
#include "library/bounds.h"
#include "library/bundled.h"
#include "library/disk.h"
#include "library/library.h"
#include "programs/local_program.h"
#include "store/bounds.h"
#include "workers/pool.h"

#include <string.h>

static bundle *start_program(const char *typed, const invocation *invocation, scheduler *scheduler, char **name,
                             GError **error)
{
    bundle *files = NULL;
    row_maker *maker =
        own_program_open(typed, invocation->command_options, invocation_timeout(invocation), name, error);
    if (maker)
        local_program_start(scheduler, maker, *name, &files, error);
    return files;
}

static bundle *load_files(const char *typed, const invocation *invocation, scheduler *scheduler, char **name,
                          GError **error)
{
    typed_source kind = typed_source_find(typed);
    if (kind == TYPED_PROGRAM || kind == TYPED_COMMAND)
        return start_program(typed, invocation, scheduler, name, error);
    *name = disk_name(typed);
    if (kind == TYPED_BUNDLED)
        return bundled_find(typed);
    /* A path that is not there gets the system's own reason. */
    if (kind == TYPED_PATH || strpbrk(typed, "./"))
        return disk_load(typed, error);
    library_refuse_unknown(typed, NULL, "generator, file or folder", error);
    return NULL;
}

static named_bundle *load_source(const char *typed, const invocation *invocation, scheduler *scheduler, GError **error)
{
    g_autofree char *name = NULL;
    g_autoptr(bundle) files = load_files(typed, invocation, scheduler, &name, error);
    g_autoptr(bundle) asking = files ? bundle_that_asks(files) : NULL;
    return asking ? named_bundle_new(name, 0, asking) : NULL;
}

typedef struct csv_writer {
    output_file *file;
    table_csv table;
} csv_writer;

static bool write_rows(const char *source, table *rows, void *context, GError **error)
{
    csv_writer *writer = context;
    g_autoptr(GString) text = g_string_new("");
    if (table_csv_begin(&writer->table, text, source, rows->batch))
        table_csv_append(&writer->table, text, rows);
    return output_file_write(writer->file, text->str, text->len, error);
}

static void follow(jobs *jobs, job *job)
{
    while (!job_wait(job, PROGRESS_SECONDS, false)) {
        json_auto_t *progress = job_to_json(job, true);
        terminal_show_progress(progress);
        if (interrupted)
            jobs_cancel(jobs, job);
    }
    terminal_show_progress(NULL);
}

static json_t *plot_of(job *job, const invocation *invocation)
{
    json_auto_t *options = heat_map_plot_options(invocation->job, invocation->command_options);
    run_table *run = options ? job_table(job, 0, NULL) : NULL;
    g_autoptr(plot) plot = run ? plot_new(run->batch, options, NULL) : NULL;
    return plot ? run_table_plot(run, plot, NULL) : NULL;
}

static void recall_bounds(store *store, named_bundle *source)
{
    g_autoptr(bundle) as_written = source->files;
    source->files = bounds_apply(store, OWNERS_WORKSPACE, source->name, as_written);
    g_autofree char *earlier = bounds_latest(store, OWNERS_WORKSPACE, source->name);
    if (earlier && *earlier && !json_object_get(bundle_without_additions(source->files)->options, "expose"))
        g_printerr("Note: %s has changed since its parameters were accepted. To try them and keep them again, give "
                   "discover: --only '%s' --accept\n",
                   source->name, earlier);
}

bool invocation_run_here(invocation *invocation, GError **error)
{
    static quotas no_limits;
    static app app = {.services.quotas = &no_limits};
    services_start(&app.services, command_workers(invocation->command_options), 0);
    const char *with = json_get_text(invocation->options, "with", NULL);
    g_autoptr(named_bundle) script = with ? load_source(with, invocation, app.services.scheduler, error) : NULL;
    if (with && !script)
        return false;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)named_bundle_free);
    for (guint i = 0; i < invocation->sources->len; i++) {
        named_bundle *source = load_source(invocation->sources->pdata[i], invocation, app.services.scheduler, error);
        if (!source)
            return false;
        if (script)
            named_bundle_add(source, script);
        g_ptr_array_add(sources, source);
    }
    const char *folder = json_get_text(invocation->command_options, "data", NULL);
    app.services.store = folder ? store_open(folder, STORE_FOR_COMMAND, error) : NULL;
    if (folder && !app.services.store)
        return false;
    for (guint i = 0; folder && i < sources->len; i++)
        recall_bounds(app.services.store, sources->pdata[i]);
    app.jobs = jobs_new(&app.services);

    csv_writer writer = {invocation->csv,
                         {analysis_joins_tables(invocation->analysis, invocation->options, sources->len)}};
    job_order order = {invocation->analysis,
                       invocation->options,
                       sources,
                       json_get_text(invocation->command_options, "name", NULL),
                       OWNER,
                       OWNERS_WORKSPACE,
                       .on_rows = invocation->csv ? write_rows : NULL,
                       .context = &writer};
    g_autoptr(job) job = jobs_submit(app.jobs, &order, error);
    if (!job)
        return false;
    follow(app.jobs, job);
    table_csv_clear(&writer.table);
    invocation->job = runs_show(job);
    const char *found = invocation_bounds_to_accept(invocation);
    requester requester = job_requester(job, false);
    g_autoptr(bundle) accepted =
        found ? library_accept_bounds(&app.services, &requester, OWNERS_WORKSPACE, sources->pdata[0], found, error)
              : NULL;
    pool_end_idle_workers(app.services.scheduler);
    invocation->plot = invocation->wants_plot ? plot_of(job, invocation) : NULL;
    return (!found || accepted) && (!folder || store_close(app.services.store, error));
}
