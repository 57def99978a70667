/* cmocka, and assertions that it lacks. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/status.h"

/* Unlike cmocka's own, these tell the static analyser that a failure does not return. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, __VA_ARGS__);                                                          \
            fputc('\n', stderr);                                                                   \
            fail();                                                                                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define SKIP(reason)                                                                               \
    do {                                                                                           \
        print_message("skipped: %s\n", reason);                                                    \
        skip();                                                                                    \
        abort();                                                                                   \
    } while (0)

/* For a call that takes `&error`. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        be_error error = {""};                                                                     \
        REQUIRE((call) == BE_OK, "%s: %s", #call, error.message);                                  \
    } while (0)

#define assert_contains(text, part)                                                                \
    REQUIRE(strstr(text, part), "\"%s\" is not in \"%s\"", part, text)

/* The call must give that status, and a message with `part` in it. */
#define assert_fails(call, status, part)                                                           \
    do {                                                                                           \
        be_error error = {""};                                                                     \
        const be_status got_ = (call);                                                             \
        REQUIRE(got_ == (status), "%s gave status %d: %s", #call, got_, error.message);            \
        assert_contains(error.message, part);                                                      \
    } while (0)

/* In double, and NaN fails. */
#define assert_near(got, want, tolerance)                                                          \
    do {                                                                                           \
        const double got_ = (got), want_ = (want);                                                 \
        REQUIRE(fabs(got_ - want_) <= (tolerance), "%s is %.17g, not %.17g", #got, got_, want_);   \
    } while (0)

#endif
