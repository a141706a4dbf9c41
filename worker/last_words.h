/* What a worker leaves on the slate, where it outlives the process: what the present row printed, and whether memory
 * had run out when it died. */
#pragma once

#include "worker/protocol.h"

void last_words_begin(slate *slate);

/* What the present row has printed, for g_free; NULL if nothing. */
char *last_words_output(void);
