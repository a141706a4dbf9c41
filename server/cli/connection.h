/* Lending a program or a command on this machine to a server, as a program's own client would. */
#pragma once

#include "programs/row_maker.h"

/* Takes the maker, introduces it, and leaves copies at work for as long as this process lives. Gives the server's
 * answer to the introduction. */
json_t *connection_start(row_maker *maker, const char *name, const char *server, int copies, GError **error);

/* Waits a moment, and gives false once a server has refused to go on. */
bool connections_are_accepted(GError **error);
