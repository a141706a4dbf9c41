/* Between the daemon and a worker.
 *
 * A worker starts with three descriptors: a socket, the row buffer (memory that both map) and its source's bundle. It
 * confines itself, opens the source, and sends a first reply. Then each request gets one reply. Every message is a line
 * of JSON.
 *
 *     request   {"call": name, "arguments": {...}}
 *               {"measure": rows, "metrics": [position], "pictures": how many of the first rows to draw}
 *     note      {"note": {row, error, picture, categories}}, sent while measuring, as soon as there is one
 *     reply     {"answer": ...} or {"error": message, "kind": error_kind}
 *
 * Either request has "given" for a generator that runs elsewhere: the rows as it made them. "measure" may also have
 *
 *     seeds         the rows' seeds, if doubles cannot hold them all
 *     levels        content is to be given as it is saved, without its visualiser
 *     keeps_state   the generator's variables are not to be put back between rows
 *     checks_state  but they are at the end
 *
 * Its answer may have "changed_state", the first row after which putting them back was work, and "remarks".
 *
 * Rows pass through the row buffer. So whatever way a worker dies, the daemon still has the rows that it finished, and
 * knows which row killed it. The daemon trusts nothing that it reads there. */
#pragma once

#include "sources/fault_line.h"
#include "sources/refusals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { CHANNEL_DESCRIPTOR = 3, ROW_BUFFER_DESCRIPTOR, BUNDLE_DESCRIPTOR, FIRST_FREE_DESCRIPTOR };

enum { ROW_BUFFER_CELLS = 1 << 19, ROW_BUFFER_OUTPUT_BYTES = 8192, WORKER_MEMORY_MEGABYTES = 2048 };

#define FAULT_LINE_SIGNAL SIGUSR1

typedef struct row_buffer {
    atomic_uint rows_done;
    atomic_bool stop; /* set by the daemon when it no longer wants the batch */
    atomic_bool out_of_memory;
    atomic_uint output_length;
    char output[ROW_BUFFER_OUTPUT_BYTES]; /* the start of what the present row has printed */
    char refusal[REFUSAL_BYTES];          /* the first call that confinement has refused it, or "" */
    char fault_line[FAULT_LINE_BYTES];    /* where it crashed, or was when FAULT_LINE_SIGNAL came */
    double cells[ROW_BUFFER_CELLS];       /* a column after another: seeds, parameters, then metrics */
} row_buffer;
