/* Constraints: what one turn may change, and what it must keep.
 *
 * Walls that may not change cut the map into territories. Each has one anchor, a floor cell that stays, and all the
 * floor of a suggestion is joined to its territory's anchor. To keep regions separate, the constraints fix a wall
 * midway between them, and so give each a territory of its own. */
#pragma once

#include "colleague/draft.h"
#include "colleague/features.h"
#include "colleague/preferences.h"

typedef struct constraints {
    preferences preferences;
    draft draft;       /* with a start and an exit, assumed if need be */
    cell_set free;     /* the cells that may change */
    cell_set diggable; /* the same, less the outer wall, which is dug only to reach something */
    cell_set frontier; /* cells from which digging can begin */
    cell_set bare;     /* the floor that is left if every free cell is filled */
    cell_set anchors;
    int free_cells, drawn_cells; /* all the free cells, and those that the designer made floor */
    pattern_shares patterns;
} constraints;

/* `area`, if not NULL or empty, is the only part that may change. */
void constraints_prepare(constraints *constraints, const draft *draft, const cell_set *area,
                         const preferences *preferences);

/* Puts back whatever may not change. */
void constraints_enforce(const constraints *constraints, cell_set *floor);

/* The share of the free cells that should be floor. */
double constraints_floor_wanted(const constraints *constraints, const preferences *preferences);

/* How many cells a room should have. */
double preferences_room_cells(const preferences *preferences);
