/* A working folder of a test's own. */
#ifndef TESTS_FAULTS_SCRATCH_H
#define TESTS_FAULTS_SCRATCH_H

/* Group fixtures: the first makes and enters a new folder, and the second removes it. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* Removes the files of a folder that has no folders. */
void empty_folder(const char *path);

#endif
