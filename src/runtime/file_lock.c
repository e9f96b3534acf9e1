#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for flock
#include "runtime/file_lock.h"

#ifdef _WIN32

void imcl_lock_file(imcl_file_lock *lock, int patience_ms) {
    (void)patience_ms;
    lock->descriptor = -1;
}

void imcl_unlock_file(const imcl_file_lock *lock) {
    (void)lock;
}

#else

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Its last holder may have deleted it between our opening and our locking it.
static bool is_linked(int descriptor) {
    struct stat facts;
    return fstat(descriptor, &facts) == 0 && facts.st_nlink > 0;
}

void imcl_lock_file(imcl_file_lock *lock, int patience_ms) {
    enum { PAUSE_MS = 2 };
    for (int waited = 0; waited <= patience_ms; waited += PAUSE_MS) {
        lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (lock->descriptor < 0)
            return;
        const bool is_locked = flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0;
        if (is_locked && is_linked(lock->descriptor))
            return;
        const bool is_contended = is_locked || errno == EWOULDBLOCK;
        close(lock->descriptor);
        if (!is_contended)
            break;
        nanosleep(&(struct timespec){0, PAUSE_MS * 1000000L}, NULL);
    }
    lock->descriptor = -1;
}

void imcl_unlock_file(const imcl_file_lock *lock) {
    if (lock->descriptor < 0)
        return;
    unlink(lock->path);
    close(lock->descriptor);
}

#endif
