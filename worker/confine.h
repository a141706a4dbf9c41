/* Walls around users' code: resource limits, Landlock for files, and seccomp for everything else. Each call does all
 * that the kernel allows. The daemon asks confinement_gap first, and takes no one else's code if there is one. */
#pragma once

#include <stddef.h>

/* No files but the system's libraries, no network, no new processes, and no signals to others. */
void confine_worker(size_t bundle_bytes);

/* Some of a worker's refused calls raise SIGSYS, with this number. */
const char *confinement_call_name(int number);

/* The toolchain may be read and run, and `folder` written. No network, and no signals. */
void confine_compiler(const char *folder);

/* Why this kernel cannot confine code, or NULL if it can. */
const char *confinement_gap(void);
