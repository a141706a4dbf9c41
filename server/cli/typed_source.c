#include "cli/typed_source.h"

#include "cli/own_program.h"
#include "library/bundled.h"
#include "programs/pipe_program.h"

typed_source typed_source_find(const char *typed)
{
    g_autoptr(bundle) bundled = bundled_find(typed);
    if (bundled && g_file_test(typed, G_FILE_TEST_IS_DIR))
        g_printerr("Note: this is the bundled %s. For the folder of that name, write ./%s\n", typed, typed);
    if (bundled)
        return TYPED_BUNDLED;
    if (own_program_is_command(typed))
        return TYPED_COMMAND;
    if (pipe_program_is_one(typed))
        return TYPED_PROGRAM;
    return g_file_test(typed, G_FILE_TEST_EXISTS) ? TYPED_PATH : TYPED_NAME;
}
