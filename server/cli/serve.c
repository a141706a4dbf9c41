/* rangefinder serve */
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "http/server.h"
#include "library/watcher.h"
#include "programs/program.h"
#include "relay/dispatcher.h"
#include "sessions/map_session.h"
#include "store/sweep.h"
#include "worker/confine.h"

#include <math.h>
#include <stdio.h>

enum { MEGABYTE = 1 << 20, MINUTE = 60 };

static const option OPTIONS[] = {
    {"data", OPTION_TEXT, "The folder that holds the database. Default: ~/.local/share/rangefinder."},
    {"listen", OPTION_TEXT, "The address to listen on.", "127.0.0.1"},
    {"port", OPTION_INTEGER, "The port to listen on; 0 takes any free one.", "7411", 0, 65535},
    {"workers", OPTION_INTEGER, "How many samples to make at once. Default: one a core.", NULL, 1, MOST_WORKERS},
    {"worker_memory", OPTION_INTEGER, "Megabytes for all workers together. Default: half of what there is.", NULL, 64,
     G_MAXINT},
    {"public_url", OPTION_TEXT, "The address by which people reach the server, if it has a name or a proxy."},
    {"storage_cap", OPTION_INTEGER, "Megabytes that the database may hold; 0 for no cap.", "0", 0, G_MAXINT},
    {"storage_quota", OPTION_INTEGER, "Megabytes that each person but the owner may store; 0 for no quota.", "4096", 0,
     G_MAXINT},
    {"compute_quota", OPTION_NUMBER, "Minutes of workers' time a day, for each person but the owner; 0 for no quota.",
     "480", 0, G_MAXINT},
    {"request_timeout", OPTION_NUMBER, "Seconds in which a request must arrive, plus one for each 8 KB of its body.",
     "30", 1, 3600},
    {"nats", OPTION_TEXT, "Share work with other machines through this NATS server."},
    {NULL},
};

static bool open_app(app *app, const json_t *options, GError **error)
{
    static quotas limits;
    limits.server_bytes = json_get_integer(options, "storage_cap", 0) * MEGABYTE;
    limits.bytes_a_person = json_get_integer(options, "storage_quota", 0) * MEGABYTE;
    limits.seconds_a_day = (gint64)ceil(json_get_number(options, "compute_quota", 0) * MINUTE);
    app->services.quotas = &limits;
    g_autofree char *folder = command_data_folder(options);
    app->services.store = store_open(folder, STORE_FOR_SERVER, error);
    services_start(&app->services, command_workers(options),
                   (size_t)json_get_integer(options, "worker_memory", 0) * MEGABYTE);
    app->jobs = jobs_new(&app->services);
    app->maps = map_sessions_new(&app->services);
    if (app->services.store)
        store_sweep(app->services.store);
    return app->services.store != NULL;
}

static void announce(const char *topic, void *context)
{
    const http_server *server = context;
    sockets_announce(topic, server->sockets);
    long_polls_announce(server->long_polls, topic);
}

static void announce_work(const char *program, void *long_polls)
{
    g_autofree char *topic = g_strconcat(PROGRAM_WORK_TOPIC, program, NULL);
    long_polls_announce(long_polls, topic);
}

static bool start_servers(http_server *server, uv_loop_t *loop, const json_t *options, GError **error)
{
    server->request_seconds = json_get_number(options, "request_timeout", 0);
    server->bridge = bridge_new(loop);
    server->sockets = sockets_new(loop, server->bridge, server->app, error);
    server->long_polls = long_polls_new(loop, server->bridge);
    server->app->services.announce = announce;
    server->app->services.context = server;
    programs_set_listener(announce_work, server->long_polls);
    return server->sockets && http_server_start(server, loop, json_get_text(options, "listen", ""),
                                                (int)json_get_integer(options, "port", 0),
                                                json_get_text(options, "public_url", NULL), error);
}

static bool print_link(const http_server *server, GError **error)
{
    const char *chosen = g_getenv("RANGEFINDER_TOKEN");
    g_autofree char *token = chosen && *chosen ? g_strdup(chosen) : random_name(TOKEN_BYTES);
    if (!tokens_set_link(server->app->services.store, OWNER, token, error))
        return false;
    g_autofree char *escaped = g_uri_escape_string(token, NULL, false);
    printf("Rangefinder is running. Open this link, and keep it to yourself:\n\n    %s#token=%s\n\n",
           server->own_origin.link, escaped);
    return fflush(stdout) == 0 || fail(error, ERROR_ENVIRONMENT, "Cannot print the link.");
}

/* Whatever was acknowledged is in the store already, and unfinished jobs resume at the next start. */
static void stop(uv_signal_t *signal, int number)
{
    g_message("Stopping.");
    uv_stop(signal->loop);
}

static bool serve(const arguments *typed, const json_t *options, GError **error)
{
    static app app;
    static http_server server = {.app = &app};
    static uv_signal_t signals[2];
    uv_loop_t *loop = uv_default_loop();
    command_begin_service();
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        uv_signal_init(loop, &signals[i]);
        uv_signal_start(&signals[i], stop, i == 0 ? SIGINT : SIGTERM);
    }
    const char *nats = json_get_text(options, "nats", NULL);
    if (!open_app(&app, options, error) || !start_servers(&server, loop, options, error) ||
        (nats && !nats_dispatcher_start(app.services.scheduler, nats, error)) ||
        !watcher_start(&app.services, typed->words, error) || !jobs_resume(app.jobs, error) ||
        !print_link(&server, error))
        return false;
    if (confinement_gap())
        g_message("Only the owner can save sources, and those are not wholly confined: %s.", confinement_gap());
    uv_run(loop, UV_RUN_DEFAULT);
    return store_close(app.services.store, error);
}

const command SERVE_COMMAND = {"serve",
                               "[FILE or FOLDER]...",
                               "Serve the browser client and the API.",
                               "The files and folders join the library, and are loaded again whenever they are saved.\n"
                               "RANGEFINDER_TOKEN sets the owner's token.",
                               OPTIONS,
                               serve};
