/* A compiled generator's data files, which are served from its bundle, and the calls that it may not make. Generators
 * are linked with --wrap for those functions, so their calls come here. */
#pragma once

#include "model/bundle.h"

/* Names are looked up in this bundle, from the folder of the file `entry`, until another is entered. */
void c_files_enter(const bundle *files, const char *entry);

/* Closes those that samples have left open. */
void c_files_close_all(const bundle *files);
