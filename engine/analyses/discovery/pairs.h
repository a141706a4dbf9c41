/* Bounds that are each safe alone, but fail together. */
#pragma once

#include "analyses/discovery/candidate.h"

/* Tries pairs of the candidates' ends, and remarks on those that fail. Gives [{values, stop, detail}]. */
json_t *pairs_that_fail(const GArray *candidates, prober *prober);
