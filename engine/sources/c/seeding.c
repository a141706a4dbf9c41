#include "sources/c/seeding.h"

#include "sources/reseeding.h"

#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static reseeding state;

/* A generator may start both of the library's streams from the clock. */
static reseeding state48;

/* How often the sample has asked each of these. */
static uint64_t device_draws, clock_looks;

void c_seeding_begin(rf_sample *sample, bool uses_rand)
{
    device_draws = clock_looks = 0;
    reseeding_begin(&state, sample);
    reseeding_begin(&state48, sample);
    if (!uses_rand)
        return;
    uint64_t seed = (uint64_t)sample->seed.number;
    unsigned mixed = (unsigned)rf_mix_bits(seed + 1);
    srand(sample->has_mixed_streams ? mixed : (unsigned)seed);
    srand48(sample->has_mixed_streams ? mixed : (long)seed);
}

static bool decide(reseeding *stream, const char *function, gint64 *number)
{
    stream->has_read_clock = state.has_read_clock;
    if (!stream->sample || !stream->sample->has_mixed_streams)
        return reseeding_decide(stream, function, number);
    bool is_the_time = stream->has_read_clock && *number == stream->sample->seed.number;
    *number = (unsigned)rng_new((uint64_t)stream->sample->seed.number, (uint64_t)*number).state;
    return !is_the_time;
}

void wrapped_srand(unsigned given) __asm__("__wrap_srand");
void wrapped_srandom(unsigned given) __asm__("__wrap_srandom");
void wrapped_srand48(long given) __asm__("__wrap_srand48");
time_t wrapped_time(time_t *now) __asm__("__wrap_time");
int wrapped_gettimeofday(struct timeval *now, void *zone) __asm__("__wrap_gettimeofday");
int wrapped_clock_gettime(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");
clock_t wrapped_clock(void) __asm__("__wrap_clock");
pid_t wrapped_getpid(void) __asm__("__wrap_getpid");
unsigned wrapped_random_device(void) __asm__("__wrap__ZNSt13random_device9_M_getvalEv");
int64_t wrapped_system_clock(void) __asm__("__wrap__ZNSt6chrono3_V212system_clock3nowEv");
int64_t wrapped_steady_clock(void) __asm__("__wrap__ZNSt6chrono3_V212steady_clock3nowEv");

void wrapped_srand(unsigned given)
{
    gint64 number = given;
    if (decide(&state, "srand", &number))
        srand((unsigned)number);
}

void wrapped_srandom(unsigned given)
{
    wrapped_srand(given);
}

void wrapped_srand48(long given)
{
    gint64 number = given;
    if (decide(&state48, "srand48", &number))
        srand48(number);
}

time_t wrapped_time(time_t *now)
{
    time_t seconds = reseeding_time_of_day(&state);
    if (now)
        *now = seconds;
    return seconds;
}

/* The finer clocks are also for timing, so they tell the truth. */
int wrapped_gettimeofday(struct timeval *now, void *zone)
{
    state.has_read_clock = true;
    return gettimeofday(now, zone);
}

int wrapped_clock_gettime(clockid_t clock, struct timespec *now)
{
    state.has_read_clock = true;
    return clock_gettime(clock, now);
}

clock_t wrapped_clock(void)
{
    state.has_read_clock = true;
    return clock();
}

pid_t wrapped_getpid(void)
{
    state.has_read_clock = true;
    return getpid();
}

static uint64_t present_seed(void)
{
    state.has_read_clock = true;
    return state.sample ? (uint64_t)state.sample->seed.number : 0;
}

/* The first is the seed, so that std::mt19937(device()) is std::mt19937(seed). */
unsigned wrapped_random_device(void)
{
    uint64_t seed = present_seed();
    return (unsigned)(device_draws++ == 0 ? seed : rng_new(seed, device_draws).state);
}

/* In nanoseconds. The low 32 bits begin as the seed, for std::mt19937 again, and the high ones differ too, for code
 * that counts in seconds. Each look adds a millisecond, so that a loop which watches the clock ends, and the same way
 * each time. */
int64_t wrapped_system_clock(void)
{
    enum { STEP = 1000001, HIGH_BITS = 30 };
    uint64_t seed = present_seed();
    uint64_t high = (seed + (seed >> 32)) % (1U << HIGH_BITS);
    return (int64_t)((high << 32) + (uint32_t)seed + STEP * clock_looks++);
}

int64_t wrapped_steady_clock(void)
{
    return wrapped_system_clock();
}
