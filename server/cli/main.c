/* The rangefinder program. */
#include "base/error.h"
#include "base/names.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "library/bundled.h"
#include "programs/command_process.h"

#include <locale.h>
#include <malloc.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum { STATUS_DONE, STATUS_BAD_INPUT, STATUS_WRONG_USAGE, STATUS_INTERRUPTED = 130 };

enum { LARGEST_POOLED_BYTES = 8 << 20, MOST_SPARE_BYTES = 16 << 20 };

static const command *const COMMANDS[] = {
    &SERVE_COMMAND, &CONNECT_COMMAND, &CLIENT_COMMAND, &JOBS_COMMAND, &JOB_COMMAND, &WORKER_COMMAND, &BACKUP_COMMAND,
};

static void print_help(FILE *stream)
{
    g_autoptr(GString) help =
        g_string_new("Rangefinder shows what a procedural generator can make, and helps you steer it.\n\n"
                     "Usage: rangefinder COMMAND [SOURCE]... [OPTION]...\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        g_string_append_printf(help, "  %-14s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    for (const analysis *const *each = ANALYSES; *each; each++)
        g_string_append_printf(help, "  %-14s%s\n", (*each)->name, (*each)->summary);
    g_string_append(help, "\nA SOURCE is a file, a folder, any program as --command './gen {seed}', or one of these "
                          "bundled generators:\n\n");
    json_auto_t *bundled = bundled_list();
    for (size_t i = 0; i < json_array_size(bundled); i++) {
        const json_t *each = json_array_get(bundled, i);
        g_string_append_printf(help, "  %-14s%s\n", json_get_text(each, "name", ""),
                               json_get_text(each, "summary", ""));
    }
    g_string_append(help, "\nTry: rangefinder era cave\n`rangefinder COMMAND --help` lists a command's options.\n");
    terminal_print(stream, help->str);
}

static bool run_command(const char *name, char **words, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        g_ptr_array_add(names, (char *)COMMANDS[i]->name);
    for (const analysis *const *each = ANALYSES; *each; each++)
        g_ptr_array_add(names, (char *)(*each)->name);
    g_autoptr(GError) unknown = NULL;
    int found = names_require(name, names, "command", &unknown);
    if (found < 0)
        return fail(error, ERROR_USAGE, "%s", unknown->message);
    if ((size_t)found < G_N_ELEMENTS(COMMANDS))
        return command_run(COMMANDS[found], words, error);
    return command_analyse(ANALYSES[(size_t)found - G_N_ELEMENTS(COMMANDS)], words, error);
}

static int run(char **words)
{
    if (!words[0] || g_strv_contains((const char *const[]){"help", "--help", "-h", NULL}, words[0])) {
        if (words[0] && words[1])
            return run((char *[]){words[1], "--help", NULL});
        print_help(words[0] ? stdout : stderr);
        return words[0] ? STATUS_DONE : STATUS_WRONG_USAGE;
    }
    if (g_str_equal(words[0], "--version")) {
        printf("rangefinder %s\n", RANGEFINDER_VERSION);
        return STATUS_DONE;
    }
    g_autoptr(GError) error = NULL;
    if (run_command(words[0], words + 1, &error))
        return STATUS_DONE;
    g_autofree char *message = g_strdup_printf("rangefinder: %s\n", error->message);
    terminal_print(stderr, message);
    if (error_kind_of(error) == ERROR_CANCELLED)
        return STATUS_INTERRUPTED;
    return error_kind_of(error) == ERROR_USAGE ? STATUS_WRONG_USAGE : STATUS_BAD_INPUT;
}

int main(int count, char **arguments)
{
    /* Tables come and go by the thousand. Mapping each afresh would cost more than filling it. */
    mallopt(M_MMAP_THRESHOLD, LARGEST_POOLED_BYTES);
    mallopt(M_TRIM_THRESHOLD, MOST_SPARE_BYTES);
    /* Each of those would also make malloc sweep up the fast bins that JSON's small values leave. */
    mallopt(M_MXFAST, 0);
    /* libarchive reads and writes names in the locale's encoding. Numbers keep to the C locale. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    int status = run(arguments + 1);
    command_processes_end();
    if (fflush(stdout) != 0) {
        perror("rangefinder: Cannot write the result");
        status = STATUS_BAD_INPUT;
    }
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check();
#endif
    /* Threads may still be at work, so the libraries must not be torn down under them. */
    _exit(status);
}
