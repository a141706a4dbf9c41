#include "cli/local_program.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "library/disk.h"
#include "store/people.h"
#include "workers/programs.h"
#include "workers/spawn.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STARTING_SECONDS = 120, MARGIN_SECONDS = 1 };

/* Whatever else the program prints, as libraries do when they load, is passed on. */
static const char MARK[] = "rangefinder:";

static const char *const INTERPRETERS[][2] = {
    {".py", "python3"}, {".js", "node"}, {".mjs", "node"}, {".cjs", "node"}, {".exe", "mono"}, {".dll", "dotnet"},
};

typedef struct copy {
    char *path;
    program *program;
    GPid id;
    FILE *input;
    int output;
    GString *unread;
} copy;

static const char *interpreter_of(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(INTERPRETERS); i++)
        if (name_has_ending(path, INTERPRETERS[i][0]))
            return INTERPRETERS[i][1];
    return NULL;
}

bool local_program_is_one(const char *path)
{
    return interpreter_of(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static json_t *take_message(copy *copy)
{
    json_t *message = NULL;
    for (const char *end; !message && (end = memchr(copy->unread->str, '\n', copy->unread->len));) {
        size_t length = (size_t)(end - copy->unread->str) + 1;
        const char *marked = g_strstr_len(copy->unread->str, (gssize)length, MARK);
        if (marked)
            message = json_loadb(marked + strlen(MARK), (size_t)(end - marked) - strlen(MARK), 0, NULL);
        if (!message && length > 1)
            (void)fwrite(copy->unread->str, 1, length, stderr);
        g_string_erase(copy->unread, 0, (gssize)length);
    }
    return message;
}

/* If there is no message, the copy has been ended. */
static json_t *receive(copy *copy, double seconds, GError **error)
{
    gint64 deadline =
        g_get_monotonic_time() + (gint64)((seconds + PROGRAM_REPLY_SECONDS + MARGIN_SECONDS) * G_TIME_SPAN_SECOND);
    ssize_t size = 1;
    for (gint64 left; size > 0 && (left = deadline - g_get_monotonic_time()) > 0;) {
        char buffer[1 << 16];
        if (poll(&(struct pollfd){copy->output, POLLIN, 0}, 1, (int)(left / G_TIME_SPAN_MILLISECOND) + 1) <= 0)
            continue;
        size = read(copy->output, buffer, sizeof buffer);
        g_string_append_len(copy->unread, buffer, MAX(size, 0));
        json_t *message = size > 0 && memchr(buffer, '\n', (size_t)size) ? take_message(copy) : NULL;
        if (message)
            return message;
    }
    (void)fclose(copy->input);
    close(copy->output);
    /* It may be a moment from exiting by itself, and its own status says more than our signal would. */
    if (size <= 0)
        g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    int status = spawn_reap(copy->id);
    if (size > 0)
        return fail_null(error, ERROR_TIMED_OUT, "timed out after %s s", number_text(seconds).text);
    if (WIFEXITED(status))
        return fail_null(error, ERROR_INPUT, "exited with status %d", WEXITSTATUS(status));
    return fail_null(error, ERROR_INPUT, "crashed (%s)", g_strsignal(WTERMSIG(status)));
}

static void die_with_parent(void *unused)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Gives the program's first message. */
static json_t *launch(copy *copy, GError **error)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "RANGEFINDER_PIPE", "1", true);
    /* Or the order of a set of strings would differ between copies. */
    environment = g_environ_setenv(environment, "PYTHONHASHSEED", "0", false);
    char *command[] = {(char *)interpreter_of(copy->path), copy->path, NULL};
    int input;
    if (!g_spawn_async_with_pipes(NULL, command, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
                                  die_with_parent, NULL, &copy->id, &input, &copy->output, NULL, error))
        return NULL;
    copy->input = fdopen(input, "w");
    g_string_truncate(copy->unread, 0);
    json_t *hello = receive(copy, STARTING_SECONDS, error);
    if (!hello)
        g_prefix_error(error,
                       "%s did not introduce itself. It needs the client beside it (`rangefinder client` writes one), "
                       "and must end by calling run. It ",
                       copy->path);
    return hello;
}

/* A copy that cannot be started again fails the rows that it is given, so that the job ends. */
static void *keep_working(void *data)
{
    copy *copy = data;
    bool is_alive = copy->id > 0;
    for (json_t *answer = NULL;;) {
        json_auto_t *work = program_exchange(copy->program, answer);
        g_clear_pointer(&answer, json_decref);
        if (!json_object_get(work, "ticket"))
            continue;
        g_autoptr(GError) error = NULL;
        json_auto_t *hello = is_alive ? NULL : launch(copy, &error);
        if (is_alive || hello) {
            json_dumpf(work, copy->input, JSON_COMPACT);
            (void)fputc('\n', copy->input);
            (void)fflush(copy->input);
            answer = receive(copy, json_get_number(work, "timeout", 0), &error);
        }
        is_alive = answer != NULL;
        if (!is_alive)
            program_lose(copy->program, json_get_integer(work, "ticket", 0), error->message,
                         error_kind_of(error) == ERROR_TIMED_OUT);
    }
    return NULL;
}

bundle *local_program_start(const char *path, int copies, GError **error)
{
    (void)signal(SIGPIPE, SIG_IGN);
    bundle *files = NULL;
    for (int i = 0; i < copies; i++) {
        static GSList *started;
        copy *added = g_new(copy, 1);
        *added = (copy){.path = g_canonicalize_filename(path, NULL), .unread = g_string_new("")};
        started = g_slist_prepend(started, added);
        if (!files) {
            json_auto_t *hello = launch(added, error);
            g_autofree char *name = disk_name(path);
            if (!hello)
                return NULL;
            files = program_introduce(OWNERS_WORKSPACE, name, hello);
        }
        added->program = program_of(files);
        program_mark_local(added->program);
        g_thread_unref(g_thread_new("program", keep_working, added));
    }
    return files;
}
