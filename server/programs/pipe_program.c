#include "programs/pipe_program.h"

#include "base/error.h"
#include "base/memory_file.h"
#include "base/names.h"
#include "base/text.h"
#include "execution/subprocess.h"
#include "programs/program.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MARGIN_SECONDS = 1 };

/* Whatever else the program prints, as libraries do when they load, is passed on. */
static const char MARK[] = "rangefinder:";

static const char *const INTERPRETERS[][2] = {
    {".py", "python3"}, {".js", "node"}, {".mjs", "node"}, {".cjs", "node"}, {".exe", "mono"}, {".dll", "dotnet"},
};

typedef struct copy {
    row_maker maker;
    char *path;
    double startup_seconds;
    subprocess child;
} copy;

static const char *interpreter_of(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(INTERPRETERS); i++)
        if (name_has_ending(path, INTERPRETERS[i][0]))
            return INTERPRETERS[i][1];
    return NULL;
}

/* On some drives every file is marked as executable, so its first bytes must say so too. */
static bool is_executable(const char *path)
{
    char start[4] = "";
    g_auto(descriptor) file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return file >= 0 && read(file, start, sizeof start) == sizeof start &&
           (memcmp(start, "\177ELF", sizeof start) == 0 ||
            (memcmp(start, "#!", 2) == 0 && !name_has_ending(path, ".lua")));
}

bool pipe_program_is_one(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && (interpreter_of(path) || is_executable(path));
}

static json_t *take_message(copy *copy)
{
    json_t *message = NULL;
    for (const char *end; !message && (end = memchr(copy->child.unread->str, '\n', copy->child.unread->len));) {
        size_t length = (size_t)(end - copy->child.unread->str) + 1;
        const char *marked = g_strstr_len(copy->child.unread->str, (gssize)length, MARK);
        if (marked)
            message = json_loadb(marked + strlen(MARK), (size_t)(end - marked) - strlen(MARK), 0, NULL);
        if (!message && length > 1)
            (void)fwrite(copy->child.unread->str, 1, length, stderr);
        g_string_erase(copy->child.unread, 0, (gssize)length);
    }
    return message;
}

/* If there is no message, the copy has been ended. */
static json_t *receive(copy *copy, double seconds, GError **error)
{
    gint64 deadline =
        g_get_monotonic_time() + (gint64)((seconds + PROGRAM_REPLY_SECONDS + MARGIN_SECONDS) * G_TIME_SPAN_SECOND);
    gssize size = 0;
    for (gint64 left; size >= 0 && (left = deadline - g_get_monotonic_time()) > 0;) {
        size = subprocess_exchange(&copy->child, (int)(left / G_TIME_SPAN_MILLISECOND) + 1);
        const GString *unread = copy->child.unread;
        json_t *message =
            size > 0 && memchr(unread->str + unread->len - size, '\n', (size_t)size) ? take_message(copy) : NULL;
        if (message)
            return message;
    }
    /* It may be a moment from exiting by itself, and its own status says more than our signal would. */
    if (size < 0)
        g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    int status = subprocess_end(&copy->child);
    if (size >= 0)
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

static json_t *introduce(row_maker *maker, GError **error)
{
    copy *copy = (struct copy *)maker;
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "RANGEFINDER_PIPE", "1", true);
    /* Or the order of a set of strings would differ between copies. */
    environment = g_environ_setenv(environment, "PYTHONHASHSEED", "0", false);
    char *command[] = {(char *)interpreter_of(copy->path), copy->path, NULL};
    subprocess_clear(&copy->child);
    copy->child = SUBPROCESS_INIT;
    if (!g_spawn_async_with_pipes(NULL, command + !*command, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
                                  die_with_parent, NULL, &copy->child.id, &copy->child.input, &copy->child.output, NULL,
                                  error))
        return NULL;
    g_unix_set_fd_nonblocking(copy->child.input, true, NULL);
    g_autoptr(GError) problem = NULL;
    json_t *hello = receive(copy, copy->startup_seconds, &problem);
    if (hello)
        return hello;
    return fail_null(
        error, ERROR_INPUT,
        "%s did not introduce itself: it %s%s. A program needs a client (`rangefinder client` writes one), and "
        "must end by calling run. One that just prints a sample needs no change: --command '%s%s%s {seed}'",
        copy->path, problem->message, error_kind_of(problem) == ERROR_TIMED_OUT ? " (--startup allows longer)" : "",
        *command ?: "", *command ? " " : "", copy->path);
}

static json_t *work_on(row_maker *maker, const json_t *work, GError **error)
{
    copy *copy = (struct copy *)maker;
    json_auto_t *hello = copy->child.id > 0 ? NULL : introduce(maker, error);
    if (copy->child.id <= 0)
        return NULL;
    g_autofree char *text = json_to_text(work);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    copy->child.unsent = line;
    copy->child.unsent_size = strlen(line);
    json_t *answer = receive(copy, json_get_number(work, "timeout", 0), error);
    copy->child.unsent_size = 0;
    return answer;
}

static row_maker *another(const row_maker *maker)
{
    return pipe_program_new(((const copy *)maker)->path, ((const copy *)maker)->startup_seconds);
}

static void free_copy(row_maker *maker)
{
    subprocess_clear(&((copy *)maker)->child);
    g_free(((copy *)maker)->path);
    g_free(maker);
}

row_maker *pipe_program_new(const char *path, double startup_seconds)
{
    static const row_maker_methods METHODS = {introduce, work_on, another, free_copy};
    (void)signal(SIGPIPE, SIG_IGN);
    copy *made = g_new(copy, 1);
    *made = (copy){{&METHODS}, g_canonicalize_filename(path, NULL), startup_seconds, SUBPROCESS_INIT};
    return &made->maker;
}
