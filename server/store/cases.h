/* A source's known cases, as model/known_cases.h has them. */
#pragma once

#include "store/store.h"

json_t *cases_list(store *store, gint64 workspace, const char *name, GError **error);

/* Adds the new ones of a check's result. */
bool cases_add(store *store, gint64 workspace, const char *name, const json_t *result, GError **error);

bool cases_forget(store *store, gint64 workspace, const char *name, GError **error);
