#include "cli/own_program.h"

#include "base/names.h"
#include "library/disk.h"
#include "programs/command.h"
#include "programs/pipe_program.h"

#include <string.h>

/* No source that is typed can start so, since it would be taken for an option. */
static const char PREFIX[] = "--command=";

void own_program_add_commands(GPtrArray *typed, const json_t *options)
{
    const json_t *commands = json_object_get(options, "command");
    for (size_t i = 0; i < json_array_size(commands); i++) {
        g_autofree char *marked = g_strconcat(PREFIX, json_string_value(json_array_get(commands, i)), NULL);
        g_ptr_array_add(typed, (char *)g_intern_string(marked));
    }
}

bool own_program_is_command(const char *typed)
{
    return g_str_has_prefix(typed, PREFIX) ||
           (name_has_ending(typed, COMMAND_ENDING) && g_file_test(typed, G_FILE_TEST_IS_REGULAR));
}

row_maker *own_program_open(const char *typed, const json_t *options, double timeout, char **name, GError **error)
{
    if (g_str_has_prefix(typed, PREFIX)) {
        json_auto_t *settings = json_pack("{s:s}", "run", typed + strlen(PREFIX));
        row_maker *command = command_new(settings, ".", timeout, error);
        *name = command ? command_name(command) : NULL;
        return command;
    }
    *name = disk_name(typed);
    return own_program_is_command(typed) ? command_from_file(typed, timeout, error)
                                         : pipe_program_new(typed, json_get_number(options, "startup", 120));
}
