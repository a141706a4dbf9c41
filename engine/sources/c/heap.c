/* A block's last bytes hold its position in the list, so freeing takes constant time. A block that the C library made
 * for the generator, as asprintf does, has no such mark, and is not in the list. */
#include "sources/c/heap.h"

#include <glib.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static c_heap *present;

void c_heap_enter(c_heap *heap)
{
    present = heap;
}

static void *track(void *block)
{
    if (!block)
        return NULL;
    if (present->count == present->capacity) {
        present->capacity = MAX(2 * present->capacity, 64);
        present->blocks = g_renew(void *, present->blocks, present->capacity);
    }
    memcpy((char *)block + malloc_usable_size(block) - sizeof(size_t), &present->count, sizeof(size_t));
    return present->blocks[present->count++] = block;
}

static void forget(void *block)
{
    size_t size = malloc_usable_size(block);
    size_t position = present->count;
    if (size >= sizeof position)
        memcpy(&position, (char *)block + size - sizeof position, sizeof position);
    if (position >= present->count || present->blocks[position] != block) {
        /* A generator that writes a little past its block has spoiled the mark. */
        for (position = present->count; position-- > 0 && present->blocks[position] != block;)
            continue;
        if (position >= present->count)
            return;
    }
    void *last = present->blocks[--present->count];
    present->blocks[position] = last;
    if (last != block)
        memcpy((char *)last + malloc_usable_size(last) - sizeof position, &position, sizeof position);
}

/* Too large to allocate if it overflows. */
static size_t with_mark(size_t count, size_t size)
{
    size_t bytes;
    return g_size_checked_mul(&bytes, count, size) && g_size_checked_add(&bytes, bytes, sizeof bytes) ? bytes
                                                                                                      : G_MAXSSIZE;
}

void *wrapped_malloc(size_t size) __asm__("__wrap_malloc");
void *wrapped_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *wrapped_aligned_alloc(size_t alignment, size_t size) __asm__("__wrap_aligned_alloc");
void *wrapped_reallocarray(void *block, size_t count, size_t size) __asm__("__wrap_reallocarray");
void *wrapped_realloc(void *block, size_t size) __asm__("__wrap_realloc");
char *wrapped_strdup(const char *text) __asm__("__wrap_strdup");
void wrapped_free(void *block) __asm__("__wrap_free");
ssize_t wrapped_getdelim(char **line, size_t *size, int end, FILE *stream) __asm__("__wrap_getdelim");
ssize_t wrapped_inlined_getline(char **line, size_t *size, int end, FILE *stream) __asm__("__wrap___getdelim");
ssize_t wrapped_getline(char **line, size_t *size, FILE *stream) __asm__("__wrap_getline");

void *wrapped_malloc(size_t size)
{
    return track(malloc(with_mark(1, size)));
}

void *wrapped_calloc(size_t count, size_t size)
{
    return track(calloc(1, with_mark(count, size)));
}

void *wrapped_aligned_alloc(size_t alignment, size_t size)
{
    return track(memalign(alignment, with_mark(1, size)));
}

void *wrapped_reallocarray(void *block, size_t count, size_t size)
{
    if (block)
        forget(block);
    return track(realloc(block, with_mark(count, size)));
}

void *wrapped_realloc(void *block, size_t size)
{
    return wrapped_reallocarray(block, 1, size);
}

char *wrapped_strdup(const char *text)
{
    char *copy = wrapped_malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

void wrapped_free(void *block)
{
    if (block)
        forget(block);
    free(block);
}

/* The C library may move the caller's block. */
ssize_t wrapped_getdelim(char **line, size_t *size, int end, FILE *stream)
{
    if (*line)
        forget(*line);
    ssize_t length = getdelim(line, size, end, stream);
    *line = track(realloc(*line, with_mark(1, *size)));
    return length;
}

ssize_t wrapped_inlined_getline(char **line, size_t *size, int end, FILE *stream)
{
    return wrapped_getdelim(line, size, end, stream);
}

ssize_t wrapped_getline(char **line, size_t *size, FILE *stream)
{
    return wrapped_getdelim(line, size, '\n', stream);
}

void c_heap_free_all(c_heap *heap)
{
    while (heap->count > 0)
        free(heap->blocks[--heap->count]);
}
