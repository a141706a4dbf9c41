/* One HTTP request, from its headers to its response. These are libmicrohttpd's callbacks. */
#pragma once

#include <on_demand/microhttpd.h>

enum MHD_Result exchange_advance(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                                 const char *version, const char *upload, size_t *upload_size, void **state);

void exchange_end(void *unused, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason);
