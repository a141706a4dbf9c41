#include "base/arena.h"

#include <string.h>

enum { FIRST_BLOCK_BYTES = 64 * 1024 };

typedef struct arena_block {
    struct arena_block *older;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char memory[];
} arena_block;

static void start_block(arena *arena, arena_block *block)
{
    arena->blocks = block;
    arena->next = block->memory;
    arena->left = block->size;
}

static void free_blocks(arena_block *block)
{
    while (block) {
        arena_block *older = block->older;
        g_aligned_free(block);
        block = older;
    }
}

void *arena_grow(arena *arena, size_t bytes)
{
    /* An absurd request stays absurd, and fails in the allocator instead of wrapping round. */
    size_t wanted = (MIN(bytes, G_MAXSIZE / 4) | (ARENA_ALIGNMENT - 1)) + 1;
    size_t size = MAX(wanted, arena->blocks ? 2 * arena->blocks->size : FIRST_BLOCK_BYTES);
    arena_block *block = g_aligned_alloc(1, sizeof *block + size, ARENA_ALIGNMENT);
    block->older = arena->blocks;
    block->size = size;
    start_block(arena, block);
    arena->next += wanted;
    arena->left -= wanted;
    return block->memory;
}

void *arena_alloc_zeroed(arena *arena, size_t bytes)
{
    return memset(arena_alloc(arena, bytes), 0, bytes);
}

void arena_rewind(arena *arena, const struct arena *mark)
{
    /* A block begun since the mark holds nothing older, and is worth keeping. */
    if (arena->blocks == mark->blocks)
        *arena = *mark;
    else
        start_block(arena, arena->blocks);
}

void arena_reset(arena *arena)
{
    if (!arena->blocks)
        return;
    free_blocks(g_steal_pointer(&arena->blocks->older));
    start_block(arena, arena->blocks);
}

void arena_clear(arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){0};
}
