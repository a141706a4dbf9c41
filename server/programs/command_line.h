/* A command as its user writes it: ./gen --seed {seed} --rooms {rooms=8:3..20} --style {style=calm|wild} -o {out.tmx}
 *
 * It is split into words first, so that a value can never become more than a part of one word. Braces that hold
 * anything but a name, as in an awk program, are left as they are, and {{name}} stands for {name}. */
#pragma once

#include "base/json.h"

typedef struct command_line {
    GStrv words;
    json_t *parameters; /* as a program describes them */
    char *out_name;     /* "out.tmx", say; NULL if the content is printed */
    bool has_seed;
} command_line;

command_line *command_line_parse(const char *text, GError **error);

/* The words for one row of work, {seed, settings}. */
GStrv command_line_expand(const command_line *line, const json_t *row, const char *out_path);

void command_line_free(command_line *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(command_line, command_line_free)
