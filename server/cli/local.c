/* Running an errand in this process, through the same jobs and workers as the server's. */
#include "api/runs.h"
#include "base/error.h"
#include "base/names.h"
#include "cli/commands.h"
#include "cli/errand.h"
#include "cli/heat_map.h"
#include "cli/local_program.h"
#include "cli/terminal.h"
#include "formats/table_csv.h"
#include "library/bundled.h"
#include "library/disk.h"
#include "store/bounds.h"

#include <string.h>

static void refuse_unknown(const char *typed, GError **error)
{
    json_auto_t *bundled = bundled_list();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(bundled); i++)
        g_ptr_array_add(names, (char *)json_get_text(json_array_get(bundled, i), "name", ""));
    int similar = names_require(typed, names, "generator, file or folder", error);
    if (similar >= 0)
        g_set_error(error, error_domain(), ERROR_INPUT, "There is no \"%s\". Did you mean \"%s\"?", typed,
                    (char *)names->pdata[similar]);
}

static named_source *load_source(const char *typed, int workers, GError **error)
{
    g_autoptr(bundle) files = bundled_find(typed);
    bool is_on_disk = g_file_test(typed, G_FILE_TEST_EXISTS);
    if (files && g_file_test(typed, G_FILE_TEST_IS_DIR))
        g_printerr("Note: this is the bundled %s. For the folder of that name, write ./%s\n", typed, typed);
    if (files)
        return named_source_new(typed, 0, files);
    if (!is_on_disk && !strpbrk(typed, "./")) {
        refuse_unknown(typed, error);
        return NULL;
    }
    files = local_program_is_one(typed) ? local_program_start(typed, workers, error) : disk_load(typed, error);
    g_autofree char *name = disk_name(typed);
    return files ? named_source_new(name, 0, files) : NULL;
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

static json_t *plot_of(job *job, const errand *errand)
{
    json_auto_t *options = heat_map_plot_options(errand->job, errand->command_options);
    run_table *run = options ? job_table(job, 0, NULL) : NULL;
    g_autoptr(plot) plot = run ? plot_new(run->batch, options, NULL) : NULL;
    return plot ? run_table_plot(run, plot, NULL) : NULL;
}

static void recall_bounds(store *store, named_source *source)
{
    g_autoptr(bundle) as_written = source->files;
    source->files = bounds_apply(store, OWNERS_WORKSPACE, source->name, as_written);
    g_autofree char *earlier = bounds_latest(store, OWNERS_WORKSPACE, source->name);
    if (earlier && *earlier && !json_object_get(bundle_without_additions(source->files)->options, "expose"))
        g_printerr("Note: %s has changed since its parameters were accepted. To try them and keep them again, give "
                   "discover: --only '%s' --accept\n",
                   source->name, earlier);
}

static bool accept_bounds(const errand *errand, store *store, const named_source *source, GError **error)
{
    const char *found = json_get_text(json_object_get(errand->job, "result"), "expose", NULL);
    return !json_get_flag(errand->command_options, "accept") || !found ||
           bounds_accept(store, OWNERS_WORKSPACE, source->name, source->files, found, error);
}

bool errand_run_here(errand *errand, GError **error)
{
    int workers = command_workers(errand->command_options);
    const char *with = json_get_text(errand->options, "with", NULL);
    g_autoptr(named_source) script = with ? load_source(with, workers, error) : NULL;
    if (with && !script)
        return false;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)named_source_free);
    for (guint i = 0; i < errand->sources->len; i++) {
        named_source *source = load_source(errand->sources->pdata[i], workers, error);
        if (!source)
            return false;
        if (script)
            named_source_add(source, script);
        g_ptr_array_add(sources, source);
    }
    static app app;
    const char *folder = json_get_text(errand->command_options, "data", NULL);
    app.workshop.store = folder ? store_open(folder, error) : NULL;
    if (folder && !app.workshop.store)
        return false;
    for (guint i = 0; folder && i < sources->len; i++)
        recall_bounds(app.workshop.store, sources->pdata[i]);
    app.workshop.pool = pool_new(workers);
    static quotas no_limits;
    app.workshop.quotas = &no_limits;
    app.jobs = jobs_new(&app.workshop);

    csv_writer writer = {errand->csv, {analysis_joins_tables(errand->analysis, errand->options, sources->len)}};
    job_order order = {errand->analysis,
                       errand->options,
                       sources,
                       json_get_text(errand->command_options, "name", NULL),
                       OWNER,
                       OWNERS_WORKSPACE,
                       .on_rows = errand->csv ? write_rows : NULL,
                       .context = &writer};
    g_autoptr(job) job = jobs_submit(app.jobs, &order, error);
    if (!job)
        return false;
    follow(app.jobs, job);
    table_csv_clear(&writer.table);
    pool_end_idle_workers(app.workshop.pool);
    errand->job = runs_show(job);
    errand->plot = errand->wants_plot ? plot_of(job, errand) : NULL;
    return accept_bounds(errand, app.workshop.store, sources->pdata[0], error);
}
