/* What a variable's name says of it. A probe cannot tell that a width of -17 is nonsense if the generator puts up with
 * it. */
#pragma once

#include <stdbool.h>

/* A chance or a percentage, such as "dropChance". */
bool is_named_a_chance(const char *variable);

/* Out of 100 for certain, such as "water_percent". */
bool is_named_a_percentage(const char *variable);

/* An extent that is never 0, such as "room_width". */
bool is_named_a_size(const char *variable);

/* An amount that is never negative, such as "num_rooms" or "padding". */
bool is_named_an_amount(const char *variable);
