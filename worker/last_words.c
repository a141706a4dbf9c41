#include "worker/last_words.h"

#include "worker/confine.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

static row_buffer *shared;

/* A flood of output is dropped, so it costs only the time to format it. */
static ssize_t write_to_row_buffer(void *cookie, const char *bytes, size_t size)
{
    size_t used = MIN(atomic_load(&shared->output_length), sizeof shared->output);
    size_t kept = MIN(size, sizeof shared->output - used);
    memcpy(shared->output + used, bytes, kept);
    atomic_store(&shared->output_length, (unsigned)(used + kept));
    return (ssize_t)size;
}

/* Code that ignores a failed malloc dies of a null pointer, but errno still tells the real story. */
static void note_cause(int signal_number)
{
    atomic_store(&shared->out_of_memory, errno == ENOMEM);
    fault_line_find();
    (void)raise(signal_number);
}

static void note_line(int signal_number)
{
    fault_line_find();
}

/* The call then fails as any other that is not allowed does. */
static void note_refusal(int signal_number, siginfo_t *cause, void *context)
{
    refusals_note(confinement_call_name(cause->si_syscall), NULL, "a generator cannot reach outside its own process");
#ifdef __x86_64__
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_RAX] = -EPERM;
#else
    ((ucontext_t *)context)->uc_mcontext.regs[0] = (unsigned long long)-EPERM;
#endif
}

static void note_failed_allocation(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    write_to_row_buffer(NULL, message, strlen(message));
    errno = strstr(message, "failed to allocate") ? ENOMEM : 0;
}

void last_words_begin(row_buffer *row_buffer)
{
    shared = row_buffer;
    stdout = stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_to_row_buffer});
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    refusals_begin(row_buffer->refusal);
    sigaction(SIGSYS, &(struct sigaction){.sa_sigaction = note_refusal, .sa_flags = SA_SIGINFO}, NULL);
    fault_line_begin(row_buffer->fault_line);
    sigaction(FAULT_LINE_SIGNAL, &(struct sigaction){.sa_handler = note_line, .sa_flags = SA_RESTART}, NULL);
    g_log_set_default_handler(note_failed_allocation, NULL);

    static char stack_for_overflows[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack_for_overflows, .ss_size = sizeof stack_for_overflows}, NULL);
    struct sigaction once = {.sa_handler = note_cause, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND | SA_NODEFER)};
    const int fatal_signals[] = {SIGSEGV, SIGABRT, SIGTRAP, SIGFPE, SIGBUS, SIGILL};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &once, NULL);
}

char *last_words_output(void)
{
    size_t length = MIN(atomic_load(&shared->output_length), sizeof shared->output);
    if (length == 0)
        return NULL;
    g_autofree char *text = g_utf8_make_valid(shared->output, (gssize)length);
    return g_strconcat(text, length == sizeof shared->output ? "\n[the rest was dropped]" : "", NULL);
}
