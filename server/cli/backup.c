/* rangefinder backup FILE */
#include "store/backup.h"

#include "base/error.h"
#include "cli/arguments.h"
#include "cli/commands.h"

static const option OPTIONS[] = {
    {"data", OPTION_TEXT, "The folder that holds the database. Default: ~/.local/share/rangefinder."},
    {NULL},
};

static bool back_up(const arguments *typed, const json_t *options, GError **error)
{
    if (typed->words->len != 1)
        return fail(error, ERROR_USAGE, "Name the file to write.");
    g_autofree char *folder = command_data_folder(options);
    return backup_write(folder, typed->words->pdata[0], error);
}

const command BACKUP_COMMAND = {"backup",
                                "FILE",
                                "Copy the database, even while a server is using it.",
                                "To restore it, stop the server and put the file in an empty folder as rangefinder.db.",
                                OPTIONS,
                                back_up};
