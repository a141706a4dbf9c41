#include "base/error.h"

const char *const ERROR_KIND_NAMES[] = {"input",     "usage",    "not_found", "signed_out", "forbidden",   "conflict",
                                        "too_large", "too_many", "cancelled", "timed_out",  "environment", NULL};

GQuark error_domain(void)
{
    return g_quark_from_static_string("rangefinder");
}

error_kind error_kind_of(const GError *error)
{
    return error->domain == error_domain() ? (error_kind)error->code : ERROR_INPUT;
}
