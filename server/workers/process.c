#include "workers/process.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory_file.h"
#include "base/text.h"
#include "workers/spawn.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 20,
    /* A worker that is told to stop gets this long to finish its row, since starting another may cost more. */
    GRACE_MILLISECONDS = 60,
    OPENING_SECONDS = 10,
    OPENING_BYTES_A_SECOND = 1 << 19,
    MOST_REPLY_MEGABYTES = 256,
    LAST_WORDS_BYTES = 300,
    IDLE_STRAGGLER_RATIO = 50,
    LOOKS_AT_A_HANG = 40,
};

/* The last line printed, which for a failed assert says where and what. */
static char *last_words(const process *process)
{
    size_t length = MIN(atomic_load(&process->row_buffer->output_length), sizeof process->row_buffer->output);
    g_autofree char *output = g_strchomp(g_strndup(process->row_buffer->output, length));
    const char *line = strrchr(output, '\n') ? strrchr(output, '\n') + 1 : output;
    if (g_str_has_prefix(line, "rangefinder-worker: "))
        line += strlen("rangefinder-worker: ");
    return *line ? g_strdup_printf(": %.*s", LAST_WORDS_BYTES, line) : g_strdup("");
}

/* " at cave.c:12", unless that is unknown or `words` say it. */
static char *fault_line(const process *process, const char *words)
{
    g_autofree char *written = g_strndup(process->row_buffer->fault_line, sizeof process->row_buffer->fault_line);
    g_autofree char *line = g_utf8_make_valid(written, -1);
    return strstr(words, line) ? g_strdup("") : g_strconcat(" at ", line, NULL);
}

/* A signal cuts a sleep short, and the row must not then count as made. */
static bool explain_timeout(process *process, double timeout, GError **error)
{
    unsigned rows_done = atomic_load(&process->row_buffer->rows_done);
    atomic_store(&process->row_buffer->stop, true);
    for (int i = 0; i < LOOKS_AT_A_HANG && process->child.id > 0; i++) {
        kill(process->child.id, FAULT_LINE_SIGNAL);
        g_usleep(G_TIME_SPAN_MILLISECOND);
    }
    subprocess_end(&process->child);
    atomic_store(&process->row_buffer->rows_done, rows_done);
    g_autofree char *line = fault_line(process, "");
    return fail(error, ERROR_TIMED_OUT, "timed out after %s s%s", number_text(timeout).text, line);
}

static bool explain_death(process *process, GError **error)
{
    int status = subprocess_end(&process->child);
    g_autofree char *words = last_words(process);
    if (atomic_load(&process->row_buffer->out_of_memory))
        return fail(error, ERROR_TOO_LARGE, "ran out of memory (the limit is %d MB)", WORKER_MEMORY_MEGABYTES);
    if (WIFEXITED(status))
        return fail(error, ERROR_INPUT, "exited with status %d%s", WEXITSTATUS(status), words);
    /* Who sent it, and whether they would again, is unknown, so this is no more certain a failure than a timeout. */
    process->was_killed_from_outside = WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM;
    if (process->passed_budget)
        return fail(error, ERROR_TIMED_OUT, "was killed, as it took more than its part of the %zu MB for all workers",
                    process->passed_budget >> 20);
    if (process->was_killed_from_outside)
        return fail(error, ERROR_TIMED_OUT, "was killed by the system, which may be short of memory");
    g_autofree char *cause = g_ascii_strdown(g_strsignal(WTERMSIG(status)), -1);
    bool said_why = WTERMSIG(status) == SIGABRT || WTERMSIG(status) == SIGTRAP;
    g_autofree char *line = fault_line(process, said_why ? words : "");
    return fail(error, ERROR_INPUT, "crashed (%s)%s%s", cause, line, said_why ? words : "");
}

/* Takes the notes out of the inbox, and then the reply if it has come. */
static json_t *take_reply(process *process, json_t *notes)
{
    GString *inbox = process->child.unread;
    json_t *reply = NULL;
    size_t start = 0;
    const char *end;
    while (!reply && (end = memchr(inbox->str + process->searched, '\n', inbox->len - process->searched))) {
        process->searched = (size_t)(end - inbox->str) + 1;
        json_auto_t *message = json_loadb(inbox->str + start, process->searched - start, 0, NULL);
        start = process->searched;
        if (!json_object_get(message, "note"))
            reply = message ? json_incref(message) : json_object();
        else if (notes)
            json_array_append(notes, json_object_get(message, "note"));
    }
    process->searched = reply ? 0 : inbox->len - start;
    g_string_erase(inbox, 0, (gssize)start);
    return reply;
}

typedef struct conversation {
    size_t received;
    unsigned rows_done;
    gint64 began, last_progress, stopped_at;
    double stalled_at; /* the worker's processor time when the present row was first seen to be slow, or 0 */
} conversation;

/* Moves what bytes it can in one tick. Gives false if the worker has hung up. */
static bool exchange(process *process, conversation *talk)
{
    gssize size = subprocess_exchange(&process->child, TICK_MILLISECONDS);
    talk->received += (size_t)MAX(size, 0);
    return size >= 0;
}

/* It goes by processor time, so that a busy machine makes no stragglers. A row that sleeps gets much longer. */
static bool is_straggling(const process *process, conversation *talk, const pace *pace, gint64 now)
{
    clockid_t clock;
    if (!pace || now - talk->last_progress < TICK_MILLISECONDS * G_TIME_SPAN_MILLISECOND / 2 ||
        clock_getcpuclockid(process->child.id, &clock) != 0)
        return false;
    double used = clock_seconds(clock);
    talk->stalled_at = talk->stalled_at > 0 ? talk->stalled_at : used;
    pace_sample so_far = {talk->rows_done, (double)(talk->last_progress - talk->began) / G_TIME_SPAN_SECOND};
    double patience = pace_patience(pace, so_far, process->rows_made + talk->rows_done == 0);
    return used - talk->stalled_at > patience ||
           (double)(now - talk->last_progress) / G_TIME_SPAN_SECOND > IDLE_STRAGGLER_RATIO * patience;
}

/* Gives false, with the reason, if the worker must be killed. */
static bool may_go_on(process *process, conversation *talk, const wait_policy *policy, GError **error)
{
    gint64 now = g_get_monotonic_time();
    unsigned rows_done = atomic_load(&process->row_buffer->rows_done);
    if (rows_done > talk->rows_done && rows_done <= ROW_BUFFER_CELLS) {
        talk->rows_done = rows_done;
        talk->last_progress = now;
        talk->stalled_at = 0;
    }
    if (!talk->stopped_at && !policy->keep_waiting(policy->context)) {
        talk->stopped_at = now;
        atomic_store(&process->row_buffer->stop, true);
    }
    if (talk->stopped_at && now - talk->stopped_at > GRACE_MILLISECONDS * G_TIME_SPAN_MILLISECOND)
        return fail(error, ERROR_CANCELLED, "Cancelled.");
    if (talk->received >> 20 > MOST_REPLY_MEGABYTES)
        return fail(error, ERROR_INPUT, "sent an answer of more than %d MB", MOST_REPLY_MEGABYTES);
    process->was_straggling = is_straggling(process, talk, policy->pace, now);
    if (process->was_straggling)
        return fail(error, ERROR_TIMED_OUT, "was set aside, as it took over %d times as long as the others",
                    STRAGGLER_RATIO);
    return (double)(now - talk->last_progress) / G_TIME_SPAN_SECOND <= policy->timeout ||
           explain_timeout(process, policy->timeout, error);
}

static json_t *read_reply(const json_t *reply, const conversation *talk, GError **error)
{
    if (talk->stopped_at)
        return fail_null(error, ERROR_CANCELLED, "Cancelled.");
    if (json_object_get(reply, "answer"))
        return json_incref(json_object_get(reply, "answer"));
    gint64 claimed = json_get_integer(reply, "kind", 0);
    error_kind kind = claimed == ERROR_TOO_LARGE || claimed == ERROR_TIMED_OUT ? (error_kind)claimed : ERROR_INPUT;
    return fail_null(error, kind, "%s", json_get_text(reply, "error", "The worker's answer made no sense."));
}

static void add_refusal(const process *process, GError **error)
{
    g_autofree char *written = g_strndup(process->row_buffer->refusal, sizeof process->row_buffer->refusal);
    if (!*written || !error || error_kind_of(*error) == ERROR_CANCELLED)
        return;
    g_autofree char *refusal = g_utf8_make_valid(written, -1);
    g_autofree char *plain = (*error)->message;
    (*error)->message = g_strdup_printf("%s, after %s", plain, refusal);
}

static json_t *converse(process *process, const char *request, const wait_policy *policy, json_t *notes, GError **error)
{
    process->child.unsent = request;
    process->child.unsent_size = strlen(request);
    conversation talk = {0};
    talk.began = talk.last_progress = g_get_monotonic_time();
    while (exchange(process, &talk)) {
        json_auto_t *reply = take_reply(process, notes);
        if (reply)
            return read_reply(reply, &talk, error);
        if (!may_go_on(process, &talk, policy, error)) {
            subprocess_end(&process->child);
            /* Notes on rows that the row buffer counts as done may still be on their way. */
            while (exchange(process, &talk))
                json_decref(take_reply(process, notes));
            add_refusal(process, error);
            return NULL;
        }
    }
    explain_death(process, error);
    add_refusal(process, error);
    return NULL;
}

json_t *process_ask(process *process, const json_t *request, const wait_policy *policy, json_t *notes, GError **error)
{
    atomic_store(&process->row_buffer->rows_done, 0);
    atomic_store(&process->row_buffer->stop, false);
    g_autofree char *text = json_to_text(request);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return converse(process, line, policy, notes, error);
}

static bool launch(process *process, const bundle *files, GError **error)
{
    g_auto(descriptor) row_buffer_file = memory_file_new("rows", sizeof(row_buffer), error);
    g_auto(descriptor) bundle_file = row_buffer_file < 0 ? -1 : memory_file_from_bytes("bundle", files->packed, error);
    if (bundle_file < 0)
        return false;
    process->row_buffer = mmap(NULL, sizeof(row_buffer), PROT_READ | PROT_WRITE, MAP_SHARED, row_buffer_file, 0);
    if (process->row_buffer == MAP_FAILED)
        return fail(error, ERROR_ENVIRONMENT, "Cannot start a worker: %s.", g_strerror(errno));
    return spawn_worker(&process->child, row_buffer_file, bundle_file, error);
}

process *process_start(bundle *files, const wait_policy *policy, GError **error)
{
    g_autoptr(process) started = g_new(process, 1);
    *started = (process){.source = files->hash, .child = SUBPROCESS_INIT, .row_buffer = MAP_FAILED};
    if (!launch(started, files, error))
        return NULL;
    struct wait_policy opening = *policy;
    opening.pace = NULL;
    size_t seconds_for_size = g_bytes_get_size(files->packed) / OPENING_BYTES_A_SECOND;
    opening.timeout = MAX(policy->timeout, OPENING_SECONDS) + (double)seconds_for_size;
    json_auto_t *ready = converse(started, "", &opening, NULL, error);
    if (ready)
        return g_steal_pointer(&started);
    if (!process_is_alive(started) && error && error_kind_of(*error) != ERROR_CANCELLED)
        g_prefix_error(error, "While loading, the source ");
    if (error && error_kind_of(*error) == ERROR_TIMED_OUT &&
        json_get_flag(json_object_get(files->options, "compiled"), "is_program"))
        g_prefix_error(error, "main() must print one sample and end. If it goes on to play the game, mark a function "
                              "that only makes the level with RF_GENERATOR. ");
    return NULL;
}

void process_measure_memory(process *process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", process->child.id);
    g_autofree char *text = NULL;
    process->bytes = 0;
    if (!process_is_alive(process) || !g_file_get_contents(path, &text, NULL, NULL) || !strchr(text, ' '))
        return;
    char *rest;
    size_t resident = g_ascii_strtoull(strchr(text, ' '), &rest, 10);
    process->bytes = (resident - g_ascii_strtoull(rest, NULL, 10)) * (size_t)getpagesize();
}

void process_check_alive(process *process)
{
    /* An idle worker has nothing to say, so anything to read is its hanging up, or mischief. */
    if (subprocess_exchange(&process->child, 0) != 0)
        subprocess_end(&process->child);
}

void process_free(process *process)
{
    subprocess_clear(&process->child);
    if (process->row_buffer != MAP_FAILED)
        munmap(process->row_buffer, sizeof(row_buffer));
    g_free(process);
}
