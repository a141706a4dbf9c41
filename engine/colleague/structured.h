/* The structured method's parts, for searches that vary the wishes as they go. */
#pragma once

#include "colleague/digging.h"

/* Digs until there is as much floor as the wishes ask for, and repairs. */
void structured_grow(const digger *digger);

/* Makes a move or two, and repairs. */
void structured_mutate(const digger *digger);

/* How good a repaired map is, whatever the goal: it is neat, and as near to the designer's or as far as was asked. */
double fitness_of_manner(const brief *brief, const plan *floor, const traits *traits);

/* How well it meets the goal, the size and the complexity. */
double fitness_of_goal(const brief *brief, const plan *floor, const traits *traits);
