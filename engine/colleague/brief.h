/* A brief: what one turn may change, and what it must keep.
 *
 * Walls that may not change cut the map into territories. Each has one anchor, a floor cell that stays, and all the
 * floor of a suggestion is joined to its territory's anchor. To keep regions separate, the brief fixes a wall midway
 * between them, and so gives each a territory of its own. */
#pragma once

#include "colleague/draft.h"
#include "colleague/traits.h"
#include "colleague/wishes.h"

typedef struct brief {
    wishes wishes;
    draft draft;   /* with a start and an exit, assumed if need be */
    plan free;     /* the cells that may change */
    plan diggable; /* the same, less the outer wall, which is dug only to reach something */
    plan frontier; /* cells from which digging can begin */
    plan bare;     /* the floor that is left if every free cell is filled */
    plan anchors;
    int free_cells, drawn_cells; /* all the free cells, and those that the designer made floor */
    pattern_shares patterns;
} brief;

/* `area`, if not NULL or empty, is the only part that may change. */
void brief_prepare(brief *brief, const draft *draft, const plan *area, const wishes *wishes);

/* Puts back whatever may not change. */
void brief_enforce(const brief *brief, plan *floor);

/* The share of the free cells that should be floor. */
double brief_floor_wanted(const brief *brief, const wishes *wishes);

/* How many cells a room should have. */
double wishes_room_cells(const wishes *wishes);
