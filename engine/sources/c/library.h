/* A compiled generator, loaded, and what its annotations declared. */
#pragma once

#include "grid/legend.h"
#include "model/description.h"

#include <rangefinder.h>

typedef struct c_variable {
    rf_parameter_annotation annotation; /* without its choices, which do not outlive the declaration */
    json_t *choices;
} c_variable;

typedef struct c_metric {
    metric about;
    rf_metric_function *function;
    rf_metrics_function *fields_function; /* in its place, with `fields` */
    json_t *fields;
} c_metric;

typedef struct c_library {
    void *handle;
    void (*const *constructors)(void);
    size_t constructor_count;
    rf_generator_function *generate;
    const char *generator_name;
    const char *content;
    GArray *variables; /* of c_variable */
    GArray *metrics;   /* of c_metric */
    rf_visualiser_function *visualise;
    json_t *stages, *requirements;
    json_t *fields; /* of its records */
    legend legend;
    bool uses_rand;
    GError *mistake; /* the first annotation that made no sense */
} c_library;

/* Its constructors are not run, so that its variables can be copied as they are before that. */
bool c_library_load(c_library *library, GBytes *compiled, GError **error);

/* Runs them for the first time, and notes what the annotations declare. */
bool c_library_declare(c_library *library, GError **error);

/* Runs them again. */
void c_library_construct(const c_library *library);

double c_variable_get(const rf_parameter_annotation *variable);
void c_variable_set(const rf_parameter_annotation *variable, double value);
