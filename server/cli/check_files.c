#include "cli/check_files.h"

#include "analyses/command_text.h"
#include "base/error.h"
#include "cli/cases_file.h"
#include "formats/writers/junit.h"

#include <string.h>

bool check_files_read(const invocation *invocation, GError **error)
{
    const char *path = json_get_text(invocation->command_options, "cases", NULL);
    if (!path && !json_object_get(invocation->command_options, "junit"))
        return true;
    if (!g_str_equal(invocation->analysis->name, "check") || json_get_flag(invocation->command_options, "detach"))
        return fail(error, ERROR_USAGE, "--cases and --junit go with check, and not with --detach.");
    if (path && json_get_flag(invocation->options, "only_known") && !g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT, "There is no file %s, so there are no known cases to run.", path);
    return !path || json_object_set_new(invocation->options, "known_cases", cases_file_read(path, error)) == 0;
}

static void name_source_as_typed(json_t *found, const char *name, const char *typed)
{
    g_autoptr(GString) usual = g_string_new(GENERATE_COMMAND);
    g_autoptr(GString) command = g_string_new(GENERATE_COMMAND);
    command_text_add_word(usual, name);
    command_text_add_word(command, typed);
    const char *text = json_get_text(found, "command", "");
    if (g_str_has_prefix(text, usual->str))
        json_object_set_new(found, "command", json_text(g_string_append(command, text + usual->len)->str));
}

bool check_files_write(const invocation *invocation, json_t *result, GError **error)
{
    const char *name = json_get_text(json_array_get(json_object_get(invocation->job, "sources"), 0), "name", "");
    size_t index;
    json_t *found;
    json_array_foreach(invocation->sources ? json_object_get(result, "cases") : NULL, index, found) {
        name_source_as_typed(found, name, invocation->sources->pdata[0]);
        name_source_as_typed(json_object_get(found, "smallest"), name, invocation->sources->pdata[0]);
    }
    const char *cases = json_get_text(invocation->command_options, "cases", NULL);
    const char *junit = json_get_text(invocation->command_options, "junit", NULL);
    if (cases && !cases_file_add(cases, json_object_get(invocation->options, "known_cases"), result, error))
        return false;
    g_autofree char *xml = junit ? junit_write(name, result) : NULL;
    g_autoptr(output_file) file = junit ? output_file_open(junit, error) : NULL;
    return !junit || (file && output_file_write(file, xml, strlen(xml), error) && output_file_finish(file, error));
}
