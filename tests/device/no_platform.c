/* A machine with the OpenCL loader and no driver. The loader looks only once in a process. */
#include "support/check.h"

#include <stencil/context.h>

#include <stdlib.h>
#include <unistd.h>

static void every_way_to_a_device_says_what_to_install(void **state)
{
    (void)state;
    char empty[] = "no-vendors-XXXXXX";
    assert_non_null(mkdtemp(empty));
    assert_int_equal(setenv("OCL_ICD_VENDORS", empty, 1), 0);
    assert_int_equal(unsetenv("OCL_ICD_FILENAMES"), 0);

    int count = -1;
    const stencil_status counted = stencil_device_get_count(&count);
    assert_int_equal(rmdir(empty), 0);
    assert_refused(counted, STENCIL_ERROR_NO_DEVICE, "no OpenCL platform", "install");
    assert_int_equal(count, 0);

    stencil_device *device = (stencil_device *)&count;
    assert_refused(stencil_device_describe(0, &device), STENCIL_ERROR_NO_DEVICE, "install");
    assert_null(device);
    stencil_context *context = (stencil_context *)&count;
    assert_refused(stencil_context_create(NULL, &context), STENCIL_ERROR_NO_DEVICE, "install");
    assert_null(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_a_device_says_what_to_install),
    };
    return run_tap(tests, NULL, NULL);
}
