/* What the analyses of a whole range share with `rera`. */
#pragma once

#include "analyses/analysis.h"

/* The rows that `rera` would take: one point, the parameters that vary, the metrics and the conditions. It remarks on
 * the parameters that are held. */
batch *rera_plan(const study *study, GError **error);
