/* The routes by which generators that run elsewhere dial in. docs/programs.md has the protocol. */
#include "api/operations.h"
#include "api/sources/sources.h"
#include "base/assets.h"
#include "base/error.h"
#include "library/bundled.h"
#include "programs/program.h"
#include "store/bounds.h"
#include "store/versions.h"

enum { MOST_MESSAGE_BYTES = 128 << 20 };

/* The more idle programs there are, the less often each asks, though within the minute for which a client waits. */
enum { POLLS_A_SECOND = 100, LONGEST_POLL_SECONDS = 45 };

static json_t *introduce_program(request *request, GError **error)
{
    if (!sources_check_saving(request, error) ||
        !tokens_bind_program(request_store(request), request->token, request->name, error))
        return NULL;
    g_autoptr(bundle) introduced =
        program_introduce(request->app->services.scheduler, request->caller.workspace, request->name, request->options);
    g_autoptr(bundle) files =
        bounds_apply(request_store(request), request->caller.workspace, request->name, introduced);
    requester requester = request_as_requester(request);
    g_autoptr(loaded_source) checked = loaded_source_open(request->app->services.scheduler, files, &requester, error);
    json_t *saved = checked ? versions_save(request_store(request), request->caller.workspace, request->caller.person,
                                            request->name, files, NULL, error)
                            : NULL;
    if (saved)
        json_object_set(saved, "program", json_object_get(json_object_get(files->options, "program"), "id"));
    services_announce(&request->app->services, "/api/sources");
    return saved;
}

static const option INTRODUCE_OPTIONS[] = {
    {"description", OPTION_OBJECT, "Its content, parameters, metrics, tiles and stages.", .required = true},
    {"fingerprint", OPTION_TEXT, "Any text that changes when its code does.", .max = 200, .required = true},
    {NULL},
};

const operation INTRODUCE_PROGRAM = {"Add a generator that runs elsewhere to the library.", introduce_program,
                                     INTRODUCE_OPTIONS, .stores = true, .most_body_bytes = MOST_MESSAGE_BYTES};

static json_t *exchange_work(request *request, GError **error)
{
    program *found =
        program_find(request->caller.workspace, request->name, json_get_text(request->options, "program", ""));
    if (!found)
        return fail_null(error, ERROR_NOT_FOUND, "The server does not know this program. Introduce it again.");
    if (!program_hand_in(found, request->options))
        return fail_null(error, ERROR_NOT_FOUND, "This program's code has changed. Introduce it again.");
    double seconds = CLAMP(request->others_waiting / POLLS_A_SECOND, PROGRAM_POLL_SECONDS, LONGEST_POLL_SECONDS);
    /* After a restart, the copy that asked may be dead. It gets no work, and asks again if it is not. */
    if (program_has_restarted(found, request->began_at) || !request_park(request, seconds))
        return json_object();
    json_t *work = program_take_work(found, 0);
    if (!work)
        program_expect(found, request->parked_until);
    request->parked_until = work ? 0 : request->parked_until;
    return work ? work : json_null();
}

static const option EXCHANGE_OPTIONS[] = {
    {"program", OPTION_TEXT, "The id that its introduction gave.", .required = true},
    {"ticket", OPTION_INTEGER, "The ticket of the work that these rows answer.", NULL, 0, G_MAXINT32},
    {"rows", OPTION_LIST, "The first rows of that work, made."},
    {"seconds", OPTION_NUMBER, "How long they took.", NULL, 0, G_MAXINT32},
    {"fingerprint", OPTION_TEXT, "That of the code which made them.", .max = 200},
    {NULL},
};

const operation EXCHANGE_WORK = {"Hand in rows, and wait a moment for more to make.", exchange_work, EXCHANGE_OPTIONS,
                                 .most_body_bytes = MOST_MESSAGE_BYTES, .waits_on = PROGRAM_WORK_TOPIC};

static bool give_whole_file(void *state, GString *piece, GError **error)
{
    const asset **file = state;
    if (*file)
        g_string_append_len(piece, (*file)->start, (gssize)asset_size(*file));
    *file = NULL;
    return true;
}

static json_t *download_client(request *request, GError **error)
{
    const asset *file = bundled_client(request->name);
    if (!file)
        return fail_null(
            error, ERROR_NOT_FOUND,
            "The clients are rangefinder.py, rangefinder.mjs, Rangefinder.cs, rangefinder.gd and rangefinder.lua.");
    request->download = (download){"text/plain; charset=utf-8", g_strdup(request->name), give_whole_file, g_free,
                                   g_memdup2(&file, sizeof file)};
    return json_null();
}

const operation DOWNLOAD_CLIENT = {"Download the one-file client for Python, JavaScript, C#, GDScript or Lua.",
                                   download_client};
