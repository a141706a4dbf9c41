/* The terms of a one-place predicate, such as the assets, numbered alike in every worker. */
#pragma once

#include "grid/legend.h"
#include "sources/rules/solver.h"

enum { MOST_ASSETS = 128 };

typedef struct vocabulary {
    int count;
    clingo_symbol *terms; /* in order of their text */
    char **texts;
    GHashTable *positions;
} vocabulary;

vocabulary vocabulary_of(const solver *solver, const char *predicate);
void vocabulary_clear(vocabulary *words);

/* Both give -1 for a term that is not there. */
int vocabulary_find(const vocabulary *words, clingo_symbol term);
int vocabulary_find_text(const vocabulary *words, const char *text);

/* Makes asset n the tile LEGEND_FIRST_OWN_TILE + n, with the glyph, colour and properties that the rules give it. */
bool assets_fill_legend(const vocabulary *assets, const solver *solver, legend *legend, GError **error);
