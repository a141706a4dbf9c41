/* A graph's picture:
 *
 *     {kind: "graph", nodes: [{x, y, label, role, is_unreachable}], edges: [{from, to, is_door}], solution,
 * is_directed}
 *
 * An edge is about one unit long, and no coordinate is negative. `solution` lists the nodes of a shortest way. */
#pragma once

#include "toolkit/sample.h"

json_t *graph_draw(rf_sample *sample, const void *data);
