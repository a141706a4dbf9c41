/* A search for settings and seeds that land in empty cells of two metrics. It is MAP-Elites with three changes: the
 * grid grows with what is found, parents come from beside empty cells, and a bandit shares the samples among several
 * emitters by how many new cells each has lately found. */
#pragma once

#include "base/elites.h"
#include "model/table.h"

enum { COVERAGE_SIDE = 50 };

typedef struct coverage coverage;

/* The axes are the plan's first two metrics. Its varied parameters move, and the others stay as at its first point. */
coverage *coverage_new(batch *plan);

/* The next round's rows. */
batch *coverage_propose(coverage *search, size_t rows);

/* Takes the whole of the last round. Only the rows that `passes` marks can fill a cell. */
void coverage_learn(coverage *search, const table *round, const bool *passes);

/* NULL until a row has had both values. */
const elites *coverage_archive(const coverage *search);

void coverage_free(coverage *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(coverage, coverage_free)
