#include "formats/minecraft/block_states.h"

#include "base/error.h"

enum { MOST_STATES = 1 << 20, LONG_BITS = 64 };

/* From 26.3 a block in its default state is only its name, and any other has "id". A list that mixes the two wraps each
 * name in a compound, under an empty key. */
static nbt_span name_of(nbt state)
{
    static const char *const KEYS[] = {"Name", "id", ""};
    nbt_span name = nbt_items(state, NBT_STRING);
    for (size_t i = 0; name.count == 0 && i < G_N_ELEMENTS(KEYS); i++)
        name = nbt_items(nbt_get(state, KEYS[i]), NBT_STRING);
    return name;
}

GArray *block_states_palette(nbt list, palette *palette, GError **error)
{
    g_autoptr(GArray) kinds = g_array_new(false, false, sizeof(uint16_t));
    for (nbt_walk each = nbt_begin(list); nbt_next(&each);) {
        nbt_span name = name_of(each.tag);
        if (name.count == 0 || kinds->len == MOST_STATES)
            return fail_null(error, ERROR_INPUT, "its palette is damaged");
        int kind = palette_kind(palette, (const char *)name.bytes, name.count, error);
        if (kind < 0)
            return NULL;
        g_array_append_vals(kinds, &(uint16_t){(uint16_t)kind}, 1);
    }
    return kinds->len > 0 ? g_steal_pointer(&kinds) : fail_null(error, ERROR_INPUT, "its palette is empty");
}

int block_states_bits(const GArray *kinds, int least)
{
    return MAX((int)g_bit_storage(kinds->len - 1), least);
}

size_t packing_longs_needed(const packing *packing, size_t count)
{
    size_t a_long = (size_t)(LONG_BITS / packing->bits);
    return packing->spans ? (count * (size_t)packing->bits + LONG_BITS - 1) / LONG_BITS : (count + a_long - 1) / a_long;
}

bool block_states_unpack(const packing *packing, const GArray *kinds, uint16_t *blocks, size_t count, GError **error)
{
    if (packing->longs.count < packing_longs_needed(packing, count))
        return fail(error, ERROR_INPUT, "it has fewer blocks than its size needs");
    const uint8_t *next = packing->longs.bytes;
    const uint16_t *kind_at = (const uint16_t *)kinds->data;
    int bits = packing->bits;
    uint64_t mask = (1ULL << bits) - 1;
    uint64_t held = 0;
    int held_bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = held;
        int already = 0;
        if (held_bits < bits) {
            int carried = packing->spans ? held_bits : 0;
            held = big_endian_64(next);
            next += sizeof held;
            value = (carried ? value : 0) | held << carried;
            held_bits = LONG_BITS;
            already = carried;
        }
        held >>= bits - already;
        held_bits -= bits - already;
        if ((value & mask) >= kinds->len)
            return fail(error, ERROR_INPUT, "one of its blocks is not in its palette");
        blocks[i] = kind_at[value & mask];
    }
    return true;
}

bool block_states_from_ids(nbt_span ids, nbt_span high_nibbles, numeric_ids *known, palette *palette, uint16_t *blocks,
                           GError **error)
{
    for (size_t i = 0; i < ids.count; i++) {
        int id = ids.bytes[i];
        if (i / 2 < high_nibbles.count)
            id |= (high_nibbles.bytes[i / 2] >> i % 2 * 4 & 0xf) << 8;
        if (!known->kinds[id])
            known->kinds[id] = (uint16_t)(palette_numbered_kind(palette, id, NULL, error) + 1);
        if (!known->kinds[id])
            return false;
        blocks[i] = known->kinds[id] - 1;
    }
    return true;
}
