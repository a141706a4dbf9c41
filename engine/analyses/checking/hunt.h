#pragma once

#include "analyses/checking/checker.h"

/* Makes and judges so many samples, at settings that it chooses, unless the checker finds a reason to stop. */
bool hunt_run(checker *checker, size_t samples, GError **error);
