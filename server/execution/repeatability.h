/* Whether a generator makes the same row from the same seed and settings, and what to do about the state that it
 * carries. What is learned is kept with the source. */
#pragma once

#include "execution/loaded_source.h"

/* Compares a row with the same one made again, and marks the source if they differ. Pictures count if both have one. */
void repeatability_compare(loaded_source *source, table *first, size_t first_row, const table *again, size_t again_row);

/* Looks into what a finished task left behind, and may change the source's policy. Gives false if the task's rows, and
 * any that are on order, must then be made again. */
bool repeatability_judge_state(loaded_source *source, const task *done);

/* Whether a finished task's rows can stand for what the generator makes. A time-out says nothing, and a row that was
 * drawn may have failed only in its visualiser. */
bool repeatability_can_compare(const task *done);

/* The source keeps some of the first rows that it ever made, before any state could build up. */
void repeatability_offer_first_rows(loaded_source *source, const table *rows);

/* A copy of at most that many of them, or NULL. */
table *repeatability_first_rows(loaded_source *source, size_t most);
