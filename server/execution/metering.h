/* Counts a thread's processor time as a person's, from metering_begin to the end of its scope. At each yield
 * (base/yield.h) the thread may have to wait for that person's share of the machine. */
#pragma once

#include "base/yield.h"
#include "execution/scheduler.h"

typedef struct metering {
    yield_handler handler;
    yield_handler *outer;
    scheduler *scheduler;
    gint64 person;
    /* Optional, and set after it has begun: how to tell that whoever waits for the work has gone. */
    int socket;
    const atomic_bool *is_unwanted;
    double charged_at; /* on the thread's processor clock */
} metering;

/* Inside another metering, it leaves the counting to that one. */
void metering_begin(metering *metering, scheduler *scheduler, gint64 person);

/* The time since the last charge counts toward the quota, but is no debt: tasks that queued fairly set its pace. */
void metering_excuse(metering *metering);

void metering_end(metering *metering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(metering, metering_end)
