/* The executor for a generator that runs elsewhere.
 *
 * A copy of the program takes a task on a lease, works for a fraction of a second, and brings back the rows that it
 * has. If the lease runs out, the task goes to the next copy, a row at a time; a row that is then lost again has
 * failed. A task whose rows are all made is handed on to the workers, which measure them. */
#pragma once

#include "execution/scheduler.h"
#include "model/bundle.h"

/* A copy answers after about this long, so that progress shows and unwanted work is dropped. */
#define PROGRAM_REPLY_SECONDS 0.25

/* A copy that has no work is told so after at least this long, and asks again. */
enum { PROGRAM_POLL_SECONDS = 2 };

/* One version of one program. It lasts as long as the process. */
typedef struct program program;

/* Is told a program's name when its copies should ask again. It must not wait. */
void programs_set_listener(void (*function)(const char *name, void *context), void *context);

/* The source that a program's first message describes: {description, fingerprint}. Copies that say the same are one
 * program. This version becomes the newest of its name. */
bundle *program_introduce(scheduler *scheduler, gint64 workspace, const char *name, const json_t *hello);

/* The program behind these files, or behind the source that they wrap; NULL if they run here, or already hold its row.
 */
program *program_of(scheduler *scheduler, const bundle *files);

executor *program_executor(program *program);

/* NULL unless the workspace has introduced such a program. */
program *program_find(gint64 workspace, const char *name, const char *id);

/* While this process keeps copies running, the program is never taken to be absent. */
void program_count_local_copies(program *program, int more);

/* Whether the work with this ticket is still wanted. */
bool program_holds_lease(program *program, gint64 ticket);

/* How many times a program of this name has connected, so that pages know to try again. */
gint64 program_connections(gint64 workspace, const char *name, bool *is_there);

/* Whether it has connected since then, on the monotonic clock. A copy that asked earlier may then be dead. */
bool program_has_restarted(program *program, gint64 since);

/* For a copy: hands in {ticket, rows, seconds, fingerprint}, or nothing. Doing so again changes nothing. It gives
 * false, and drops the rows, if the copy's code is no longer this version's. */
bool program_hand_in(program *program, const json_t *answer);

/* For a copy: {ticket, rows, pictures, stage, timeout, shift}, or NULL if there is no work within that time. */
json_t *program_take_work(program *program, double seconds);

/* An idle copy will ask again at that time, on the monotonic clock. */
void program_expect(program *program, gint64 when);

/* For whoever knows that a copy has died with this ticket, and why. */
void program_lose(program *program, gint64 ticket, const char *reason, bool timed_out);
