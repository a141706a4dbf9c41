/* A table of places seen from above: for each pixel of a map, the highest place that is under the cut. */
#pragma once

#include "model/table.h"
#include "voxel/map.h"

enum { OVERLAY_MAX_COLUMNS = 4 };

typedef struct overlay overlay;

/* `columns` is a list of names. Places outside the box are left out. */
overlay *overlay_new(const batch *batch, box box, const json_t *columns, GError **error);

/* A table_visitor. */
bool overlay_add(table *table, void *overlay, GError **error);

/* {box, step, width, height, rows, heights, columns: {name: values}}. The last three have a number a pixel, in base64:
 * 32-bit integers for `rows`, with -1 where there is no place, and 32-bit floats for the rest. */
json_t *overlay_to_json(const overlay *overlay);

void overlay_free(overlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(overlay, overlay_free)
