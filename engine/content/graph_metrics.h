/* The stock metrics of graphs, as a content kind has them. Only those of playing heed an edge's direction. */
#pragma once

#include "content/content.h"

GArray *graph_add_metrics(json_t *description, const content_traits *traits);
double graph_measure(rf_sample *sample, const void *data, const GArray *list, size_t index, void **cache);
