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

/* By name, since cmocka also calls this after a set-up that failed before it entered the folder. */
int leave_scratch_folder(void **state)
{
    (void)state;
    if (chdir("..") != 0) {
        return -1;
    }
    empty_folder(folder);
    return rmdir(folder);
}
