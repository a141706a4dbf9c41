/* A CSV with a column "seed", such as `era --csv` writes. */
#pragma once

#include "base/json.h"

/* Gives {columns, rows}, with every cell as text, since a double cannot hold every seed. */
json_t *seed_table_read(GBytes *bytes, GError **error);
