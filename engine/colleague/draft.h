/* A draft: the map as its designer has it. In JSON it is
 *
 *     rows     text, top first: # wall, . floor, S start, E exit
 *     locks    the same shape, with x where the colleague may change nothing; optional
 */
#pragma once

#include "base/json.h"
#include "colleague/cell_set.h"

typedef struct draft {
    cell_set floor, locks;
    rf_point start, exit; /* NOWHERE if the map has none */
} draft;

static const rf_point NOWHERE = {-1, -1};

bool draft_blank(draft *blank, gint64 width, gint64 height, GError **error);
bool draft_from_json(draft *read, const json_t *json, GError **error);

/* From a grid's picture, whose legend says what is solid, and back. */
bool draft_from_picture(draft *read, const json_t *picture, GError **error);
json_t *rows_to_picture(const json_t *rows);

/* An open tile named S or start is the start, and one named E or exit is the exit. */
void draft_put_tile(draft *draft, rf_point cell, const char *name, bool solid);
bool tile_name_is_an_end(const char *name);

/* {rows, locks} */
json_t *draft_to_json(const draft *draft);

/* Any floor as rows, with the draft's start and exit on it. */
json_t *draft_rows(const draft *draft, const cell_set *floor);

/* Applies [[x, y, what], ...], where `what` is wall, floor, start, exit, lock or unlock. */
bool draft_edit(draft *draft, const json_t *edits, GError **error);

/* Supplies a missing start or exit: far ends of the floor, or opposite corners where there is none. */
void draft_assume_ends(draft *draft);

/* A set of cells as rows of x and ., and back. Rows that are NULL or empty are the empty set. */
json_t *marks_to_json(const cell_set *marks);
bool marks_from_json(cell_set *marks, const cell_set *like, const json_t *rows, const char *what, GError **error);
