/* Keeping copies of a program or a command at work on this machine, one for each slot. */
#pragma once

#include "execution/scheduler.h"
#include "model/bundle.h"
#include "programs/row_maker.h"

typedef struct local_program local_program;

/* Takes the maker. `files` gets the source, which belongs to the server's owner. */
local_program *local_program_start(scheduler *scheduler, row_maker *maker, const char *name, bundle **files,
                                   GError **error);

/* Its copies end once they are idle. */
void local_program_stop(local_program *program);
