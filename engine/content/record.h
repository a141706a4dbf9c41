#pragma once

#include "toolkit/sample.h"

struct rf_record {
    json_t *value; /* it lasts as long as the sample */
};
