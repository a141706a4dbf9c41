/* Generators that run elsewhere. Rows wait here until a copy of the program comes for them.
 *
 * A copy takes an order on a lease, works for a fraction of a second, and brings back the rows that it has. If the
 * lease runs out, the order goes to the next copy, a row at a time; a row that is then lost again has failed. */
#pragma once

#include "model/bundle.h"

#include <stdbool.h>

/* A copy answers after about this long, so that progress shows and unwanted work is dropped. */
static const double PROGRAM_REPLY_SECONDS = 0.25;

/* One version of one program. It lasts as long as the process. */
typedef struct program program;

/* The source that a program's first message describes: {description, fingerprint}. Copies that say the same are one
 * program. This version becomes the newest of its name. */
bundle *program_introduce(gint64 workspace, const char *name, const json_t *hello);

/* The program behind these files, or behind the source that they wrap; NULL if they run here, or already hold its row.
 */
program *program_of(const bundle *files);

/* NULL unless the workspace has introduced such a program. */
program *program_find(gint64 workspace, const char *name, const char *id);

/* Says that this process keeps copies running, so the program is never taken to be absent. */
void program_mark_local(program *program);

/* How many times a program of this name has connected, so that pages know to try again. */
gint64 program_connections(gint64 workspace, const char *name);

const char *program_name(const program *program);
bool program_is_running(program *program);

/* For a copy: hands in `answer`, which is {ticket, rows, seconds, fingerprint} or NULL, and waits a while for more
 * work. Gives {ticket, rows, pictures, stage, timeout, shift}, or {} if there is none. Gives NULL, and drops the rows,
 * if the copy's code is no longer this version's. */
json_t *program_exchange(program *program, const json_t *answer);

/* For whoever knows that a copy has died with this ticket, and why. */
void program_lose(program *program, gint64 ticket, const char *reason, bool timed_out);

typedef struct program_order program_order;

/* `terms` is {rows: [{seed, settings}], pictures, stage, timeout}. */
program_order *program_place_order(program *program, json_t *terms, bool urgent);

/* Waits a moment. Gives the rows as the program made them if they are all there, and adds to `seconds`. It is an error
 * if the order cannot be filled, or is urgent and no copy is running. */
json_t *program_await(program_order *order, double *seconds, GError **error);

void program_order_free(program_order *order);
