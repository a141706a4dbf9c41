/* What engine/data/blocks.txt says of a block. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct block_rule {
    unsigned traits;
    uint32_t colour;
    bool is_known;
} block_rule;

/* `name` lacks "minecraft:". A name that the table lacks, as it does any from another namespace, is unknown, and solid.
 */
block_rule block_rule_for(const char *name);

/* What a numeric id meant up to Minecraft 1.12, or NULL. */
const char *block_name_of_id(int id);
