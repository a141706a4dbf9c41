/* rangefinder client LANGUAGE */
#include "base/assets.h"
#include "base/error.h"
#include "base/names.h"
#include "cli/arguments.h"
#include "cli/commands.h"

#include <stdio.h>

static const char *const LANGUAGES[] = {"python", "javascript", "csharp", "gdscript", NULL};
static const char *const FILES[] = {"rangefinder.py", "rangefinder.mjs", "Rangefinder.cs", "rangefinder.gd"};

static bool write_client(char **words, GError **error)
{
    g_auto(arguments) typed = {0};
    const option *lists[] = {NULL};
    if (!arguments_read(&typed, words, lists, error))
        return false;
    if (typed.wants_help) {
        arguments_print_help("client python|javascript|csharp|gdscript",
                             "Write the one-file client for that language into this folder.", lists);
        return true;
    }
    if (typed.words->len != 1)
        return fail(error, ERROR_USAGE, "Name one language: python, javascript, csharp or gdscript.");
    g_autoptr(GPtrArray) languages = names_from_list(LANGUAGES);
    int language = names_require(typed.words->pdata[0], languages, "language", error);
    if (language < 0)
        return false;
    if (g_file_test(FILES[language], G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT, "%s is here already. Remove it first.", FILES[language]);
    g_autofree char *name = g_strconcat("generators/clients/", FILES[language], NULL);
    return g_file_set_contents(FILES[language], asset_find(name)->start, -1, error) &&
           printf("Wrote %s\n", FILES[language]) > 0;
}

const command CLIENT_COMMAND = {"client", "Write the client that connects a generator in another language.",
                                write_client};
