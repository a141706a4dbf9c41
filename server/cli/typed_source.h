/* What a source that was typed on the command line stands for. It is the same here and with --server. */
#pragma once

typedef enum typed_source {
    TYPED_BUNDLED,
    TYPED_COMMAND,
    TYPED_PROGRAM,
    TYPED_PATH, /* of a file or folder that is there */
    TYPED_NAME, /* anything else: a server may know it */
} typed_source;

typed_source typed_source_find(const char *typed);
