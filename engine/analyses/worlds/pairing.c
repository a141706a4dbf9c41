#include "analyses/worlds/pairing.h"

#include <string.h>

enum { NEIGHBOURHOOD = 27 };

static guint hash_place(const void *head)
{
    return (guint)place_hash(*(const place *)head, 0);
}

static gboolean same_place(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(place)) == 0;
}

/* The nearest first, and of those equally near, the ones that stay closer to the column. */
static int by_distance(const void *one, const void *other)
{
    const place *first = one;
    const place *second = other;
    int sideways = ABS(first->x) + ABS(first->z) - ABS(second->x) - ABS(second->z);
    int distance = sideways + ABS(first->y) - ABS(second->y);
    return distance ? distance : sideways;
}

static GArray *offsets_in_order(void)
{
    GArray *offsets = g_array_new(false, false, sizeof(place));
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        g_array_append_vals(offsets, &(place){i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1}, 1);
    g_array_sort(offsets, by_distance);
    return offsets;
}

GArray *pair_places(const GArray *before, const GArray *after)
{
    const place *changed = (const place *)after->data;
    g_autoptr(GHashTable) free_places = g_hash_table_new(hash_place, same_place);
    for (guint i = 0; i < after->len; i++)
        g_hash_table_add(free_places, (place *)&changed[i]);
    GArray *pairs = g_array_sized_new(false, false, sizeof(pair), before->len);
    for (guint i = 0; i < before->len; i++)
        g_array_append_vals(pairs, &(pair){i, NO_PLACE}, 1);

    g_autofree bool *is_taken = g_new0(bool, after->len + 1);
    g_autoptr(GArray) offsets = offsets_in_order();
    for (guint round = 0; round < offsets->len; round++) {
        place offset = g_array_index(offsets, place, round);
        for (guint i = 0; i < before->len; i++) {
            pair *each = &g_array_index(pairs, pair, i);
            place from = g_array_index(before, place, i);
            place wanted = {from.x + offset.x, from.y + offset.y, from.z + offset.z};
            void *found;
            if (each->after != NO_PLACE || !g_hash_table_steal_extended(free_places, &wanted, &found, NULL))
                continue;
            each->after = (guint)((const place *)found - changed);
            is_taken[each->after] = true;
        }
    }
    for (guint i = 0; i < after->len; i++)
        if (!is_taken[i])
            g_array_append_vals(pairs, &(pair){NO_PLACE, i}, 1);
    return pairs;
}
