/* An operation is a plain function from a request to JSON. It runs on a thread of its own, and may wait for workers. By
 * the time it is called, routes.c has checked who is asking, what about, and with which options. */
#pragma once

#include "jobs/jobs.h"
#include "store/people.h"

enum { LONGEST_LABEL = 100 };

/* Announcing this, with a person's id after it, closes their sockets. Those that are still allowed come back. */
#define REVOKED_TOPIC "revoked/"

/* Announcing this, with a program's name after it, says that its copies should ask for work again. */
#define PROGRAM_WORK_TOPIC "work/"

typedef struct app {
    services services;
    jobs *jobs;
    struct map_sessions *maps;
    const char *link; /* where people open the client; it ends with a slash */
} app;

typedef struct caller {
    gint64 person; /* 0 for a stranger */
    gint64 workspace;
    bool is_guest; /* they hold a link to one result, and `person` is only who made the link */
    char guest_of[2 * ID_BYTES + 1];
} caller;

/* An answer that is not JSON, made a piece at a time. */
typedef struct download {
    const char *media_type;
    char *file_name;
    /* Appends the next piece, or nothing at the end. */
    bool (*next)(void *state, GString *piece, GError **error);
    GDestroyNotify free;
    void *state;
} download;

typedef struct request {
    app *app;
    const char *token;
    const char *cookie;      /* the browser's token, even if another came with it */
    gint64 wanted_workspace; /* 0 for the token's usual one */
    gint64 expected_person;  /* who the page believes is signed in, or 0 */
    const char *idempotency_key;
    int socket; /* the client's, to tell that it has gone; 0 if there is none */
    bool is_about_program;
    size_t body_size;
    bundle *form_files; /* of a body that was a form, or NULL */
    caller caller;
    char *name;         /* the {id} or {name} in the path */
    job *job;           /* for routes about a job */
    json_t *options;    /* from the body, or the query of a GET; checked, if the operation declares them */
    gint64 began_at;    /* on the monotonic clock; 0 where the request cannot be parked */
    int others_waiting; /* how many requests could be parked when it began */
    gint64 counted_for; /* the person whose requests under way it counts among, or 0 */

    /* What an operation may leave besides its answer. */
    gint64 parked_until; /* see request_park */
    download download;
    char *new_cookie; /* empty to sign the browser out */
} request;

typedef struct operation {
    const char *summary;
    json_t *(*run)(request *request, GError **error);
    const option *options;
    /* In place of `options`, for an operation that checks its own: their JSON Schema. */
    json_t *(*schema)(void);
    size_t most_body_bytes; /* 0 for the usual limit */
    bool takes_form;        /* its files may come as multipart/form-data, up to the size of a source */
    bool stores;            /* it is refused if the caller has no room for the body */
    bool computes;          /* it is refused if the caller has no computing left today */
    const char *waits_on;   /* for one that may park its request: the topic, less the {id} or {name} at its end */
} operation;

static inline store *request_store(const request *request)
{
    return request->app->services.store;
}

/* Has the operation run again, in place of an answer, when its topic is announced or the request is that old. It gives
 * false if that time has passed. */
bool request_park(request *request, double seconds);

/* The request no longer counts among its caller's that are under way. */
void request_stop_counting(request *request);

/* For work that the caller is waiting to see. */
requester request_as_requester(const request *request);

/* Whether the caller has computing left today. */
bool request_may_compute(const request *request, GError **error);

/* Fills in the caller from the token. */
bool request_identify(request *request, GError **error);

/* The record of the caller's own token. */
json_t *request_look_up_token(const request *request, GError **error);

role request_role_in(const request *request, gint64 workspace);

/* These refuse a caller with less than the role. A stranger's things, `what` they are, are reported as not existing. */
bool request_require_role(const request *request, role needed, GError **error);
bool request_require_role_in(const request *request, gint64 workspace, role needed, const char *what, GError **error);
json_t *request_find_session(const request *request, const char *id, role needed, GError **error);
job *request_find_job(const request *request, const char *id, role needed, GError **error);

void request_revoke_sockets(const request *request, gint64 person);

void request_clear(request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, request_clear)
