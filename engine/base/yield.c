#include "base/yield.h"

static _Thread_local yield_handler *present;

yield_handler *yield_set_handler(yield_handler *handler)
{
    yield_handler *earlier = present;
    present = handler;
    return earlier;
}

bool yield(GError **error)
{
    return !present || present->yield(present, error);
}
