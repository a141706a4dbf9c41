#include "base/error.h"

GQuark error_domain(void)
{
    return g_quark_from_static_string("rangefinder");
}

error_kind error_kind_of(const GError *error)
{
    return error->domain == error_domain() ? (error_kind)error->code : ERROR_INPUT;
}
