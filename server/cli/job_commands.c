/* rangefinder jobs, and rangefinder job ACTION ID: looking after jobs that were left on a server. */
#include "analyses/printing.h"
#include "base/error.h"
#include "base/names.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/invocation.h"
#include "cli/terminal.h"

static const option OPTIONS[] = {
    {"server", OPTION_TEXT, "The server's address, with the token in RANGEFINDER_TOKEN.", .required = true},
    {"json", OPTION_FLAG, "Print JSON."},
    {"csv", OPTION_TEXT, "For watch and fetch: write every row to this file; - is standard output."},
    {NULL},
};

static void print_jobs(const json_t *options, const json_t *answer, json_t *jobs)
{
    if (json_get_flag(options, "json")) {
        json_dumpf(answer, stdout, JSON_INDENT(2));
        printf("\n");
        return;
    }
    size_t index;
    json_t *job;
    json_array_foreach(jobs, index, job)
        json_object_set(job, "source", json_object_get(json_array_get(json_object_get(job, "sources"), 0), "name"));
    g_autoptr(GString) text = g_string_new("");
    print_table(text, jobs,
                (const char *const[]){"id", "state", "kind", "source", "done", "total", "seconds_left", "name", NULL});
    terminal_print(stdout, text->str);
}

static bool call_and_print(const json_t *options, const char *method, const char *route, GError **error)
{
    g_autoptr(client) client = client_new(json_get_text(options, "server", ""), error);
    json_auto_t *answer = client ? client_call(client, method, route, NULL, error) : NULL;
    json_auto_t *alone = json_pack("[O?]", answer);
    if (answer)
        print_jobs(options, answer, json_object_get(answer, "jobs") ? json_object_get(answer, "jobs") : alone);
    return answer != NULL;
}

static bool list(const arguments *typed, const json_t *options, GError **error)
{
    if (typed->words->len > 0)
        return fail(error, ERROR_USAGE, "jobs lists them all. For one, use: rangefinder job ACTION ID");
    return call_and_print(options, "GET", "api/jobs", error);
}

const command JOBS_COMMAND = {"jobs", "", "List the jobs on a server.", NULL, OPTIONS, list};

static bool act(const arguments *typed, const json_t *options, GError **error)
{
    enum { WATCH, FETCH };
    static const char *const ACTIONS[] = {"watch", "fetch", "pause", "resume", "cancel", NULL};
    g_autoptr(GPtrArray) actions = names_from_list(ACTIONS);
    int action = typed->words->len == 2 ? names_find(typed->words->pdata[0], actions) : -1;
    if (action < 0)
        return fail(error, ERROR_USAGE, "Give watch, fetch, pause, resume or cancel, and then a job's id.");
    g_autofree char *id = g_uri_escape_string(typed->words->pdata[1], NULL, false);
    if (action == WATCH || action == FETCH)
        return invocation_run(
            &(invocation){.command_options = options, .job_id = id, .must_have_ended = action == FETCH}, error);
    g_autofree char *route = g_strdup_printf("api/jobs/%s/%s", id, ACTIONS[action]);
    return call_and_print(options, "POST", route, error);
}

const command JOB_COMMAND = {"job",
                             "watch|fetch|pause|resume|cancel ID",
                             "Follow, fetch or steer one job on a server.",
                             "watch waits for the result; fetch gives that of a job that has ended.",
                             OPTIONS,
                             act};
