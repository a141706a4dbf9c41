#include "formats/minecraft/nbt.h"

#include "base/error.h"

#include <string.h>

enum { LIST_HEADER = 5 };

/* Of a number, or of one item of an array. */
static const uint8_t ITEM_BYTES[] = {
    [NBT_BYTE] = 1,   [NBT_SHORT] = 2, [NBT_INT] = 4,    [NBT_LONG] = 8, [NBT_FLOAT] = 4,
    [NBT_DOUBLE] = 8, [NBT_BYTES] = 1, [NBT_STRING] = 1, [NBT_INTS] = 4, [NBT_LONGS] = 8};

/* These give the position after something, or NULL if it is malformed or `at` is NULL. */
static const uint8_t *after(const uint8_t *at, size_t bytes, const uint8_t *limit)
{
    return at && bytes <= (size_t)(limit - at) ? at + bytes : NULL;
}

static const uint8_t *after_string(const uint8_t *at, const uint8_t *limit)
{
    return after(at, 2, limit) ? after(at + 2, (size_t)at[0] << 8 | at[1], limit) : NULL;
}

static const uint8_t *after_payload(unsigned type, const uint8_t *at, const uint8_t *limit, int depth);

static size_t list_length(const uint8_t *header)
{
    int32_t count = (int32_t)big_endian_32(header + 1);
    return header[0] == NBT_END || count < 0 ? 0 : (size_t)count;
}

static const uint8_t *after_list(const uint8_t *header, const uint8_t *limit, int depth)
{
    const uint8_t *at = after(header, LIST_HEADER, limit);
    for (size_t left = at ? list_length(header) : 0; at && left > 0; left--)
        at = after_payload(header[0], at, limit, depth + 1);
    return at;
}

static const uint8_t *after_compound(const uint8_t *at, const uint8_t *limit, int depth)
{
    while (after(at, 1, limit) && *at != NBT_END)
        at = after_payload(*at, after_string(at + 1, limit), limit, depth + 1);
    return after(at, 1, limit);
}

static const uint8_t *after_payload(unsigned type, const uint8_t *at, const uint8_t *limit, int depth)
{
    if (!at || type == NBT_END || type > NBT_LONGS || depth > NBT_MAX_DEPTH)
        return NULL;
    if (type <= NBT_DOUBLE)
        return after(at, ITEM_BYTES[type], limit);
    switch (type) {
    case NBT_STRING:
        return after_string(at, limit);
    case NBT_LIST:
        return after_list(at, limit, depth);
    case NBT_COMPOUND:
        return after_compound(at, limit, depth);
    default:
        return after(at, 4, limit) ? after(at + 4, (size_t)big_endian_32(at) * ITEM_BYTES[type], limit) : NULL;
    }
}

bool nbt_open(GBytes *document, nbt *root, GError **error)
{
    gsize size;
    const uint8_t *bytes = g_bytes_get_data(document, &size);
    if (size == 0 || bytes[0] != NBT_COMPOUND)
        return fail(error, ERROR_INPUT, "it does not hold NBT data");
    *root = (nbt){NBT_COMPOUND, after_string(bytes + 1, bytes + size), bytes + size};
    return after_payload(NBT_COMPOUND, root->start, root->limit, 0) ||
           fail(error, ERROR_INPUT, "its NBT data is damaged, cut short, or nested more than %d deep", NBT_MAX_DEPTH);
}

nbt_walk nbt_begin(nbt container)
{
    if (container.type == NBT_LIST)
        return (nbt_walk){{container.start[0], NULL, container.limit},
                          .next = container.start + LIST_HEADER,
                          .left = list_length(container.start),
                          .is_list = true};
    return (nbt_walk){.tag.limit = container.limit, .next = container.type == NBT_COMPOUND ? container.start : NULL};
}

bool nbt_next(nbt_walk *walk)
{
    /* A tag is stepped over only when the one after it is wanted. */
    if (walk->tag.start)
        walk->next = after_payload(walk->tag.type, walk->tag.start, walk->tag.limit, 0);
    if (walk->is_list) {
        walk->tag.start = walk->next;
        return walk->left-- > 0;
    }
    if (!walk->next || *walk->next == NBT_END)
        return false;
    walk->name = nbt_items((nbt){NBT_STRING, walk->next + 1}, NBT_STRING);
    walk->tag.type = *walk->next;
    walk->tag.start = walk->name.bytes + walk->name.count;
    return true;
}

static bool span_is(nbt_span span, const char *text)
{
    return span.bytes && span.count == strlen(text) && memcmp(span.bytes, text, span.count) == 0;
}

nbt nbt_get(nbt compound, const char *name)
{
    for (nbt_walk each = nbt_begin(compound); !each.is_list && nbt_next(&each);)
        if (span_is(each.name, name))
            return each.tag;
    return (nbt){NBT_END};
}

int64_t nbt_integer(nbt tag, int64_t fallback)
{
    switch (tag.type) {
    case NBT_BYTE:
        return (int8_t)tag.start[0];
    case NBT_SHORT:
        return (int16_t)(tag.start[0] << 8 | tag.start[1]);
    case NBT_INT:
        return (int32_t)big_endian_32(tag.start);
    case NBT_LONG:
        return (int64_t)big_endian_64(tag.start);
    default:
        return fallback;
    }
}

nbt_span nbt_items(nbt tag, nbt_type type)
{
    if (tag.type != type)
        return (nbt_span){NULL, 0};
    if (type == NBT_STRING)
        return (nbt_span){tag.start + 2, (size_t)tag.start[0] << 8 | tag.start[1]};
    return (nbt_span){tag.start + 4, big_endian_32(tag.start)};
}

bool nbt_text_is(nbt tag, const char *text)
{
    return span_is(nbt_items(tag, NBT_STRING), text);
}
