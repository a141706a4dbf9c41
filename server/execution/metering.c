#include "execution/metering.h"

#include "base/clock.h"
#include "base/error.h"

#include <poll.h>

static const double SLICE_SECONDS = 0.002;

static void charge(metering *metering, bool is_debt)
{
    double now = processor_seconds();
    scheduler_charge(metering->scheduler, metering->person, now - metering->charged_at, is_debt);
    metering->charged_at = now;
}

static bool is_abandoned(const metering *metering)
{
    return (metering->is_unwanted && *metering->is_unwanted) ||
           (metering->socket > 0 && poll(&(struct pollfd){metering->socket, POLLRDHUP}, 1, 0) > 0);
}

static bool wait_for_share(yield_handler *handler, GError **error)
{
    metering *metering = (struct metering *)handler;
    if (processor_seconds() - metering->charged_at < SLICE_SECONDS)
        return true;
    charge(metering, true);
    scheduler_settle(metering->scheduler, metering->person, false);
    return !is_abandoned(metering) || fail(error, ERROR_CANCELLED, "Cancelled.");
}

void metering_begin(metering *metering, scheduler *scheduler, gint64 person)
{
    *metering = (struct metering){{wait_for_share}, NULL, scheduler, person, .charged_at = processor_seconds()};
    metering->outer = yield_set_handler(&metering->handler);
    if (metering->outer)
        yield_set_handler(metering->outer);
    else
        scheduler_settle(scheduler, person, true);
}

void metering_excuse(metering *metering)
{
    charge(metering, false);
}

void metering_end(metering *metering)
{
    if (!metering->scheduler || metering->outer)
        return;
    charge(metering, true);
    yield_set_handler(NULL);
}
