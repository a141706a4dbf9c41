#pragma once

/* Opens the source that the daemon handed over, and answers requests until the daemon hangs up. */
int worker_serve(void);
