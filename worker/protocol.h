/* Between the daemon and a worker.
 *
 * A worker starts with three descriptors: a socket, the row buffer (memory that both map) and its source's bundle. It
 * confines itself, opens the source, and sends a first reply. Then each request gets one reply. Every message is a line
 * of JSON.
 *
 *     request   {"call": name, "arguments": {...}}
 *               {"measure": rows, "metrics": [position], "pictures": how many of the first rows to draw}
 *               Either has "given" too, for a generator that runs elsewhere: the rows as it made them.
 *               "measure" has "levels" if grids are to be drawn without their visualiser. It has "keeps_state" if the
 * generator's variables are not to be put back between rows, and then "checks_state" if they are to be put back at the
 * end. note      {"note": {row, error} or {row, picture}}, sent while measuring, as soon as there is one reply
 * {"answer": ...} or {"error": message, "kind": error_kind} The answer to "measure" has "changed_state", the first row
 * after which that was work, if any.
 *
 * Rows pass through the row buffer. So whatever way a worker dies, the daemon still has the rows that it finished, and
 * knows which row killed it. The daemon trusts nothing that it reads there. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { CHANNEL_DESCRIPTOR = 3, ROW_BUFFER_DESCRIPTOR, BUNDLE_DESCRIPTOR, FIRST_FREE_DESCRIPTOR };

enum { ROW_BUFFER_CELLS = 1 << 19, ROW_BUFFER_OUTPUT_BYTES = 8192, WORKER_MEMORY_MEGABYTES = 2048 };

typedef struct row_buffer {
    atomic_uint rows_done;
    atomic_bool stop; /* set by the daemon when it no longer wants the batch */
    atomic_bool out_of_memory;
    atomic_uint output_length;
    char output[ROW_BUFFER_OUTPUT_BYTES]; /* the start of what the present row has printed */
    double cells[ROW_BUFFER_CELLS];       /* a column after another: seeds, parameters, then metrics */
} row_buffer;
