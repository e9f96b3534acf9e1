// A temporary folder of plain files.
#ifndef TESTS_SUPPORT_FOLDER_H
#define TESTS_SUPPORT_FOLDER_H

#include "support/support.h"

typedef struct folder {
    char path[512];
} folder;

typedef struct folder_files {
    size_t count, bytes;
    char paths[32][1024];
} folder_files;

folder make_folder(void);
folder_files files_in(const char *path);
void remove_folder(const folder *made);

#endif
