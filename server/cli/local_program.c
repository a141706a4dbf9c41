#include "cli/local_program.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "execution/subprocess.h"
#include "library/disk.h"
#include "programs/program.h"
#include "store/people.h"

#include <glib-unix.h>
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
    subprocess child;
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

/* Gives the program's first message. */
static json_t *launch(copy *copy, GError **error)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "RANGEFINDER_PIPE", "1", true);
    /* Or the order of a set of strings would differ between copies. */
    environment = g_environ_setenv(environment, "PYTHONHASHSEED", "0", false);
    char *command[] = {(char *)interpreter_of(copy->path), copy->path, NULL};
    subprocess_clear(&copy->child);
    copy->child = SUBPROCESS_INIT;
    if (!g_spawn_async_with_pipes(
            NULL, command, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
            die_with_parent, NULL, &copy->child.id, &copy->child.input, &copy->child.output, NULL, error))
        return NULL;
    g_unix_set_fd_nonblocking(copy->child.input, true, NULL);
    json_t *hello = receive(copy, STARTING_SECONDS, error);
    if (!hello)
        g_prefix_error(error,
                       "%s did not introduce itself. It needs the client beside it (`rangefinder client` writes one), "
                       "and must end by calling run. It ",
                       copy->path);
    return hello;
}

static json_t *send_work(copy *copy, const json_t *work, GError **error)
{
    g_autofree char *text = json_to_text(work);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    copy->child.unsent = line;
    copy->child.unsent_size = strlen(line);
    json_t *answer = receive(copy, json_get_number(work, "timeout", 0), error);
    copy->child.unsent_size = 0;
    return answer;
}

/* A copy that cannot be started again fails the rows that it is given, so that the job ends. */
static void *keep_working(void *data)
{
    copy *copy = data;
    for (;;) {
        json_auto_t *work = program_take_work(copy->program, PROGRAM_POLL_SECONDS);
        if (!work)
            continue;
        g_autoptr(GError) error = NULL;
        json_auto_t *hello = copy->child.id > 0 ? NULL : launch(copy, &error);
        json_auto_t *answer = copy->child.id > 0 ? send_work(copy, work, &error) : NULL;
        if (answer)
            program_hand_in(copy->program, answer);
        else
            program_lose(copy->program, json_get_integer(work, "ticket", 0), error->message,
                         error_kind_of(error) == ERROR_TIMED_OUT);
    }
    return NULL;
}

bundle *local_program_start(scheduler *scheduler, const char *path, GError **error)
{
    (void)signal(SIGPIPE, SIG_IGN);
    bundle *files = NULL;
    for (int i = 0; i < scheduler_slots(scheduler); i++) {
        static GSList *started;
        copy *added = g_new(copy, 1);
        *added = (copy){.path = g_canonicalize_filename(path, NULL), .child = SUBPROCESS_INIT};
        started = g_slist_prepend(started, added);
        if (!files) {
            json_auto_t *hello = launch(added, error);
            g_autofree char *name = disk_name(path);
            if (!hello)
                return NULL;
            files = program_introduce(scheduler, OWNERS_WORKSPACE, name, hello);
        }
        added->program = program_of(scheduler, files);
        program_mark_local(added->program);
        g_thread_unref(g_thread_new("program", keep_working, added));
    }
    return files;
}
