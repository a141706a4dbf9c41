/* The process in which users' bytes are opened. The daemon carries this program inside itself and starts it as
 *
 *     rangefinder-worker                      to serve one source for life
 *     rangefinder-worker FOLDER COMMAND...    to run the compiler, confined to a folder
 */
#include "worker/confine.h"
#include "worker/protocol.h"
#include "worker/serve.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    /* An endless generator must not outlive a daemon that was killed. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "rangefinder-work");
    setpgid(0, 0);
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    closefrom(FIRST_FREE_DESCRIPTOR);
    if (count < 3)
        _exit(worker_serve());
    dup2(CHANNEL_DESCRIPTOR, STDOUT_FILENO);
    dup2(CHANNEL_DESCRIPTOR, STDERR_FILENO);
    closefrom(CHANNEL_DESCRIPTOR);
    if (chdir(arguments[1]) == 0) {
        confine_compiler(".");
        execvp(arguments[2], arguments + 2);
    }
    (void)fprintf(stderr, "Cannot run %s, which generators in C and C++ need: %s.\n", arguments[2], strerror(errno));
    _exit(EXIT_FAILURE);
}
