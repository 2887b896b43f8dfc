/* The limit on how much `bosk check` compiles. */
#include "support/shell.h"
#include "support/suite.h"

#include <stdio.h>

/* Writes so many trees, each of which uses one of 50,000 nodes. */
static void write_sharers(int count) {
    FILE *file = fopen(scratch_path("shared.xml"), "w");
    fputs("<root BTCPP_format='4'><BehaviorTree ID='big'><Sequence>", file);
    for (int i = 0; i < 50000; i++)
        fputs("<Act/>", file);
    fputs("</Sequence></BehaviorTree>", file);
    for (int i = 0; i < count; i++)
        fprintf(file, "<BehaviorTree ID='%d'><SubTree ID='big'/></BehaviorTree>", i);
    fputs("</root>", file);
    fclose(file);
}

START_TEST(too_much_to_check_is_refused_before_any_is_compiled) {
    write_sharers(2);
    EXPECT_RUN("bosk check $T/shared.xml", 0, "ok, 3 trees, 150005 nodes");
    write_sharers(50000);
    EXPECT_RUN("bosk check $T/shared.xml", 1, "more than 50000000 nodes in all");
}

REPEATED_SUITE(limits_check, 1, open_scratch, close_scratch,
               too_much_to_check_is_refused_before_any_is_compiled)
