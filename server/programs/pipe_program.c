#include "programs/pipe_program.h"

#include "base/error.h"
#include "base/text.h"
#include "execution/subprocess.h"
#include "programs/interpreter.h"
#include "programs/program.h"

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

typedef struct copy {
    row_maker maker;
    char *path;
    double startup_seconds;
    subprocess child;
} copy;

bool pipe_program_is_one(const char *path)
{
    g_auto(interpreter_call) call = interpreter_call_for(path);
    return call.words != NULL;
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
    g_auto(interpreter_call) call = interpreter_call_for(copy->path);
    if (!call.words)
        return fail_null(error, ERROR_INPUT, "%s is no longer a program.", copy->path);
    /* A game's window and sound must neither appear nor need a desktop. */
    if (call.is_love) {
        environment = g_environ_setenv(environment, "SDL_VIDEODRIVER", "offscreen", true);
        environment = g_environ_setenv(environment, "ALSOFT_DRIVERS", "null", true);
    }
    subprocess_clear(&copy->child);
    copy->child = SUBPROCESS_INIT;
    if (!g_spawn_async_with_pipes(call.folder, call.words, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
                                  die_with_parent, NULL, &copy->child.id, &copy->child.input, &copy->child.output, NULL,
                                  error))
        return NULL;
    g_unix_set_fd_nonblocking(copy->child.input, true, NULL);
    g_autoptr(GError) problem = NULL;
    json_t *hello = receive(copy, copy->startup_seconds, &problem);
    if (hello)
        return hello;
    g_autofree char *command = g_strjoinv(" ", call.words);
    return fail_null(
        error, ERROR_INPUT,
        "%s did not introduce itself: it %s%s. A program needs a client (`rangefinder client` writes one), and "
        "must end by calling run. One that just prints a sample needs no change: --command '%s {seed}'",
        copy->path, problem->message, error_kind_of(problem) == ERROR_TIMED_OUT ? " (--startup allows longer)" : "",
        command);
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
