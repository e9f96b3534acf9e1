#include "support/folder.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

folder make_folder(void) {
    folder made;
    const char *base = getenv("TMPDIR");
    snprintf(made.path, sizeof made.path, "%s/imcl-XXXXXX", base ? base : "/tmp");
    assert_non_null(mkdtemp(made.path));
    return made;
}

folder_files files_in(const char *path) {
    folder_files files = {0};
    DIR *listing = opendir(path);
    for (const struct dirent *file = NULL; listing && (file = readdir(listing));) {
        struct stat facts;
        if (file->d_name[0] == '.')
            continue;
        assert_true(files.count < COUNT(files.paths));
        snprintf(files.paths[files.count], sizeof *files.paths, "%s/%s", path, file->d_name);
        assert_int_equal(stat(files.paths[files.count++], &facts), 0);
        files.bytes += (size_t)facts.st_size;
    }
    if (listing)
        closedir(listing);
    return files;
}

void remove_folder(const folder *made) {
    const folder_files files = files_in(made->path);
    for (size_t i = 0; i < files.count; i++)
        remove(files.paths[i]);
    remove(made->path);
}
