/* The kinds of HTTP response. Every one carries the security headers. */
#pragma once

#include "http/server.h"

struct MHD_Response *response_from_json(const json_t *json);
struct MHD_Response *response_from_error(const GError *error);
unsigned response_status_of(const GError *error);

/* A file of the browser client, or NULL. */
struct MHD_Response *response_from_client_file(const char *path);

/* Each piece is made on a thread when the last has been sent. The download must outlast the connection's request. */
struct MHD_Response *response_from_download(http_server *server, struct MHD_Connection *connection, request *request);

/* Takes the response. */
enum MHD_Result response_send(struct MHD_Connection *connection, unsigned status, struct MHD_Response *response);
