#pragma once

#include "model/table.h"

/* A row as JSON, with its picture if one was kept. */
json_t *row_with_kept_picture(const table *rows, size_t row);
