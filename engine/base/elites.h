/* The archive of MAP-Elites (Mouret and Clune): a square grid over two measures, with the fittest item seen in each
 * cell. Cells are numbered line after line, from the lowest values. */
#pragma once

#include "base/random.h"

#include <glib.h>
#include <stdbool.h>

typedef struct elites {
    int side, filled;
    double low[2], high[2];
    size_t item_size;
    char *items;
    double *fitness; /* NaN for an empty cell */
} elites;

elites *elites_new(int side, const double low[2], const double high[2], size_t item_size);

/* Where a value lies along an axis, from 0 to 1 within the grid. */
double elites_along(const elites *archive, int axis, double value);

/* -1 outside the grid. */
int elites_cell(const elites *archive, const double values[2]);

/* Keeps a copy of the item if its cell has none as fit. */
void elites_offer(elites *archive, const double values[2], double fitness, const void *item);

/* NULL for an empty cell. */
const void *elites_at(const elites *archive, int cell);

/* Any of the items, of which there must be one. */
const void *elites_pick(const elites *archive, rng *random);

void elites_free(elites *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(elites, elites_free)
