/* What a worker leaves on the row buffer, where it outlives the process: what the present row printed, what
 * confinement refused it, and the line at which it died, and whether memory had run out. */
#pragma once

#include "worker/protocol.h"

void last_words_begin(row_buffer *row_buffer);

/* What the present row has printed, for g_free; NULL if nothing. */
char *last_words_output(void);
