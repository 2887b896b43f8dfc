/* The short programs in samples/features/. */
#include "support/shell.h"
#include "support/suite.h"

START_TEST(a_paced_walker_keeps_up) {
    EXPECT_RUN("sample-pacing", 0, "far: 2.0 m in 6 turns\nnear: 2.0 m in 60 turns\nslowed: 1.0 m");
}

START_TEST(a_budget_is_shared_out) {
    EXPECT_RUN("sample-budget", 0, "boss had 10 turns, the first minion 3 and the last 3. 700 are");
}

START_TEST(scouts_report_in_order) {
    EXPECT_RUN("sample-threads", 0, "found by 5681\nfound by 6698\nfound by 7066\nfound by 8594\n");
}

REPEATED_SUITE(cli_samples, 1, open_scratch, close_scratch, a_paced_walker_keeps_up,
               a_budget_is_shared_out, scouts_report_in_order)
