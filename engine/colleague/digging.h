/* The moves that a person makes on squared paper. Digging leaves a wall between new floor and old except where it
 * means to join them, which is what keeps rooms and passages legible. */
#pragma once

#include "colleague/brief.h"

typedef struct digger {
    const brief *brief;
    const wishes *wishes; /* the brief's, or a variation on them */
    rng *random;
    plan *floor;
} digger;

/* Each makes one try at a random place, and gives how many cells it dug. */
int dig_room(const digger *digger);
int dig_hall(const digger *digger);
int dig_shortcut(const digger *digger);

/* Tries to put a room around a cell that stands alone. */
int dig_room_around(const digger *digger, rf_point cell);

/* These may cut the map apart, so `repair` must follow. */
void fill_dead_end(const digger *digger);
void fill_patch(const digger *digger);
void close_passage(const digger *digger);
void raise_walls(const digger *digger);
void copy_designers_patch(const digger *digger);

/* Square crossover that leaves no half rooms: those that the square's edge would cut are left out. */
void cross_whole_rooms(const digger *digger, const plan *mate, int side);

/* Puts back what may not change, then joins all floor to its anchor, or fills it if it is only a scrap. */
void repair(const digger *digger);
