/* A generator's unannotated variables: making parameters of them, and trying them. */
#pragma once

#include "sources/source.h"

/* Adds the parameters that model/exposure.h's text names, after the source's own. */
bool variables_expose(source *source, const char *text, GError **error);

/* Gives each exposed variable its setting. */
void variables_assign(source *source, const double *settings);

/* The call "variables": {variables, in_editor}. */
json_t *variables_describe(source *source, GError **error);

/* The call "probe". It overwrites variables, so its worker is discarded afterwards. It makes `seeds` seeds from
 * `first_seed`, or from 1, with `values`, {parameter or variable: number}, and gives up once a sample takes `slowest`
 * seconds on average, past the first `warm_up` seconds. `given` has a program's rows. With `brief`, only `failed`,
 * `failure` and `seconds` are worked out.
 * `sweep` is {variable, values, seeds}: the variable takes each value in turn, for that many seeds.
 *
 *     digest            of all the content and metrics
 *     failed, failure   how many samples failed, and why the first did
 *     seconds           of processor time a sample
 *     moved             {variable: true} for those that did not keep their values
 *     picture           of the first sample, if the argument `picture` asks */
json_t *variables_probe(source *source, rf_sample *sample, const json_t *arguments, const json_t *given,
                        GError **error);
