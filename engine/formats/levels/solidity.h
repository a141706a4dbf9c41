/* Which tiles of a set of levels are solid. Level files do not say. */
#pragma once

#include "formats/levels/level.h"

/* Marks the solid tiles by the first of these that applies: the option "solid", a VGLC legend among the files, what
 * the readers marked, or a well-known convention that accounts for every tile. What it assumed goes into the
 * description's notes. `known` is false if nothing applied. */
bool solidity_decide(level_set *set, const bundle *files, json_t *description, bool *known, GError **error);
