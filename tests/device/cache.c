/* The cache of compiled programs. Each test works in an empty folder of its own. */
#define _XOPEN_SOURCE 700 /* for nftw */
#include "support/driver.h"
#include "support/mirror.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static char folder[32];
static int warnings;

static int enter_folder(void **state)
{
    (void)state;
    (void)snprintf(folder, sizeof folder, "cache-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0 || setenv("STENCIL_CACHE_DIR", "kept", 1) != 0;
}

static int remove_one(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static int leave_folder(void **state)
{
    (void)state;
    driver.platform_name = NULL;
    return chdir("..") != 0 || nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS) != 0;
}

static size_t count_files(const char *wildcard)
{
    glob_t found = {0};
    const size_t count = glob(wildcard, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void count_warnings(stencil_log_level level, const char *message, void *user)
{
    (void)user;
    warnings += level == STENCIL_LOG_WARNING && strstr(message, "cache") != NULL;
}

/* Runs a kernel in a new context and checks its result. With a `directory` of NULL the default
 * stays. Returns how many programs came from source. */
static int run_kernel(const char *directory, stencil_type type)
{
    driver.programs_from_source = driver.programs_from_binary = warnings = 0;
    stencil_context *context = NULL;
    assert_ok(stencil_context_create(NULL, &context));
    assert_ok(stencil_context_set_log(context, count_warnings, NULL));
    if (directory) {
        assert_ok(stencil_context_set_cache(context, directory));
    }
    stencil_grid *grid = make_grid(context, (int64_t[3]){37}, 0);
    stencil_field *field = NULL;
    double value = 0;
    assert_ok(stencil_field_create(grid, type, 1, STENCIL_SOA, &field));
    assert_ok(stencil_field_fill(field, 0, 42));
    assert_ok(stencil_field_probe(field, 0, (int64_t[]){36}, &value));
    assert_exactly(value, 42);
    stencil_field_destroy(field);
    stencil_grid_destroy(grid);
    stencil_context_destroy(context);
    return driver.programs_from_source;
}

static int compilations(const char *directory)
{
    return run_kernel(directory, STENCIL_F32);
}

static void a_second_context_compiles_nothing(void **state)
{
    (void)state;
    const int programs = compilations("deep/er/still");
    assert_true(programs > 0);
    assert_int_equal(count_files("deep/er/still/*.bin"), programs);
    assert_int_equal(compilations("deep/er/still"), 0);
    assert_int_equal(driver.programs_from_binary, programs);
    assert_int_equal(warnings, 0);
    assert_int_equal(count_files("kept"), 0);
}

static void another_variant_gets_another_entry(void **state)
{
    (void)state;
    skip_unless_offered(STENCIL_F64);
    const int singles = run_kernel(NULL, STENCIL_F32);
    const int doubles = run_kernel(NULL, STENCIL_F64);
    assert_true(doubles > 0);
    assert_int_equal(count_files("kept/*.bin"), singles + doubles);
}

static void the_cache_can_be_turned_off(void **state)
{
    (void)state;
    const int programs = compilations("");
    assert_int_equal(count_files("*"), 0);
    assert_int_equal(compilations(NULL), programs);
    assert_int_equal(compilations(""), programs);
}

static void the_default_directory_follows_the_environment(void **state)
{
    (void)state;
    driver.platform_name = "Another platform";
    assert_int_equal(setenv("XDG_CACHE_HOME", "xdg", 1), 0);
    assert_int_equal(setenv("HOME", "home", 1), 0);
    const int programs = compilations(NULL);
    assert_int_equal(count_files("kept/*.bin"), programs);
    assert_int_equal(unsetenv("STENCIL_CACHE_DIR"), 0);
    assert_int_equal(compilations(NULL), programs);
    assert_int_equal(count_files("xdg/stencil/*.bin"), programs);
    assert_int_equal(unsetenv("XDG_CACHE_HOME"), 0);
    assert_int_equal(compilations(NULL), programs);
    assert_int_equal(count_files("home/.cache/stencil/*.bin"), programs);
}

static void pocl_is_left_to_its_own_cache(void **state)
{
    (void)state;
    driver.platform_name = "Portable Computing Language";
    assert_int_equal(unsetenv("STENCIL_CACHE_DIR"), 0);
    assert_int_equal(setenv("XDG_CACHE_HOME", "xdg", 1), 0);
    assert_true(compilations(NULL) > 0);
    assert_int_equal(count_files("xdg/stencil"), 0);
}

enum damage { EMPTIED, HALVED, FIRST_BIT, MIDDLE_BIT, LAST_BIT, DAMAGES };

static void harm(const char *path, enum damage damage)
{
    const int file = open(path, O_RDWR);
    const off_t size = lseek(file, 0, SEEK_END);
    assert_true(size > 0);
    if (damage == EMPTIED || damage == HALVED) {
        assert_int_equal(ftruncate(file, damage == HALVED ? size / 2 : 0), 0);
    } else {
        const off_t at = (size - 1) * (damage - FIRST_BIT) / 2;
        unsigned char byte = 0;
        assert_int_equal(pread(file, &byte, 1, at), 1);
        byte ^= 0x10;
        assert_int_equal(pwrite(file, &byte, 1, at), 1);
    }
    assert_int_equal(close(file), 0);
}

static void a_damaged_entry_is_rebuilt_and_never_shown_to_the_driver(void **state)
{
    (void)state;
    const int programs = compilations(NULL);
    glob_t entries;
    assert_int_equal(glob("kept/*.bin", 0, NULL, &entries), 0);
    for (enum damage damage = EMPTIED; damage < DAMAGES; damage++) {
        harm(entries.gl_pathv[0], damage);
        assert_int_equal(compilations(NULL), 1);
        assert_int_equal(driver.programs_from_binary, programs - 1);
    }
    globfree(&entries);
    assert_int_equal(compilations(NULL), 0);
}

static void an_entry_that_the_driver_rejects_is_rebuilt(void **state)
{
    (void)state;
    const int programs = compilations(NULL);
    driver.rejects_binaries = true;
    const int again = compilations(NULL);
    driver.rejects_binaries = false;
    assert_int_equal(again, programs);
}

/* Permissions do not stop root, but a file in the directory's place does. */
static void a_directory_that_cannot_be_written_costs_only_a_warning(void **state)
{
    (void)state;
    assert_int_equal(close(creat("file", 0600)), 0);
    assert_true(compilations("file/cache") > 0);
    assert_true(warnings > 0);
    assert_int_equal(count_files("*"), 1);
}

static void processes_can_fill_it_at_the_same_time(void **state)
{
    (void)state;
    pid_t writers[4];
    char *arguments[] = {"/proc/self/exe", "--write", NULL};
    for (int n = 0; n < COUNT(writers); n++) {
        assert_int_equal(posix_spawn(&writers[n], arguments[0], NULL, NULL, arguments, environ), 0);
    }
    for (int n = 0; n < COUNT(writers); n++) {
        int status = -1;
        assert_int_equal(waitpid(writers[n], &status, 0), writers[n]);
        assert_int_equal(status, 0);
    }
    assert_int_equal(compilations(NULL), 0);
    assert_int_equal(count_files("kept/*"), driver.programs_from_binary);
}

#define test_in_folder(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--write") == 0) {
        (void)compilations(NULL);
        return warnings;
    }
    const struct CMUnitTest tests[] = {
        test_in_folder(a_second_context_compiles_nothing),
        test_in_folder(another_variant_gets_another_entry),
        test_in_folder(the_cache_can_be_turned_off),
        test_in_folder(a_damaged_entry_is_rebuilt_and_never_shown_to_the_driver),
        test_in_folder(an_entry_that_the_driver_rejects_is_rebuilt),
        test_in_folder(a_directory_that_cannot_be_written_costs_only_a_warning),
        test_in_folder(processes_can_fill_it_at_the_same_time),
        test_in_folder(the_default_directory_follows_the_environment),
        test_in_folder(pocl_is_left_to_its_own_cache),
    };
    return run_tap(tests, NULL, NULL);
}
