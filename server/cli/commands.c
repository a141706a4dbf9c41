#include "cli/commands.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

/* Every client and worker takes a descriptor. libwebsockets sizes a table by the limit, so it is not the highest. */
enum { MOST_OPEN_FILES = 16384 };

bool command_run(const command *command, char **words, GError **error)
{
    g_auto(arguments) typed = {0};
    const option *lists[] = {command->options, NULL};
    if (!arguments_read(&typed, words, lists, error))
        return false;
    if (typed.wants_help) {
        g_autofree char *usage = g_strconcat(command->name, *command->words ? " " : "", command->words,
                                             command->options ? " [OPTION]..." : "", NULL);
        g_autofree char *summary = g_strjoin("\n", command->summary, command->details, NULL);
        arguments_print_help(usage, summary, lists);
        return true;
    }
    json_auto_t *options = options_check(lists, typed.given, error);
    return options && command->run(&typed, options, error);
}

char *command_data_folder(const json_t *options)
{
    const char *given = json_get_text(options, "data", NULL);
    return given ? g_strdup(given) : g_build_filename(g_get_user_data_dir(), "rangefinder", NULL);
}

int command_workers(const json_t *options)
{
    return (int)json_get_integer(options, "workers", g_get_num_processors());
}

/* A message may quote a user, who must not be able to forge a line. */
static void log_line(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    g_autofree char *line = g_strdup(message);
    for (char *each = line; *each; each++)
        if (g_ascii_iscntrl(*each))
            *each = ' ';
    (void)fprintf(stderr, "%s %s\n", time, line);
}

void command_begin_service(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MIN(files.rlim_max, MOST_OPEN_FILES);
    setrlimit(RLIMIT_NOFILE, &files);
    g_log_set_default_handler(log_line, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}
