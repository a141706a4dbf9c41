/* Short ways to read and make jansson values. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* A number, or null for NaN and the infinities, which JSON cannot hold. Whole numbers are written as integers. */
json_t *json_measure(double value);

/* A string from bytes that may not be valid UTF-8. */
json_t *json_text(const char *text);

/* Bytes as a string of base64. */
json_t *json_bytes(const void *bytes, size_t size);

/* Members of an object, with a fallback where the member is missing or of another type. */
const char *json_get_text(const json_t *object, const char *key, const char *fallback);
double json_get_number(const json_t *object, const char *key, double fallback);
gint64 json_get_integer(const json_t *object, const char *key, gint64 fallback);
bool json_get_flag(const json_t *object, const char *key);

/* Copies a member from one object to another, if it is there. */
void json_copy_member(json_t *to, const json_t *from, const char *key);

/* `what` names the text in the error, which gives the line. */
json_t *json_parse(const char *text, size_t length, const char *what, GError **error);

/* Compact text, for g_free. */
char *json_to_text(const json_t *value);
