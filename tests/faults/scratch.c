#include "scratch.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[] = "scratch-XXXXXX";

int enter_scratch_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

void empty_folder(const char *path)
{
    DIR *listing = opendir(path);
    if (listing) {
        for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
            (void)unlinkat(dirfd(listing), entry->d_name, 0);
        }
        (void)closedir(listing);
    }
}

int leave_scratch_folder(void **state)
{
    (void)state;
    empty_folder(".");
    return chdir("..") == 0 ? rmdir(folder) : -1;
}
