/* The command line's connection to a server. */
#pragma once

#include "base/json.h"
#include "cli/output_file.h"
#include "model/bundle.h"

typedef struct client client;

/* The token comes from RANGEFINDER_TOKEN, or from the address if that is the printed link. */
client *client_new(const char *address, GError **error);

/* `path` is like "api/jobs". The server's own error becomes the error. */
json_t *client_call(client *client, const char *method, const char *path, const json_t *body, GError **error);

/* PUTs the files as a form, with their options. */
json_t *client_upload(client *client, const char *path, const bundle *files, GError **error);
bool client_download(client *client, const char *path, output_file *file, GError **error);

void client_free(client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(client, client_free)
