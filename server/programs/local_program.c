#include "programs/local_program.h"

#include "base/error.h"
#include "programs/program.h"
#include "store/people.h"

struct local_program {
    program *program;
    atomic_bool is_stopped;
};

typedef struct copy {
    local_program *owner;
    row_maker *maker;
    gint64 ticket;
} copy;

static bool is_wanted(void *context)
{
    const copy *copy = context;
    return program_holds_lease(copy->owner->program, copy->ticket);
}

/* A copy that cannot be started again fails the rows that it is given, so that the job ends. */
static void *keep_working(void *data)
{
    g_autofree copy *copy = data;
    g_autoptr(row_maker) maker = copy->maker;
    program *program = copy->owner->program;
    maker->is_wanted = is_wanted;
    maker->context = copy;
    while (!copy->owner->is_stopped) {
        json_auto_t *work = program_take_work(program, PROGRAM_POLL_SECONDS);
        if (!work)
            continue;
        g_autoptr(GError) error = NULL;
        copy->ticket = json_get_integer(work, "ticket", 0);
        json_auto_t *answer = maker->methods->work_on(maker, work, &error);
        if (answer)
            program_hand_in(program, answer);
        else
            program_lose(program, copy->ticket, error->message, error_kind_of(error) == ERROR_TIMED_OUT);
    }
    program_count_local_copies(program, -1);
    g_atomic_rc_box_release(copy->owner);
    return NULL;
}

local_program *local_program_start(scheduler *scheduler, row_maker *maker, const char *name, bundle **files,
                                   GError **error)
{
    json_auto_t *hello = maker->methods->introduce(maker, error);
    if (!hello) {
        row_maker_free(maker);
        return NULL;
    }
    *files = program_introduce(scheduler, OWNERS_WORKSPACE, name, hello);
    local_program *started = g_atomic_rc_box_new0(local_program);
    started->program = program_of(scheduler, *files);
    int count = scheduler_slots(scheduler);
    program_count_local_copies(started->program, count);
    while (count-- > 0) {
        copy added = {g_atomic_rc_box_acquire(started), count > 0 ? maker->methods->another(maker) : maker};
        g_thread_unref(g_thread_new("program", keep_working, g_memdup2(&added, sizeof added)));
    }
    return started;
}

void local_program_stop(local_program *program)
{
    program->is_stopped = true;
    g_atomic_rc_box_release(program);
}
