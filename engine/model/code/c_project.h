/* Which of a bundle's files of C and C++ make up its generator. A repository also holds tests, tools and a game that
 * needs libraries, and has no build file that Rangefinder could run. */
#pragma once

#include "model/code/c_outline.h"

typedef struct c_project {
    GPtrArray *outlines;        /* of all the bundle's code */
    GPtrArray *used;            /* those of the sources and the headers that are needed */
    GPtrArray *sources;         /* those to compile */
    GPtrArray *include_folders; /* in which headers were found that are not beside what includes them */
    const c_outline *entry;     /* it has RF_GENERATOR, or else `main`; NULL if no file does */
    bool has_cpp;
} c_project;

/* Whether the files are a generator in C or C++. */
bool c_project_claims(const bundle *files);

/* The option "main" may name the entry. It fails if that is needed and not given. The files must be sorted. */
c_project *c_project_of(const bundle *files, GError **error);

/* Whether `main` is the generator. */
bool c_project_is_program(const c_project *project);

void c_project_free(c_project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(c_project, c_project_free)
