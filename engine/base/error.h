/* The one kind of error: a GError whose message says what is wrong, where, and how to mend it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Each interface turns the kind into its own terms: an exit status, or an HTTP status. */
typedef enum error_kind {
    ERROR_INPUT,       /* a file, a generator or a value is at fault */
    ERROR_USAGE,       /* the request is not of the documented form */
    ERROR_NOT_FOUND,   /* also what a stranger is told about other people's things */
    ERROR_SIGNED_OUT,  /* no credentials, or wrong ones */
    ERROR_FORBIDDEN,   /* known, but not allowed */
    ERROR_CONFLICT,    /* right in itself, but not in the present state */
    ERROR_TOO_LARGE,   /* past a stated limit of size */
    ERROR_TOO_MANY,    /* past a stated limit of rate */
    ERROR_CANCELLED,   /* nobody wants the answer any more */
    ERROR_TIMED_OUT,   /* users' code ran past its time limit */
    ERROR_ENVIRONMENT, /* the disk, the system or a library let us down */
} error_kind;

/* As a failed job's reply has them, in the same order, and then NULL. */
extern const char *const ERROR_KIND_NAMES[];

GQuark error_domain(void);

/* Both set the error and give what the caller returns: `return fail(error, ...)`. */
#define fail(error, kind, ...) (g_set_error((error), error_domain(), (kind), __VA_ARGS__), false)
#define fail_null(error, kind, ...) (g_set_error((error), error_domain(), (kind), __VA_ARGS__), NULL)

/* Errors from GLib's own calls, such as a missing file, count as faults of the input. */
error_kind error_kind_of(const GError *error);
