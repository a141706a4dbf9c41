/* rangefinder client LANGUAGE */
#include "base/error.h"
#include "base/names.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "library/bundled.h"

#include <stdio.h>

static const char *const LANGUAGES[] = {"python", "javascript", "csharp", "gdscript", "lua", NULL};
static const char *const FILES[] = {"rangefinder.py", "rangefinder.mjs", "Rangefinder.cs", "rangefinder.gd",
                                    "rangefinder.lua"};

static bool write_client(const arguments *typed, const json_t *options, GError **error)
{
    if (typed->words->len != 1)
        return fail(error, ERROR_USAGE, "Name one language: python, javascript, csharp, gdscript or lua.");
    g_autoptr(GPtrArray) languages = names_from_list(LANGUAGES);
    int language = names_require(typed->words->pdata[0], languages, "language", error);
    if (language < 0)
        return false;
    if (g_file_test(FILES[language], G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT, "%s is here already. Remove it first.", FILES[language]);
    return g_file_set_contents(FILES[language], bundled_client(FILES[language])->start, -1, error) &&
           printf("Wrote %s\n", FILES[language]) > 0;
}

const command CLIENT_COMMAND = {"client", "python|javascript|csharp|gdscript|lua",
                                "Write the client that connects a generator in another language.", .run = write_client};
