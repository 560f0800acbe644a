/* What the fuzz targets share. Each defines exercise(), and target.c makes libFuzzer's entry point
 * of it. A target aborts when a reader breaks a promise of its header. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <stencil/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads the file, as far as it can be read. Floating-point exceptions trap meanwhile. */
void exercise(const char *path);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void require(bool holds, const char *promise);

/* Whether a call on the file succeeded. A refusal must blame the file, and name it. */
bool accepted(stencil_status status);

void require_finite(int64_t count, const double *values);

#endif
