/* The route table: every operation, its address, and who may call it. */
#pragma once

#include "api/request.h"

/* What a route is about decides whose permission is needed. Nothing is 0, so a route with no rule lets nobody in. */
typedef enum scope {
    SCOPE_ANYONE = 1, /* no token is needed */
    SCOPE_SELF,       /* anyone with an account */
    SCOPE_WORKSPACE,  /* the role is needed in the caller's workspace */
    SCOPE_PROGRAM,    /* likewise, and that program's own token is let in too */
    SCOPE_JOB,        /* the role is needed in the workspace that owns the job in the path */
    SCOPE_SESSION,    /* likewise for a shared session */
} scope;

typedef struct route {
    const char *method;
    const char *path; /* with at most one {placeholder} */
    scope scope;
    role role;
    const operation *operation;
} route;

/* Ended by one with no method. */
extern const route ROUTES[];

/* Finds the route, and puts its placeholder's value in the request. It never waits. */
const route *route_match(const char *method, const char *path, request *request, GError **error);

/* Checks the caller against the route's rule. */
bool route_admit(const route *route, request *request, GError **error);

/* Admits the caller, checks the options, and runs the operation. The options are either `body`, or `query`, in which
 * every value is text. */
json_t *route_call(const route *route, request *request, json_t *body, const json_t *query, GError **error);
