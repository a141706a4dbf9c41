/* The cases of a check's result. */
#pragma once

#include "analyses/checking/checker.h"

/* Runs the option "known_cases". */
bool cases_run_known(checker *checker, GError **error);

/* Adds a broken requirement's cases to the list, shrunk and with their pictures. `region` gets a sentence on where in
 * the settings it breaks, for g_free, or NULL. */
bool cases_explain(const checker *checker, const requirement *requirement, json_t *list, char **region, GError **error);
