/* Declaring suites. A test that is left out of its file's SUITE() is an unused variable, and so an
 * error. */
#ifndef SUITE_H
#define SUITE_H

#include <check.h>
#include <stdbool.h>
#include <string.h>

Suite *make_suite(const char *name, const TTest *const *tests, size_t count, int repeats,
                  SFun set_up, SFun tear_down);

#define REPEATED_SUITE(name, repeats, set_up, tear_down, ...) \
    Suite *name##_suite(void); \
    Suite *name##_suite(void) { \
        const TTest *const tests[] = {__VA_ARGS__}; \
        size_t count = sizeof tests / sizeof(const TTest *); \
        return make_suite(#name, tests, count, repeats, set_up, tear_down); \
    }

#define SUITE(name, ...) REPEATED_SUITE(name, 1, NULL, NULL, __VA_ARGS__)

#define ASSERT_CONTAINS(text, part) \
    ck_assert_msg(strstr((text), (part)), "<%.1500s> lacks <%s>", (text), (part))

#endif
