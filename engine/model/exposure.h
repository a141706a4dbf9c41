/* Variables that become parameters with no annotation in the source. As text, which is how a bundle's option "expose"
 * holds them, they are [NAME=]VARIABLE[:MIN:MAX] between commas. A choice may list the choices to keep:
 *
 *     chance:0.0:1.0, rounds=steps:0:8, mirrored, style:calm|wild
 *
 * As JSON they are [{name, variable, type, min, max, kept}]. The type is "float" if a bound is written as one. */
#pragma once

#include "model/bundle.h"

/* A number that was written into C or C++ becomes the variable of this name, with its position added. */
#define CONSTANT_PREFIX "rf_constant_"

json_t *exposure_parse(const char *text, GError **error);

/* For g_free. */
char *exposure_to_text(const json_t *parameters, GError **error);

/* The source with these variables exposed, in place of any that were before. NULL or "" exposes none. */
bundle *exposure_apply(bundle *files, const char *text);

/* The source as it was written, but built so that all its constants can be listed and set. */
bundle *exposure_of_everything(bundle *files);

/* Whether any of the source's constants may have to be set, and whether the one of this name may. */
bool exposure_needs_constants(const bundle *files);
bool exposure_wants(const bundle *files, const char *variable);

/* What a variable holds at a setting. That of a choice is among the "values" of `described`, if it has any. */
double exposure_value(const json_t *described, double setting);

/* What a probe's `sweep` gives its variable for a seed. */
double exposure_swept_value(const json_t *sweep, gint64 seed);

/* The position of the object with this "name", or -1. */
int exposure_find(const json_t *variables, const char *name);

/* As exposure_find, but a "long_name" will do too, and an unknown name is an error that offers the nearest one. */
int exposure_require(const json_t *variables, const char *name, GError **error);
