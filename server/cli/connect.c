/* rangefinder connect */
#include "base/error.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/invocation.h"
#include "cli/own_program.h"
#include "cli/typed_source.h"

static const option OPTIONS[] = {
    {"server", OPTION_TEXT, "The link from Connect a program, or an address with the token in RANGEFINDER_TOKEN.",
     .required = true},
    {"name", OPTION_TEXT, "What to call it in the library.", .max = LONGEST_SOURCE_NAME},
    {"workers", OPTION_INTEGER, "How many samples to make at once. Default: one a core.", NULL, 1, MOST_WORKERS},
    OWN_PROGRAM_OPTIONS,
    {NULL},
};

static bool connect_source(const arguments *typed, const json_t *options, GError **error)
{
    own_program_add_commands(typed->words, options);
    if (typed->words->len != 1)
        return fail(error, ERROR_USAGE, "connect takes one program, one .command file, or --command.");
    const char *source = typed->words->pdata[0];
    typed_source kind = typed_source_find(source);
    if (kind != TYPED_COMMAND && kind != TYPED_PROGRAM)
        return fail(error, ERROR_USAGE,
                    "%s is not a program or a command. Other sources run on the server itself: give them to any "
                    "analysis, with --server.",
                    source);
    g_autofree char *own_name = NULL;
    row_maker *maker = own_program_open(source, options, COMMAND_USUAL_TIMEOUT, &own_name, error);
    const char *name = json_get_text(options, "name", own_name);
    json_auto_t *accepted =
        maker ? connection_start(maker, name, json_get_text(options, "server", ""), command_workers(options), error)
              : NULL;
    if (!accepted)
        return false;
    invocation_catch_interruptions();
    g_printerr("Connected. %s is in Rangefinder's library for as long as this runs.\n", name);
    while (!interrupted)
        if (!connections_are_accepted(error))
            return false;
    return true;
}

const command CONNECT_COMMAND = {"connect",
                                 "SOURCE",
                                 "Lend a command or a program on this machine to a server.",
                                 "It runs here, for as long as this does. The server chooses only seeds and settings.",
                                 OPTIONS,
                                 connect_source};
