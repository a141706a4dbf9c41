/* The list of candidates: making it, and saying what became of each. */
#pragma once

#include "analyses/discovery/candidate.h"

/* A candidate for each of `variables`, or for each that `only` names if it names any. Both lists must outlast them.
 * Each has a name that is free in `about`. */
GArray *candidates_new(const description *about, const json_t *variables, const json_t *only, double reach,
                       GError **error);

/* Leaves out each variable that is in `moved`. */
void candidates_leave_out(GArray *candidates, const json_t *moved, const char *reason);

/* Leaves out the counters that are back at zero when a sample ends, which only the source's text gives away. */
void candidates_leave_out_counters(GArray *candidates, const bundle *files);

/* {parameters, left_out, expose}, as far as it is known. */
json_t *candidates_to_json(const GArray *candidates);
