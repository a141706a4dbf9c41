/* How long the rows of one preview usually take. A row that takes far longer is a straggler: it is set aside, so that
 * one endless sample does not hold up thousands of quick ones. Threads may share a pace. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STRAGGLER_RATIO = 200 };

typedef struct pace {
    atomic_size_t rows;
    _Atomic int64_t nanoseconds;
    atomic_bool has_stragglers;
    atomic_int cold_stragglers; /* new workers in a row whose first row was set aside */
} pace;

/* Rows that were finished, and at most how long they took. */
typedef struct pace_sample {
    size_t rows;
    double seconds;
} pace_sample;

void pace_add(pace *pace, pace_sample finished);

/* A cold row is a worker's first. */
void pace_add_straggler(pace *pace, bool is_cold);

/* The seconds after which a row is a straggler; infinity until enough rows are known. Where too few have been added,
 * it goes by those that are finished `so_far` in the present task. */
double pace_patience(const pace *pace, pace_sample so_far, bool is_cold);
