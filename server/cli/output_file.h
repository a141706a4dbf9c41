/* A file that the command line writes. It takes the place of any old one only when it is whole. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct output_file {
    char *path;
    char *draft; /* NULL when writing straight to a pipe or a device */
    FILE *stream;
    bool has_contents;
} output_file;

/* "-" is standard output. */
output_file *output_file_open(const char *path, GError **error);
bool output_file_write(output_file *file, const void *bytes, size_t size, GError **error);
bool output_file_finish(output_file *file, GError **error);

/* Throws away a draft that was not finished. */
void output_file_free(output_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(output_file, output_file_free)
