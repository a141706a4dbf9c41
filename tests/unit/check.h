/* What every unit test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's own fail() gives way to the engine's. */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#include "base/error.h"

#include <math.h>
#include <string.h>

#define assert_near(actual, expected, tolerance) check_near((actual), (expected), (tolerance), __FILE__, __LINE__)

/* Checks that there was an error whose message holds this text, and clears it. */
#define assert_error_says(error, text) check_error(&(error), (text), __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance || (isnan(actual) && isnan(expected)))
        return;
    print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
    _fail(file, line);
}

static inline void check_error(GError **error, const char *text, const char *file, int line)
{
    if (!*error || !strstr((*error)->message, text)) {
        print_error("Expected an error with \"%s\", and got: %s\n", text, *error ? (*error)->message : "none");
        _fail(file, line);
    }
    g_clear_error(error);
}
