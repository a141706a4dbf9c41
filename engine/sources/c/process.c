#include "sources/c/process.h"

#include "sources/c/lines.h"
#include "sources/fault_line.h"
#include "sources/printed_content.h"
#include "sources/refusals.h"

#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

enum { LAST_ERROR_BYTES = 600, HOME_BYTES = 4096, TOO_MUCH = -1, CRASHED = -2 };

typedef struct exit_handler {
    void (*function)(void *);
    void *argument;
} exit_handler;

#ifdef __SANITIZE_ADDRESS__ /* which reads /proc on a jump from the signal stack, and cannot */
enum { CRASH_FLAGS = 0 };
#else
enum { CRASH_FLAGS = SA_ONSTACK };
#endif

static const int CRASHES[] = {SIGSEGV, SIGABRT, SIGFPE, SIGBUS, SIGILL};

static struct {
    rf_sample *sample;
    bool has_aborted;
    FILE *output, *usual_output, *usual_errors;
    GString *errors; /* the end of what the sample wrote there */
    GArray *exit_handlers;
    bool is_running; /* a program */
    sigjmp_buf end;
    int status;
} process;

static _Noreturn void end_program(int status)
{
    process.status = status;
    siglongjmp(process.end, 1);
}

static ssize_t write_output(void *cookie, const char *bytes, size_t size)
{
    if (!printed_add(bytes, size) && process.is_running)
        end_program(TOO_MUCH);
    return (ssize_t)size;
}

static ssize_t write_error(void *cookie, const char *bytes, size_t size)
{
    g_string_append_len(process.errors, bytes, (gssize)size);
    g_string_erase(process.errors, 0, MAX((gssize)process.errors->len - LAST_ERROR_BYTES, 0));
    return (ssize_t)fwrite(bytes, 1, size, process.usual_errors);
}

void c_process_begin(rf_sample *sample)
{
    if (!process.errors) {
        process.errors = g_string_new("");
        process.exit_handlers = g_array_new(false, false, sizeof(exit_handler));
        process.usual_output = stdout;
        process.usual_errors = stderr;
        stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_error});
        (void)setvbuf(stderr, NULL, _IONBF, 0);
        process.output = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_output});
        /* Endless output is left by a jump, which would leave it locked. */
        __fsetlocking(process.output, FSETLOCKING_BYCALLER);
    }
    process.sample = sample;
    g_string_truncate(process.errors, 0);
}

bool c_process_has_aborted(void)
{
    bool has_aborted = process.has_aborted;
    process.has_aborted = false;
    return has_aborted;
}

static void leave_program(void)
{
    process.is_running = false;
    stdout = process.usual_output;
}

_Noreturn void wrapped_abort(void) __asm__("__wrap_abort");
_Noreturn void wrapped_exit(int status) __asm__("__wrap_exit");
_Noreturn void wrapped_exit_at_once(int status) __asm__("__wrap__exit");
_Noreturn void wrapped_standard_exit_at_once(int status) __asm__("__wrap__Exit");
int wrapped_atexit(void (*function)(void *), void *argument) __asm__("__wrap___cxa_atexit");
int wrapped_thread_atexit(void) __asm__("__wrap___cxa_thread_atexit");
bool wrapped_sync_with_stdio(bool sync) __asm__("__wrap__ZNSt8ios_base15sync_with_stdioEb");
_Noreturn void wrapped_start_thread(void) __asm__(
    "__wrap__ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE");
char *wrapped_getenv(const char *name) __asm__("__wrap_getenv");
ssize_t wrapped_write(int descriptor, const void *bytes, size_t size) __asm__("__wrap_write");

/* The C++ library describes an exception that nothing catches on standard error, and then comes here. */
void wrapped_abort(void)
{
    if (!process.sample)
        abort();
    process.has_aborted = true;
    leave_program();
    char **parts =
        g_regex_split_simple("an instance of '(.*)'\n(?: *what\\(\\): *(.*))?", process.errors->str, G_REGEX_RAW, 0);
    guint count = g_strv_length(parts);
    c_line line = c_lines_innermost();
    char place[FAULT_LINE_BYTES] = "";
    if (line.file)
        g_snprintf(place, sizeof place, " at %s:%d", line.file, line.number);
    g_snprintf(process.sample->failure, sizeof process.sample->failure, "%s%s%s%s%s", count > 1 ? "threw " : "aborted",
               count > 1 ? parts[1] : "", place, count > 3 ? ": " : "", count > 3 ? parts[2] : "");
    g_strfreev(parts);
    longjmp(process.sample->escape, 1);
}

void wrapped_exit_at_once(int status)
{
    if (process.is_running)
        end_program(status & UINT8_MAX);
    _exit(status);
}

void wrapped_standard_exit_at_once(int status)
{
    wrapped_exit_at_once(status);
}

void wrapped_exit(int status)
{
    while (process.is_running && process.exit_handlers->len > 0) {
        exit_handler last = g_array_index(process.exit_handlers, exit_handler, process.exit_handlers->len - 1);
        g_array_set_size(process.exit_handlers, process.exit_handlers->len - 1);
        last.function(last.argument);
    }
    if (process.is_running)
        (void)fflush(process.output);
    wrapped_exit_at_once(status);
}

/* Outside a program there is nothing for destructors to do, since all memory is freed at once. */
int wrapped_atexit(void (*function)(void *), void *argument)
{
    if (process.is_running)
        g_array_append_vals(process.exit_handlers, &(exit_handler){function, argument}, 1);
    return 0;
}

int wrapped_thread_atexit(void)
{
    return 0;
}

/* std::cout would go straight to a descriptor. */
bool wrapped_sync_with_stdio(bool sync)
{
    return true;
}

void wrapped_start_thread(void)
{
    refusals_note("std::thread", NULL, "a generator cannot start threads, unless it is run with --command");
    wrapped_abort();
}

/* Programs take HOME for granted, and some append to it in place. */
char *wrapped_getenv(const char *name)
{
    if (process.is_running && g_str_equal(name, "RANGEFINDER_SEED"))
        return (char *)rf_seed_text(process.sample);
    if (process.is_running && g_str_equal(name, "HOME"))
        return memcpy(rf_alloc(process.sample, HOME_BYTES), ".", sizeof ".");
    return NULL;
}

ssize_t wrapped_write(int descriptor, const void *bytes, size_t size)
{
    if (!process.is_running || (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO))
        return write(descriptor, bytes, size);
    return descriptor == STDOUT_FILENO ? write_output(NULL, bytes, size) : write_error(NULL, bytes, size);
}

static void end_with_crash(int signal_number)
{
    end_program(CRASHED);
}

static void run_to_exit(const c_program *program)
{
    char name[] = "generator";
    char *arguments[] = {name, NULL};
    if (sigsetjmp(process.end, program->survives_crashes))
        return;
    program->start(program->context);
    int status = program->main(1, arguments, arguments + 1);
    wrapped_exit(program->has_status ? status : 0);
}

/* rf_fail and an exception leave by the sample's escape, past whatever would tidy up. */
static bool run_and_tidy(const c_program *program, rf_sample *sample)
{
    struct sigaction usual[G_N_ELEMENTS(CRASHES)];
    for (size_t i = 0; program->survives_crashes && i < G_N_ELEMENTS(CRASHES); i++)
        sigaction(CRASHES[i], &(struct sigaction){.sa_handler = end_with_crash, .sa_flags = CRASH_FLAGS}, &usual[i]);
    jmp_buf escape;
    memcpy(escape, sample->escape, sizeof escape);
    volatile bool has_ended = false;
    if (!setjmp(sample->escape)) {
        run_to_exit(program);
        has_ended = true;
    }
    memcpy(sample->escape, escape, sizeof escape);
    leave_program();
    for (size_t i = 0; program->survives_crashes && i < G_N_ELEMENTS(CRASHES); i++)
        sigaction(CRASHES[i], &usual[i], NULL);
    return has_ended;
}

void c_process_run(const c_program *program, rf_sample *sample)
{
    c_process_begin(sample);
    printed_begin();
    __fpurge(process.output);
    g_array_set_size(process.exit_handlers, 0);
    clearerr(stdin);
    optind = 1;
    stdout = process.output;
    process.is_running = true;
    if (!run_and_tidy(program, sample))
        longjmp(sample->escape, 1);
    if (process.status < 0)
        rf_fail(sample, process.status == TOO_MUCH ? TOO_MUCH_PRINTED : "crashed");
    if (process.status == 0)
        return;
    const char *errors = g_strchomp(process.errors->str);
    const char *last_line = strrchr(errors, '\n') ? strrchr(errors, '\n') + 1 : errors;
    bool wants_arguments = strcasestr(errors, "usage") != NULL;
    rf_fail(sample, "exited with status %d%s%s%s", process.status, *last_line ? ": " : "", last_line,
            wants_arguments ? " (main() gets no arguments here; to give it some, build it and use --command)" : "");
}
