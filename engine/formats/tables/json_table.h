/* A table in one JSON file, in the layouts of pandas' to_json: records, lines, columns, index, split and table. */
#pragma once

#include "base/json.h"

/* A list with an object for each row, or NULL if the text is no table. */
json_t *json_table_parse(const char *text);

/* The same, only for {column: {"0": value, "1": value}}. */
json_t *json_table_from_columns(json_t *document);

/* Whether it is {"columns": [names], "data": [rows]}. */
bool json_table_is_split(const json_t *document);
