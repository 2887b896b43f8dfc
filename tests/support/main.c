/* Runs the suites. CK_RUN_SUITE=forest_commands picks one, and CK_FORK=no suits a debugger. */
#include "support/suite.h"

#include <stdlib.h>

#define SUITE_FILE(name) Suite *name##_suite(void);
#include "suites.inc"
#undef SUITE_FILE

Suite *make_suite(const char *name, const TTest *const *tests, size_t count, int repeats,
                  SFun set_up, SFun tear_down) {
    Suite *suite = suite_create(name);
    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, set_up, tear_down);
    for (size_t i = 0; i < count; i++)
        tcase_add_loop_test(cases, tests[i], 0, repeats);
    suite_add_tcase(suite, cases);
    return suite;
}

int main(void) {
    SRunner *runner = srunner_create(NULL);
#define SUITE_FILE(name) srunner_add_suite(runner, name##_suite());
#include "suites.inc"
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
