#include "programs/command_process.h"

#include "base/error.h"
#include "base/memory_file.h"
#include "base/text.h"
#include "execution/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 20, KEPT_ERROR_BYTES = 4096, READ_BYTES = 1 << 16 };
enum { OUTPUT, ERRORS, EXIT, END_COUNT };

static GRWLock starting;
static GMutex running_lock;
static GSList *running; /* their process groups */

/* GLib would have to fork to make a process group, and copying the daemon's page tables takes longer than many a
 * command. */
static int spawn(const command_order *run, const int *write_ends, pid_t *id)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, write_ends[OUTPUT], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, write_ends[ERRORS], STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawn_file_actions_addchdir_np(&actions, run->folder);
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    g_autoptr(GRWLockReaderLocker) allowed = g_rw_lock_reader_locker_new(&starting);
    int problem = posix_spawnp(id, *run->words, &actions, &attributes, run->words, run->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&running_lock);
    running = problem ? running : g_slist_prepend(running, GINT_TO_POINTER(*id));
    return problem;
}

/* Gives whether anything came. */
static bool read_some(GPollFD *end, GString *text)
{
    char buffer[READ_BYTES];
    ssize_t size = end->revents ? TEMP_FAILURE_RETRY(read(end->fd, buffer, sizeof buffer)) : 0;
    if (size > 0)
        g_string_append_len(text, buffer, size);
    else if (end->revents)
        end->fd = -1;
    return size > 0;
}

static bool has_exited(pid_t id)
{
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)id, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

/* It does not wait for the pipes to close, which a child that the command left behind may hold open. */
static bool follow(const command_order *run, pid_t id, const int *read_ends, GError **error)
{
    g_auto(descriptor) exit_signal = (int)syscall(SYS_pidfd_open, id, 0);
    GPollFD ends[END_COUNT] = {{read_ends[OUTPUT], G_IO_IN}, {read_ends[ERRORS], G_IO_IN}, {exit_signal, G_IO_IN}};
    gint64 deadline = g_get_monotonic_time() + (gint64)(run->timeout * G_TIME_SPAN_SECOND);
    for (bool is_over = false;;) {
        int ready = g_poll(ends, END_COUNT, is_over ? 0 : TICK_MILLISECONDS);
        bool has_read = read_some(&ends[OUTPUT], run->output);
        has_read |= read_some(&ends[ERRORS], run->errors);
        if (run->errors->len > KEPT_ERROR_BYTES)
            g_string_erase(run->errors, 0, (gssize)(run->errors->len - KEPT_ERROR_BYTES));
        if (run->output->len >> 20 >= COMMAND_MOST_MEGABYTES)
            return fail(error, ERROR_TOO_LARGE, "printed over %d MB of output, so it seems never to end",
                        COMMAND_MOST_MEGABYTES);
        if (is_over && !has_read)
            return true;
        is_over = is_over || ((ready == 0 || ends[EXIT].revents) && has_exited(id));
        if (g_get_monotonic_time() > deadline)
            return fail(error, ERROR_TIMED_OUT, "timed out after %s s", number_text(run->timeout).text);
        if (ready == 0 && !is_over && run->maker->is_wanted && !run->maker->is_wanted(run->maker->context))
            return fail(error, ERROR_CANCELLED, "Cancelled.");
    }
}

static int end_group(pid_t id)
{
    g_mutex_lock(&running_lock);
    running = g_slist_remove(running, GINT_TO_POINTER(id));
    g_mutex_unlock(&running_lock);
    return subprocess_end(&(subprocess){id});
}

bool command_process_run(const command_order *run, GError **error)
{
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    pid_t id = 0;
    int problem = pipe2(output, O_CLOEXEC) != 0 || pipe2(errors, O_CLOEXEC) != 0
                      ? errno
                      : spawn(run, (int[]){output[1], errors[1]}, &id);
    g_auto(descriptor) output_end = output[0];
    g_auto(descriptor) errors_end = errors[0];
    descriptor_close(output[1]);
    descriptor_close(errors[1]);
    if (problem)
        return fail(error, ERROR_NOT_FOUND, "cannot run %s: %s", *run->words,
                    problem == ENOEXEC ? "it is not a program for this system, or is a script with no #! line"
                                       : g_strerror(problem));
    bool has_ended = follow(run, id, (int[]){output_end, errors_end}, error);
    int status = end_group(id);
    if (has_ended && WIFSIGNALED(status)) {
        g_autofree char *cause = g_ascii_strdown(g_strsignal(WTERMSIG(status)), -1);
        return fail(error, ERROR_INPUT, "crashed (%s)", cause);
    }
    return has_ended &&
           (WEXITSTATUS(status) == 0 || fail(error, ERROR_INPUT, "exited with status %d", WEXITSTATUS(status)));
}

void command_processes_end(void)
{
    g_rw_lock_writer_lock(&starting);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&running_lock);
    for (const GSList *each = running; each; each = each->next)
        kill(-GPOINTER_TO_INT(each->data), SIGKILL);
}
