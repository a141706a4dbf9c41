/* rangefinder serve */
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "http/door.h"
#include "library/watcher.h"
#include "sessions/map_session.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>

enum { MOST_OPEN_FILES = 16384 };

static const option OPTIONS[] = {
    {"data", OPTION_TEXT, "The folder that holds the database. Default: ~/.local/share/rangefinder."},
    {"listen", OPTION_TEXT, "The address to listen on.", "127.0.0.1"},
    {"port", OPTION_INTEGER, "The port to listen on; 0 takes any free one.", "7411", 0, 65535},
    {"workers", OPTION_INTEGER, "How many samples to make at once. Default: one a core.", NULL, 1, MOST_WORKERS},
    {"public_url", OPTION_TEXT, "The address by which people reach the server, if it has a name or a proxy."},
    {NULL},
};

/* Two servers on one database would both resume its jobs. The lock lasts as long as the process. */
static bool claim_folder(const char *folder, GError **error)
{
    int locked = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (locked >= 0 && flock(locked, LOCK_EX | LOCK_NB) == 0) ||
           fail(error, ERROR_INPUT, "Another server is using %s. Stop it, or choose another folder with --data.",
                folder);
}

/* Every client and every worker takes a descriptor. libwebsockets sizes a table by this limit, so it is not the most.
 */
static void allow_many_files(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MIN(files.rlim_max, MOST_OPEN_FILES);
    setrlimit(RLIMIT_NOFILE, &files);
}

static void log_line(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    (void)fprintf(stderr, "%s %s\n", time, message);
}

static bool open_app(app *app, const json_t *options, GError **error)
{
    g_autofree char *usual_folder = g_build_filename(g_get_user_data_dir(), "rangefinder", NULL);
    const char *folder = json_get_text(options, "data", usual_folder);
    app->workshop.store = store_open(folder, error);
    app->workshop.pool = pool_new((int)json_get_integer(options, "workers", g_get_num_processors()));
    app->jobs = jobs_new(&app->workshop);
    app->maps = map_sessions_new(&app->workshop);
    return app->workshop.store && claim_folder(folder, error);
}

static bool open_doors(door *door, uv_loop_t *loop, const json_t *options, GError **error)
{
    door->bridge = bridge_new(loop);
    door->sockets = sockets_new(loop, door->bridge, door->app, error);
    door->app->workshop.announce = sockets_announce;
    door->app->workshop.context = door->sockets;
    return door->sockets &&
           door_open(door, loop, json_get_text(options, "listen", ""), (int)json_get_integer(options, "port", 0),
                     json_get_text(options, "public_url", NULL), error);
}

static bool print_link(const door *door, GError **error)
{
    const char *chosen = g_getenv("RANGEFINDER_TOKEN");
    g_autofree char *token = chosen && *chosen ? g_strdup(chosen) : random_name(TOKEN_BYTES);
    if (!people_set_link_token(door->app->workshop.store, token, error))
        return false;
    g_autofree char *escaped = g_uri_escape_string(token, NULL, false);
    printf("Rangefinder is running. Open this link, and keep it to yourself:\n\n    %s#token=%s\n\n", door->site.link,
           escaped);
    return fflush(stdout) == 0 || fail(error, ERROR_ENVIRONMENT, "Cannot print the link.");
}

/* Whatever was acknowledged is in the store already, and unfinished jobs resume at the next start. */
static void stop(uv_signal_t *signal, int number)
{
    g_message("Stopping.");
    uv_stop(signal->loop);
}

static bool serve(char **words, GError **error)
{
    g_auto(arguments) typed = {0};
    const option *lists[] = {OPTIONS, NULL};
    if (!arguments_read(&typed, words, lists, error))
        return false;
    if (typed.wants_help) {
        arguments_print_help(
            "serve [FILE or FOLDER]... [OPTION]...",
            "Serve the browser client and the API. The files and folders join the library, and are loaded again\n"
            "whenever they are saved. RANGEFINDER_TOKEN sets the owner's token.",
            lists);
        return true;
    }
    static app app;
    static door door = {.app = &app};
    static uv_signal_t signals[2];
    uv_loop_t *loop = uv_default_loop();
    allow_many_files();
    g_log_set_default_handler(log_line, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        uv_signal_init(loop, &signals[i]);
        uv_signal_start(&signals[i], stop, i == 0 ? SIGINT : SIGTERM);
    }
    json_auto_t *options = arguments_take(&typed, OPTIONS, error);
    if (!options || !open_app(&app, options, error) || !open_doors(&door, loop, options, error) ||
        !watcher_start(&app.workshop, typed.words, error) || !jobs_resume(app.jobs, error) || !print_link(&door, error))
        return false;
    uv_run(loop, UV_RUN_DEFAULT);
    return true;
}

const command SERVE_COMMAND = {"serve", "Serve the browser client and the API.", serve};
