/* Statuses and the text of the latest failure. */
#include "support/check.h"

#include <stencil/device.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void every_status_has_a_name_of_its_own(void **state)
{
    (void)state;
    for (int a = STENCIL_OK; a <= STENCIL_ERROR_FORMAT; a++) {
        assert_string_not_equal(stencil_status_name(a), stencil_status_name(-1));
        for (int b = STENCIL_OK; b < a; b++) {
            assert_string_not_equal(stencil_status_name(a), stencil_status_name(b));
        }
    }
    assert_string_equal(stencil_status_name(1000), stencil_status_name(-1));
}

static void the_callers_message_is_copied(void **state)
{
    (void)state;
    char message[] = "100%s mine";
    assert_int_equal(stencil_set_last_error(STENCIL_ERROR_FILE, message), STENCIL_ERROR_FILE);
    message[0] = '2';
    assert_string_equal(stencil_last_error(), "100%s mine");
    (void)stencil_set_last_error(STENCIL_ERROR_FILE, stencil_last_error() + 6);
    assert_string_equal(stencil_last_error(), "mine");
    (void)stencil_set_last_error(STENCIL_ERROR_FILE, NULL);
    assert_string_equal(stencil_last_error(), stencil_status_name(STENCIL_ERROR_FILE));
}

static void a_long_message_is_cut_short(void **state)
{
    (void)state;
    enum { LENGTH = 100000 };
    char *message = memset(allocate(LENGTH + 1, 1), 'x', LENGTH);
    (void)stencil_set_last_error(STENCIL_ERROR_FILE, message);
    free(message);
    assert_in_range(strlen(stencil_last_error()), 1000, LENGTH);
    assert_int_equal(strspn(stencil_last_error(), "x"), strlen(stencil_last_error()));
}

static void *fail_in_a_thread(void *started_blank)
{
    *(bool *)started_blank = *stencil_last_error() == '\0';
    (void)stencil_device_get_count(NULL);
    return NULL;
}

static void each_thread_has_its_own_message(void **state)
{
    (void)state;
    (void)stencil_set_last_error(STENCIL_ERROR_FILE, "first thread");
    pthread_t thread;
    bool started_blank = false;
    assert_int_equal(pthread_create(&thread, NULL, fail_in_a_thread, &started_blank), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(started_blank);
    assert_string_equal(stencil_last_error(), "first thread");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_status_has_a_name_of_its_own),
        cmocka_unit_test(the_callers_message_is_copied),
        cmocka_unit_test(a_long_message_is_cut_short),
        cmocka_unit_test(each_thread_has_its_own_message),
    };
    return run_tap(tests, NULL, NULL);
}
