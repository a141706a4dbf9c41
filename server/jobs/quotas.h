/* Limits on what is stored and computed. Nothing is ever evicted to meet one: what would pass it is refused. */
#pragma once

#include "store/store.h"

/* What a person can have only so many of at once, since each takes a thread or a descriptor from everyone. */
typedef enum concurrency_limit { LIMIT_REQUESTS, LIMIT_PREVIEWS, LIMIT_SOCKETS, CONCURRENCY_LIMITS } concurrency_limit;

/* A zeroed one has no limits. The owner has only the server's. */
typedef struct quotas {
    gint64 server_bytes;
    gint64 bytes_a_person;
    gint64 seconds_a_day;

    GMutex lock;
    GHashTable *computed; /* person -> today's use */
    GMutex held_lock;
    GHashTable *held[CONCURRENCY_LIMITS]; /* person -> count */
} quotas;

/* Whether the person may store so many more bytes. The error is ERROR_TOO_MANY. */
bool quotas_allow_storing(quotas *quotas, store *store, gint64 person, gint64 bytes, GError **error);

/* Adds to the person's time for today. Only the scheduler's meter calls it. */
void quotas_charge(quotas *quotas, store *store, gint64 person, double seconds);

/* Whether the person has time left today. The error is ERROR_TOO_MANY. */
bool quotas_allow_computing(quotas *quotas, store *store, gint64 person, GError **error);
double quotas_seconds_left(quotas *quotas, store *store, gint64 person);

/* {stored, storage_quota, computed, compute_quota}, in bytes and seconds. A quota of 0 is none. */
json_t *quotas_show(quotas *quotas, store *store, gint64 person);

/* Each that is taken must be given back. Neither waits, so the event loop may call them. */
bool quotas_take(quotas *quotas, gint64 person, concurrency_limit limit, GError **error);
void quotas_give_back(quotas *quotas, gint64 person, concurrency_limit limit);
