/* Running an invocation on a server. Local files are saved to its library first. */
#include "base/error.h"
#include "cli/client.h"
#include "cli/connection.h"
#include "cli/heat_map.h"
#include "cli/invocation.h"
#include "cli/own_program.h"
#include "cli/terminal.h"
#include "cli/typed_source.h"
#include "library/disk.h"
#include "model/exposure.h"
#include "model/mix_file.h"

static json_t *refer_to(client *client, const char *typed, GError **error);

static bool upload_members(client *client, const char *path, const bundle *files, GError **error)
{
    json_auto_t *members = mix_file_of(files) ? mix_file_read(mix_file_of(files), NULL) : NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    json_auto_t *paths = json_object();
    for (size_t i = 0; i < json_array_size(members); i++) {
        g_autofree char *member = disk_member_path(folder, json_get_text(json_array_get(members, i), "source", ""));
        g_autofree char *name = disk_name(member);
        if (!g_str_equal(json_get_text(paths, name, member), member))
            return fail(error, ERROR_INPUT,
                        "On the server, two of the mix's members would both be called \"%s\". Rename one.", name);
        json_object_set_new(paths, name, json_text(member));
        json_auto_t *reference = refer_to(client, member, error);
        if (!reference)
            return false;
    }
    return true;
}

static json_t *upload(client *client, const char *path, GError **error)
{
    g_autoptr(bundle) files = disk_load(path, error);
    if (!files || !upload_members(client, path, files, error))
        return NULL;
    g_autofree char *name = disk_name(path);
    g_autofree char *escaped = g_uri_escape_string(name, NULL, false);
    g_autofree char *route = g_strconcat("api/sources/", escaped, NULL);
    json_auto_t *saved = client_upload(client, route, files, error);
    return saved ? json_sprintf("%s@%ld", name, json_get_integer(saved, "version", 0)) : NULL;
}

/* How the server knows what was typed. A program must connect by itself, and is known by its name. */
static json_t *refer_to(client *client, const char *typed, GError **error)
{
    typed_source kind = typed_source_find(typed);
    if (kind == TYPED_PATH)
        return upload(client, typed, error);
    g_autofree char *name = disk_name(typed);
    return json_text(kind == TYPED_PROGRAM || kind == TYPED_COMMAND ? name : typed);
}

/* A command is never sent. It runs here, for as long as this does. */
static json_t *lend(const invocation *invocation, const char *typed, GError **error)
{
    const json_t *options = invocation->command_options;
    if (json_get_flag(options, "detach"))
        return fail_null(error, ERROR_USAGE,
                         "A command runs on this machine, so --detach would leave its job waiting. Use `rangefinder "
                         "connect`, and give its name.");
    g_autofree char *name = NULL;
    row_maker *maker = own_program_open(typed, options, invocation_timeout(invocation), &name, error);
    json_auto_t *saved =
        maker ? connection_start(maker, name, json_get_text(options, "server", ""), (int)g_get_num_processors(), error)
              : NULL;
    return saved ? json_sprintf("%s@%ld", name, json_get_integer(saved, "version", 0)) : NULL;
}

static json_t *submit(client *client, const invocation *invocation, GError **error)
{
    json_auto_t *references = json_array();
    for (guint i = 0; i < invocation->sources->len; i++) {
        const char *typed = invocation->sources->pdata[i];
        if (json_array_append_new(references, own_program_is_command(typed) ? lend(invocation, typed, error)
                                                                            : refer_to(client, typed, error)) < 0)
            return NULL;
    }
    const char *with = json_get_text(invocation->options, "with", NULL);
    if (with && json_object_set_new(invocation->options, "with", refer_to(client, with, error)) < 0)
        return NULL;
    json_auto_t *body = json_pack("{s:s, s:O}", "kind", invocation->analysis->name, "sources", references);
    json_object_update(body, invocation->options);
    json_copy_member(body, invocation->command_options, "name");
    return client_call(client, "POST", "api/jobs", body, error);
}

static bool is_under_way(const json_t *job)
{
    const char *state = json_get_text(job, "state", "");
    return g_str_equal(state, "queued") || g_str_equal(state, "running");
}

static json_t *find(client *client, const invocation *invocation, GError **error)
{
    g_autofree char *route = g_strconcat("api/jobs/", invocation->job_id, NULL);
    json_auto_t *job = client_call(client, "GET", route, NULL, error);
    if (invocation->must_have_ended && is_under_way(job))
        return fail_null(error, ERROR_CONFLICT,
                         "The job has done %ld of %ld rows. To wait for it, use: rangefinder job watch",
                         json_get_integer(job, "done", 0), json_get_integer(job, "total", 0));
    return json_incref(job);
}

static bool follow(client *client, invocation *invocation, const char *route, GError **error)
{
    g_autofree char *waiting = g_strdup_printf("%s?wait=%g", route, PROGRESS_SECONDS * 2);
    while (invocation->job && is_under_way(invocation->job) && !interrupted) {
        terminal_show_progress(invocation->job);
        json_decref(invocation->job);
        invocation->job = client_call(client, "GET", waiting, NULL, error);
    }
    terminal_show_progress(NULL);
    if (invocation->job && interrupted)
        return fail(error, ERROR_CANCELLED, "The job goes on, on the server. Its id is %s.",
                    json_get_text(invocation->job, "id", ""));
    return invocation->job != NULL;
}

static bool accept_bounds(client *client, const invocation *invocation, GError **error)
{
    const char *found = invocation_bounds_to_accept(invocation);
    if (!found)
        return true;
    const json_t *source = json_array_get(json_object_get(invocation->job, "sources"), 0);
    g_autofree char *name = g_uri_escape_string(json_get_text(source, "name", ""), NULL, false);
    g_autofree char *route = g_strconcat("api/sources/", name, "/bounds", NULL);
    json_auto_t *body = json_pack("{s:o}", "parameters", exposure_parse(found, NULL));
    json_auto_t *saved = client_call(client, "PUT", route, body, error);
    return saved != NULL;
}

bool invocation_run_on_server(invocation *invocation, GError **error)
{
    g_autoptr(client) client = client_new(json_get_text(invocation->command_options, "server", ""), error);
    invocation->job = client ? (invocation->job_id ? find : submit)(client, invocation, error) : NULL;
    if (!invocation->job || json_get_flag(invocation->command_options, "detach"))
        return invocation->job != NULL;
    invocation->analysis = analysis_require(json_get_text(invocation->job, "kind", ""), error);
    g_autofree char *route = g_strconcat("api/jobs/", json_get_text(invocation->job, "id", ""), NULL);
    if (!invocation->analysis || !follow(client, invocation, route, error) || !accept_bounds(client, invocation, error))
        return false;
    g_autofree char *csv_route = g_strconcat(route, "/table.csv", NULL);
    bool has_table = json_array_size(json_object_get(invocation->job, "tables")) > 0;
    if (invocation->csv && has_table && !client_download(client, csv_route, invocation->csv, error))
        return false;
    json_auto_t *plot_options =
        invocation->wants_plot ? heat_map_plot_options(invocation->job, invocation->command_options) : NULL;
    g_autofree char *plot_route = g_strconcat(route, "/plot", NULL);
    invocation->plot = plot_options ? client_call(client, "POST", plot_route, plot_options, NULL) : NULL;
    return true;
}
