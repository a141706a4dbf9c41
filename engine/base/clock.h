/* Processor time, which other work on the machine does not lengthen. */
#pragma once

#include <time.h>

static inline double clock_seconds(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* This thread's. */
static inline double processor_seconds(void)
{
    return clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}
