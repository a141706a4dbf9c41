/* An object's members as metrics. A table's columns are fixed before its first row, so they are learned from a
 * generator's first samples, or declared. What has been learned is {name: {text: times seen}}, where a number has no
 * texts. */
#pragma once

#include "model/description.h"
#include "toolkit/sample.h"

/* Adds an object's numbers, booleans and texts to `flat`. Inner objects' are named like "stats.damage", and a list
 * gives KEY_count. */
void fields_flatten(json_t *flat, const json_t *object);

void fields_learn(json_t *fields, const json_t *flat);

/* From "gold" or "rarity=common|rare". */
void fields_declare(json_t *fields, const char *declaration);

typedef struct field {
    const char *key;
    metric about;
} field;

/* The metric for a field, which lasts as long as the process. Its name is NULL if the texts are too long for a
 * category. */
field field_new(const char *key, const json_t *texts, const char *help);

double field_measure(const field *field, const json_t *flat, rf_sample *sample);

/* A text's value in a category with an open list of choices. */
double category_measure(const metric *about, const char *text, rf_sample *sample);

/* Remarks on a member that has no column. */
void fields_notice_others(const json_t *fields, const json_t *flat, rf_sample *sample);
