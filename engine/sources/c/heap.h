/* The memory that a compiled generator has allocated and not freed. Generators are linked with --wrap for malloc and
 * its kin, so their calls come here. */
#pragma once

#include <stddef.h>

/* A zeroed heap is empty. */
typedef struct c_heap {
    void **blocks;
    size_t count, capacity;
} c_heap;

/* Allocations go to this heap until another is entered. One must be entered before a library is loaded. */
void c_heap_enter(c_heap *heap);

void c_heap_free_all(c_heap *heap);
