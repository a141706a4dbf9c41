/* Totals that show themselves by arithmetic, whatever they are called. */
#pragma once

#include "formats/tables/sheet.h"

#include <stdint.h>

typedef enum row_role { ROLE_ROW, ROLE_MAYBE_TOTAL, ROLE_ASIDE } row_role;

/* Sets aside, with a note, each row whose every number is the sum of its group, or of all the rows above it. `roles`
 * has a row_role for each row. Gives the position of a last row that is such a sum but could be so by chance, or else
 * 0. */
guint sheet_mark_sums(sheet *sheet, uint8_t *roles);
