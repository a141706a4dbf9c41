/* An analysis that the command line has been asked for. It is carried out either in this process or on a server. */
#pragma once

#include "analyses/analysis.h"
#include "cli/output_file.h"
#include "programs/command.h"

#include <signal.h>

typedef struct invocation {
    const analysis *analysis;
    json_t *options; /* the analysis's, checked */
    const json_t *command_options;
    const GPtrArray *sources; /* as they were typed */
    output_file *csv;         /* may be NULL */
    bool wants_plot;

    /* In place of the analysis, its options and its sources: a job that the server has already. */
    const char *job_id;
    bool must_have_ended;

    /* What comes back. */
    json_t *job; /* as GET /api/jobs/ID shows it once it has ended */
    json_t *plot;
} invocation;

/* Runs it, wherever it belongs, and prints and writes what comes of it. */
bool invocation_run(invocation *invocation, GError **error);

bool invocation_run_here(invocation *invocation, GError **error);
bool invocation_run_on_server(invocation *invocation, GError **error);

/* The seconds that a sample may take. */
static inline double invocation_timeout(const invocation *invocation)
{
    return json_get_number(invocation->options, "timeout", COMMAND_USUAL_TIMEOUT);
}

/* With --accept, the parameters that the job found, as the option "expose" takes them. Otherwise NULL. */
const char *invocation_bounds_to_accept(const invocation *invocation);

/* Set by Ctrl-C, once that has been called. */
void invocation_catch_interruptions(void);
extern volatile sig_atomic_t interrupted;

static const double PROGRESS_SECONDS = 0.1;
