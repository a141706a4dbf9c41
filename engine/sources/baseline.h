#pragma once

#include "model/bundle.h"

/* The call "baseline": a CSV of seeds and hashes as {columns, rows}, with every cell as it was written, since a double
 * cannot hold every seed. */
json_t *baseline_read(const bundle *files, GError **error);
