/* A workspace, with its students' if it is a class, as a zip: every version of every source, every run and map. */
#include "api/operations.h"
#include "api/runs/runs.h"
#include "base/error.h"
#include "formats/writers/table_csv.h"
#include "store/bundles.h"
#include "store/kept.h"
#include "store/maps.h"
#include "store/versions.h"

#include <on_demand/archive.h>
#include <string.h>

enum { MOST_PATH_PARTS = 32 };

typedef struct packing {
    app *app;
    struct archive *zip;
    GString *piece;
    json_t *steps; /* the steps that are left: each is {folder} and one of workspace, version, map or job */
    bool is_closed;

    /* The table that is being written. */
    job *job;
    size_t table, row;
    char *job_path;
    table_csv writer;
} packing;

static la_ssize_t collect(struct archive *zip, void *state, const void *bytes, size_t size)
{
    if (((packing *)state)->piece)
        g_string_append_len(((packing *)state)->piece, bytes, (gssize)size);
    return (la_ssize_t)size;
}

/* People's names for things become one harmless part of a path. */
static char *path_in(const char *folder, const char *name)
{
    g_autofree char *safe = g_strdelimit(g_strdup(name), "/\\:", '_');
    return g_strconcat(folder, *folder ? "/" : "", *safe == '.' || !*safe ? "_" : "", safe, NULL);
}

/* A source's own folders stay, since its files may refer to each other. */
static char *nested_path_in(const char *folder, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", MOST_PATH_PARTS);
    char *path = g_strdup(folder);
    for (char **part = parts; *part; part++) {
        g_autofree char *outer = path;
        path = path_in(outer, *part);
    }
    return path;
}

static void begin_file(packing *packing, const char *path)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_mtime(entry, g_get_real_time() / G_TIME_SPAN_SECOND, 0);
    archive_write_header(packing->zip, entry);
    archive_entry_free(entry);
}

static void add_json(packing *packing, const char *path, const char *ending, const json_t *json)
{
    g_autofree char *name = g_strconcat(path, ending, NULL);
    g_autofree char *text = json_dumps(json, JSON_INDENT(2));
    begin_file(packing, name);
    archive_write_data(packing->zip, text, strlen(text));
}

static void steps(packing *packing, const char *folder, const char *kind, json_t *what)
{
    json_array_append_new(packing->steps, json_pack("{s:s, s:O}", "folder", folder, kind, what));
}

static bool add_workspace_steps(packing *packing, const char *folder, gint64 workspace, GError **error)
{
    store *store = packing->app->services.store;
    json_auto_t *sources = versions_list_newest(store, workspace, error);
    json_auto_t *runs = sources ? jobs_list(packing->app->jobs, workspace, -1, 0, error) : NULL;
    json_auto_t *kept = runs ? kept_list(store, workspace, -1, error) : NULL;
    json_auto_t *maps = kept ? maps_list(store, workspace, -1, error) : NULL;
    json_auto_t *members = maps ? members_list(store, workspace, error) : NULL;
    if (!members)
        return false;
    add_json(packing, folder, "/kept-samples.json", kept);
    for (size_t i = 0; i < json_array_size(maps); i++)
        steps(packing, folder, "map", json_array_get(maps, i));
    for (size_t i = 0; i < json_array_size(sources); i++) {
        json_auto_t *versions =
            versions_list(store, workspace, json_get_text(json_array_get(sources, i), "name", ""), NULL);
        for (size_t j = 0; j < json_array_size(versions); j++)
            steps(packing, folder, "version", json_array_get(versions, j));
    }
    for (size_t i = 0; i < json_array_size(runs); i++)
        steps(packing, folder, "job", json_object_get(json_array_get(runs, i), "id"));
    g_autofree char *students = g_strconcat(folder, "/students", NULL);
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        g_autofree char *own = path_in(students, json_get_text(member, "name", ""));
        if (json_object_get(member, "workspace"))
            steps(packing, own, "workspace", json_object_get(member, "workspace"));
    }
    return true;
}

static bool add_files(packing *packing, const char *folder, gint64 number, const char *hash, GError **error)
{
    g_autoptr(bundle) files = bundles_get(packing->app->services.store, hash, error);
    g_autofree char *numbered = g_strdup_printf("%s/version-%ld", folder, number);
    for (guint i = 0; files && i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        g_autofree char *path = nested_path_in(numbered, file->name);
        begin_file(packing, path);
        archive_write_data(packing->zip, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes));
    }
    if (files && json_object_size(files->options) > 0)
        add_json(packing, numbered, "-options.json", files->options);
    return files != NULL;
}

static bool add_version(packing *packing, const char *folder, const json_t *version, GError **error)
{
    g_autofree char *sources = g_strconcat(folder, "/sources", NULL);
    g_autofree char *source = path_in(sources, json_get_text(version, "name", ""));
    return add_files(packing, source, json_get_integer(version, "version", 0), json_get_text(version, "hash", ""),
                     error);
}

/* The map as a text level, beside the versions of its file. Names need not be unique, so the folder is its id. */
static bool add_map(packing *packing, const char *folder, const json_t *map, GError **error)
{
    const char *id = json_get_text(map, "id", "");
    g_autofree char *own = g_strconcat(folder, "/maps/", id, NULL);
    g_autofree char *named = path_in(own, json_get_text(map, "name", ""));
    g_autofree char *path = g_strconcat(named, ".txt", NULL);
    begin_file(packing, path);
    const json_t *rows = json_object_get(map, "rows");
    for (size_t y = 0; y < json_array_size(rows); y++) {
        const json_t *row = json_array_get(rows, y);
        archive_write_data(packing->zip, json_string_value(row), json_string_length(row));
        archive_write_data(packing->zip, "\n", 1);
    }
    json_auto_t *versions = maps_list_files(packing->app->services.store, id, error);
    for (size_t i = 0; i < json_array_size(versions); i++) {
        const json_t *version = json_array_get(versions, i);
        if (!add_files(packing, own, json_get_integer(version, "number", 0), json_get_text(version, "hash", ""), error))
            return false;
    }
    return versions != NULL;
}

static bool begin_job(packing *packing, const char *folder, const char *id, GError **error)
{
    packing->job = jobs_find(packing->app->jobs, id, error);
    if (!packing->job)
        return false;
    g_free(packing->job_path);
    packing->job_path = g_strconcat(folder, "/runs/", id, NULL);
    packing->table = packing->row = 0;
    json_auto_t *shown = runs_show(packing->job);
    add_json(packing, packing->job_path, ".json", shown);
    return true;
}

static bool add_rows(packing *packing, GError **error)
{
    run_table *run = job_table(packing->job, packing->table, NULL);
    if (!run || packing->row >= run->rows) {
        packing->table++;
        packing->row = 0;
        if (!run)
            g_clear_pointer(&packing->job, job_unref);
        return true;
    }
    g_autoptr(GString) csv = g_string_new("");
    if (packing->row == 0) {
        g_autofree char *path = g_strdup_printf("%s-table-%zu.csv", packing->job_path, packing->table);
        begin_file(packing, path);
        table_csv_clear(&packing->writer);
        packing->writer = (table_csv){0};
        table_csv_begin(&packing->writer, csv, run->name, run->batch);
    }
    g_autoptr(table) rows = run_table_read(run, packing->row, error);
    if (!rows)
        return false;
    table_csv_append(&packing->writer, csv, rows);
    packing->row += rows->rows;
    archive_write_data(packing->zip, csv->str, csv->len);
    return true;
}

static bool take_step(packing *packing, GError **error)
{
    if (packing->job)
        return add_rows(packing, error);
    size_t last = json_array_size(packing->steps) - 1;
    json_auto_t *step = json_incref(json_array_get(packing->steps, last));
    if (!step) {
        packing->is_closed = true;
        return archive_write_close(packing->zip) == ARCHIVE_OK;
    }
    json_array_remove(packing->steps, last);
    const char *folder = json_get_text(step, "folder", "");
    if (json_object_get(step, "version"))
        return add_version(packing, folder, json_object_get(step, "version"), error);
    if (json_object_get(step, "map"))
        return add_map(packing, folder, json_object_get(step, "map"), error);
    if (json_object_get(step, "job"))
        return begin_job(packing, folder, json_get_text(step, "job", ""), error);
    return add_workspace_steps(packing, folder, json_get_integer(step, "workspace", 0), error);
}

static bool next_piece(void *state, GString *piece, GError **error)
{
    packing *packing = state;
    packing->piece = piece;
    bool going = true;
    while (going && piece->len == 0 && !packing->is_closed)
        going = take_step(packing, error);
    packing->piece = NULL;
    return going;
}

static void free_export(void *state)
{
    packing *packing = state;
    archive_write_free(packing->zip);
    json_decref(packing->steps);
    g_clear_pointer(&packing->job, job_unref);
    g_free(packing->job_path);
    table_csv_clear(&packing->writer);
    g_free(packing);
}

static json_t *export_workspace(request *request, GError **error)
{
    json_auto_t *workspace = workspaces_get(request_store(request), request->caller.workspace, error);
    if (!workspace)
        return NULL;
    packing *begun = g_memdup2(&(packing){request->app, archive_write_new(), .steps = json_array()}, sizeof *begun);
    archive_write_set_format_zip(begun->zip);
    archive_write_set_options(begun->zip, "hdrcharset=UTF-8");
    archive_write_set_bytes_in_last_block(begun->zip, 1);
    archive_write_open(begun->zip, begun, NULL, collect, NULL);
    g_autofree char *folder = path_in("", json_get_text(workspace, "name", ""));
    steps(begun, folder, "workspace", json_object_get(workspace, "id"));
    request->download =
        (download){"application/zip", g_strconcat(folder, ".zip", NULL), next_piece, free_export, begun};
    return json_null();
}

const operation EXPORT_WORKSPACE = {"Download the workspace, with its students' if it is a class, as a zip.",
                                    export_workspace};
