#include "execution/subprocess.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

static void send_some(subprocess *child)
{
    ssize_t sent = child->input == child->output
                       ? send(child->input, child->unsent, child->unsent_size, MSG_DONTWAIT | MSG_NOSIGNAL)
                       : write(child->input, child->unsent, child->unsent_size);
    size_t gone = sent < 0 && errno == EPIPE ? child->unsent_size : (size_t)MAX(sent, 0);
    child->unsent += gone;
    child->unsent_size -= gone;
}

gssize subprocess_exchange(subprocess *child, int milliseconds)
{
    if (child->unsent_size > 0)
        send_some(child);
    GPollFD ends[] = {{child->output, G_IO_IN}, {child->input, G_IO_OUT}};
    if (g_poll(ends, child->unsent_size > 0 ? 2 : 1, milliseconds) <= 0 || !ends[0].revents)
        return 0;
    char buffer[READ_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(read(child->output, buffer, sizeof buffer));
    if (size <= 0)
        return -1;
    g_string_append_len(child->unread, buffer, size);
    return size;
}

int subprocess_end(subprocess *child)
{
    int status = 0;
    if (child->id > 0) {
        /* It may not have made its group yet. */
        kill(child->id, SIGKILL);
        kill(-child->id, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->id, &status, 0));
    }
    child->id = 0;
    child->unsent_size = 0;
    return status;
}

void subprocess_clear(subprocess *child)
{
    subprocess_end(child);
    if (child->input >= 0 && child->input != child->output)
        close(child->input);
    if (child->output >= 0)
        close(child->output);
    g_string_free(child->unread, true);
}
