/* Minecraft's binary tree format. A document is checked once, whole, and its tags are then read where they lie. Asking
 * for what is missing, or is of another type, gives a tag of NBT_END, which reads as empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { NBT_MAX_DEPTH = 512 };

typedef enum nbt_type {
    NBT_END,
    NBT_BYTE,
    NBT_SHORT,
    NBT_INT,
    NBT_LONG,
    NBT_FLOAT,
    NBT_DOUBLE,
    NBT_BYTES,
    NBT_STRING,
    NBT_LIST,
    NBT_COMPOUND,
    NBT_INTS,
    NBT_LONGS,
} nbt_type;

typedef struct nbt {
    nbt_type type;
    const uint8_t *start, *limit; /* of its payload, and of the document */
} nbt;

/* An array's items, big-endian, or a string's bytes. */
typedef struct nbt_span {
    const uint8_t *bytes;
    size_t count;
} nbt_span;

bool nbt_open(GBytes *document, nbt *root, GError **error);

nbt nbt_get(nbt compound, const char *name);

/* Any of the four whole-number types. */
int64_t nbt_integer(nbt tag, int64_t fallback);

nbt_span nbt_items(nbt tag, nbt_type type);
bool nbt_text_is(nbt tag, const char *text);

/* For `for (nbt_walk each = nbt_begin(tag); nbt_next(&each);)`, over a list or a compound. */
typedef struct nbt_walk {
    nbt tag;
    nbt_span name;
    const uint8_t *next;
    size_t left; /* of a list */
    bool is_list;
} nbt_walk;

nbt_walk nbt_begin(nbt container);
bool nbt_next(nbt_walk *walk);

static inline uint32_t big_endian_32(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline uint64_t big_endian_64(const uint8_t *bytes)
{
    return (uint64_t)big_endian_32(bytes) << 32 | big_endian_32(bytes + 4);
}
