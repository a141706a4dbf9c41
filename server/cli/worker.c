/* rangefinder worker --nats URL */
#include "relay/worker.h"
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "worker/confine.h"
#include "workers/spawn.h"

#include <signal.h>

static const option OPTIONS[] = {
    {"nats", OPTION_TEXT, "The NATS server, such as nats://TOKEN@lab.example:4222.", .required = true},
    {"workers", OPTION_INTEGER, "How many samples to make at once. Default: one a core.", NULL, 1, MOST_WORKERS},
    {NULL},
};

/* A task that is cut short by a signal goes to another worker. */
static bool work(const arguments *typed, const json_t *options, GError **error)
{
    if (confinement_gap())
        return fail(error, ERROR_ENVIRONMENT, "This machine cannot run other people's code safely: %s.",
                    confinement_gap());
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    command_begin_service();
    if (!nats_worker_start(json_get_text(options, "nats", ""), command_workers(options), error))
        return false;
    g_message("Taking work from servers of this same build (engine %s).", engine_version());
    int ending;
    return sigwait(&endings, &ending) == 0;
}

const command WORKER_COMMAND = {"worker", "",      "Lend this machine's cores to a server, through NATS.",
                                NULL,     OPTIONS, work};
