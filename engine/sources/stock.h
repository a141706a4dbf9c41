/* What a source of grids gets for free: the stock metrics, and a share for each of its tiles. */
#pragma once

#include "grid/metrics.h"
#include "sources/source.h"

/* Adds them to the description, after the source's own metrics, along with its legend as "tiles". */
void stock_describe(source *source);

double stock_measure(const source *source, metric_cache *cache, size_t index);
