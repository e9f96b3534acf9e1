// Turns among threads and processes, by a file that exists only while one of them has its turn.
#ifndef IMCL_RUNTIME_FILE_LOCK_H
#define IMCL_RUNTIME_FILE_LOCK_H

enum { IMCL_PATH_BYTES = 4096 };

typedef struct imcl_file_lock {
    int descriptor; // negative if the lock is not held
    char path[IMCL_PATH_BYTES];
} imcl_file_lock;

// Locks `lock->path`. It gives up if the file cannot be locked, as on Windows, or if its holder
// takes longer than `patience_ms`: that one may have been stopped.
void imcl_lock_file(imcl_file_lock *lock, int patience_ms);
void imcl_unlock_file(const imcl_file_lock *lock);

#endif
