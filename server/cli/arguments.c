#include "cli/arguments.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum { HELP_INDENT = 28, HELP_WIDTH = 100 };

/* Gives how many words it used, or 0 on an error. */
static int read_option(arguments *result, char **words, const option *const *lists, GError **error)
{
    const char *spelled = words[0] + strspn(words[0], "-");
    g_autofree char *name = g_strndup(spelled, strcspn(spelled, "="));
    const option *option = options_require(lists, name, error);
    if (!option)
        return 0;
    if (strchr(spelled, '='))
        return option_add_typed(option, strchr(spelled, '=') + 1, result->given, error);
    if (option->type == OPTION_FLAG)
        return option_add_typed(option, "true", result->given, error);
    if (!words[1])
        return fail(error, ERROR_USAGE, "%s needs a value.", words[0]);
    return option_add_typed(option, words[1], result->given, error) ? 2 : 0;
}

bool arguments_read(arguments *result, char **words, const option *const *lists, GError **error)
{
    *result = (arguments){g_ptr_array_new(), json_object(), false};
    for (bool options_may_come = true; *words;) {
        int used = 1;
        if (!options_may_come || **words != '-')
            g_ptr_array_add(result->words, *words);
        else if (g_str_equal(*words, "--"))
            options_may_come = false;
        else if (g_str_equal(*words, "--help") || g_str_equal(*words, "-h"))
            result->wants_help = true;
        else
            used = read_option(result, words, lists, error);
        if (used == 0)
            return false;
        words += used;
    }
    return true;
}

json_t *arguments_take(arguments *arguments, const option *list, GError **error)
{
    json_auto_t *taken = json_object();
    for (const option *each = list; each->name; each++) {
        json_copy_member(taken, arguments->given, each->name);
        json_object_del(arguments->given, each->name);
    }
    return options_check((const option *const[]){list, NULL}, taken, error);
}

void arguments_clear(arguments *arguments)
{
    g_clear_pointer(&arguments->words, g_ptr_array_unref);
    json_decref(arguments->given);
}

static void print_option(const option *option)
{
    static const char *const VALUES[] = {
        [OPTION_INTEGER] = " N",   [OPTION_NUMBER] = " NUMBER",
        [OPTION_FLAG] = "",        [OPTION_TEXT] = " TEXT",
        [OPTION_CHOICE] = " WORD", [OPTION_NAMES] = " A,B",
        [OPTION_TEXTS] = " TEXT",  [OPTION_ASSIGNMENTS] = " NAME=VALUE",
        [OPTION_SEED] = " SEED",   [OPTION_SEEDS] = " SEEDS",
        [OPTION_LIST] = " JSON",   [OPTION_OBJECT] = " JSON",
    };
    g_autofree char *usage = g_strdelimit(g_strconcat("  --", option->name, VALUES[option->type], NULL), "_", '-');
    g_autoptr(GString) help = g_string_new(option->help);
    if (option->choices) {
        g_autofree char *choices = g_strjoinv(", ", (char **)option->choices);
        g_string_append_printf(help, " One of: %s.", choices);
    }
    if (option->type == OPTION_ASSIGNMENTS)
        g_string_append(help, " It may be repeated.");
    if (option->fallback)
        g_string_append_printf(help, " Default: %s.", option->fallback);

    int column = printf("%-*s", HELP_INDENT - 1, usage);
    g_auto(GStrv) words = g_strsplit(help->str, " ", -1);
    for (char **word = words; *word; word++) {
        if (column + (int)strlen(*word) >= HELP_WIDTH)
            column = printf("\n%*s", HELP_INDENT - 1, "") - 1;
        column += printf(" %s", *word);
    }
    printf("\n");
}

void arguments_print_help(const char *usage, const char *summary, const option *const *lists)
{
    printf("Usage: rangefinder %s\n\n%s\n\n", usage, summary);
    for (; *lists; lists++)
        for (const option *each = *lists; each->name; each++)
            print_option(each);
}
