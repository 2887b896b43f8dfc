/* The sample programs for snapshots and for reloading. */
#include "support/shell.h"
#include "support/suite.h"

START_TEST(the_snapshot_sample_loads_and_rolls_back) {
    EXPECT_RUN("sample-snapshots", 0,
               "Ada is at depth 1.\nLoaded Ada is at depth 2.\nLoaded Ada is at depth 3.\n"
               "After a rollback the forests are alike.\nLoaded Ada is at depth 2.\n");
}

START_TEST(the_reload_sample_keeps_its_wait) {
    EXPECT_RUN("sample-reloading", 0,
               "did you mean \"wait\"?\nFrame 3: Go away.\nFrame 4: Hey!\nFrame 4: Halt!\n");
}

REPEATED_SUITE(snapshot_samples, 1, open_scratch, close_scratch,
               the_snapshot_sample_loads_and_rolls_back, the_reload_sample_keeps_its_wait)
