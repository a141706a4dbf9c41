/* Scratch memory that is freed all at once, so that making a sample never calls malloc. */
#pragma once

#include <glib.h>
#include <stddef.h>

enum { ARENA_ALIGNMENT = 32 };

/* A zeroed arena is empty and ready. */
typedef struct arena {
    char *next;
    size_t left;
    struct arena_block *blocks;
} arena;

void *arena_grow(arena *arena, size_t bytes);

/* Uninitialised memory, aligned for vectors. */
static inline void *arena_alloc(arena *arena, size_t bytes)
{
    if (G_UNLIKELY(bytes >= arena->left))
        return arena_grow(arena, bytes);
    size_t padded = (bytes + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    void *memory = arena->next;
    arena->next += padded;
    arena->left -= padded;
    return memory;
}

void *arena_alloc_zeroed(arena *arena, size_t bytes);

#define arena_new(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (size_t)(count)))
#define arena_new0(arena, type, count) ((type *)arena_alloc_zeroed((arena), sizeof(type) * (size_t)(count)))

/* Gives back all that was allocated since `mark`, which is an earlier copy of the arena. */
void arena_rewind(arena *arena, const struct arena *mark);

/* Gives back everything, and keeps the largest block for next time. */
void arena_reset(arena *arena);

void arena_clear(arena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arena, arena_clear)
