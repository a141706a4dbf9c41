/* A reading option that applies to none of a job's sources is refused. One that applies to some gets a remark. */
#pragma once

#include "analyses/analysis.h"

bool unused_options_check(const study *study, GError **error);
