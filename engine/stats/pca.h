/* Principal components of standardised metrics. A fit is fed tables one after another, from any number of sources, and
 * keeps only their sums. Rows with an undefined value are left out, and so are metrics that never change. */
#pragma once

#include "model/table.h"

typedef struct pca_fit pca_fit;

/* `names` is a list of the metrics' names, in the order that values are given in everywhere below. */
pca_fit *pca_fit_new(const json_t *names);

/* The same, for all of a batch's metrics. */
pca_fit *pca_fit_for_batch(const batch *batch);

void pca_fit_add_row(pca_fit *fit, const double *values);

/* A table_visitor. It finds the fit's metrics among the table's columns by name. */
bool pca_fit_add(table *table, void *fit, GError **error);

void pca_fit_free(pca_fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pca_fit, pca_fit_free)

typedef struct pca {
    json_t *names;
    size_t width;      /* how many metrics were given */
    size_t components; /* one for each of them that varies, largest first */
    size_t rows, rows_left_out;
    double *mean, *deviation; /* for each metric; the deviation divides by n, and is 0 for one that was left out */
    double *explained;        /* each component's share of the variance */
    double *loadings;         /* [component * width + metric]; the largest of each component is positive */
} pca;

/* It is an error if there are under two whole rows, or if no metric varies. */
pca *pca_finish(const pca_fit *fit, GError **error);

/* A row's place along one component, or NaN if a metric that counts is undefined. */
double pca_project(const pca *pca, const double *values, size_t component);

/* {metrics, mean, sd, explained, loadings: [{metric: weight}], constant, rows, rows_left_out} */
json_t *pca_to_json(const pca *pca);
pca *pca_from_json(const json_t *json, GError **error);

void pca_free(pca *pca);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pca, pca_free)
