/* C that runs past an array often goes on as if nothing were wrong, so it is probed with its indices checked. */
#pragma once

#include "analyses/sampler.h"

/* The same generator, compiled to crash at a bad index. It is `plain` itself if that has no arrays in C, or already
 * goes past one at its defaults. */
const study_source *with_array_checks(sampler *sampler, const study_source *plain);

/* What a failed check is called, or `reason` if that is something else. */
const char *explain_array_check(const study_source *source, const char *reason);
