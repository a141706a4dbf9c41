/* The moves that a person makes on squared paper. Digging leaves a wall between new floor and old except where it
 * means to join them, which is what keeps rooms and passages legible. */
#pragma once

#include "colleague/constraints.h"

typedef struct mutator {
    const constraints *constraints;
    const preferences *preferences; /* the constraints', or a variation on them */
    rng *random;
    cell_set *floor;
} mutator;

/* Each makes one try at a random place, and gives how many cells it dug. */
int dig_room(const mutator *mutator);
int dig_hall(const mutator *mutator);
int dig_shortcut(const mutator *mutator);

/* Tries to put a room around a cell that stands alone. */
int dig_room_around(const mutator *mutator, rf_point cell);

/* These may cut the map apart, so `repair` must follow. */
void fill_dead_end(const mutator *mutator);
void fill_patch(const mutator *mutator);
void close_passage(const mutator *mutator);
void raise_walls(const mutator *mutator);
void copy_designers_patch(const mutator *mutator);

/* Square crossover that leaves no half rooms: those that the square's edge would cut are left out. */
void cross_whole_rooms(const mutator *mutator, const cell_set *mate, int side);

/* Puts back what may not change, then joins all floor to its anchor, or fills it if it is only a scrap. */
void repair(const mutator *mutator);
