/* What the importer infers from a file as a whole, and what it leaves out. */
#include "base/portable.h"
#include "formats/btcpp_files.h"

#include <stdio.h>

static void import_around(const char *file, const char *part) {
    char text[1000];
    const char *gap = strchr(file, '%');
    snprintf(text, sizeof text, "%.*s%s%s", (int)(gap - file), file, part, gap + 1);
    import(text);
}

static const char *type_of_node(uint32_t index) {
    bosk_node_info node;
    OK(bosk_get_node(world.forest, world.blueprint, index, &node));
    return node.type->name;
}

WORLD_TEST(a_literal_count_outlasts_a_skip_by_any_status_port) {
    import(V4(
        "<Repeat num_cycles='3'><LoopInt queue='{q}' if_empty='SKIPPED'><A/></LoopInt></Repeat>"));
    ck_assert_str_eq(type_of_node(1), "reactive_repeat");
    import(V4("<Repeat num_cycles='2'><BlackboardCheckInt value_A='{a}' value_B='1' "
              "return_on_mismatch='SKIPPED'><A/></BlackboardCheckInt></Repeat>"));
    set_keys("{a:1}");
    EXPECT_PASSES("A:s");
    set_keys("{a:2}");
    EXPECT_PASSES("=k");
    set_keys("{a:1}");
    EXPECT_PASSES("A:s =s");
}

WORLD_TEST(a_loop_is_reactive_only_if_something_below_it_may_skip) {
    static const char *const cases[][2] = {
        {"<LoopInt queue='1' if_empty='{how}'><A/></LoopInt>", "reactive_retry"},
        {"<LoopInt queue='1' if_empty='FAILURE'><A/></LoopInt>", "retry"},
        {"<BlackboardCheckInt return_on_mismatch='='><A/></BlackboardCheckInt>", "reactive_retry"},
        {"<BlackboardCheckInt return_on_mismatch='SUCCESS'><A/></BlackboardCheckInt>", "retry"},
        {"<Sequence><A/><Decorator ID='RunOnce'><B/></Decorator><C/></Sequence>", "reactive_retry"},
        {"<Control ID='Sequence'><A/><Action ID='B' _while='k'/><C/></Control>", "reactive_retry"},
        {"<Control ID='Sequence'><A/><Decorator ID='Inverter'><B/></Decorator><C/></Control>",
         "retry"},
        {"<Gate><Gate><Gate><Gate><Gate><A/></Gate></Gate></Gate></Gate></Gate>",
         "reactive_retry"}};
    OK(bosk_register(world.forest, &(bosk_type_def){"Gate", .kind = BOSK_DECORATOR}));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        import_around(V4("<RetryUntilSuccessful num_attempts='2'>%</RetryUntilSuccessful>"),
                      cases[i][0]);
        ck_assert_msg(strcmp(type_of_node(1), cases[i][1]) == 0, "%s", cases[i][0]);
    }
}

WORLD_TEST(middle_children_keep_their_place_in_the_explicit_form) {
    import(V4("<Control ID='TryCatch'><Action ID='A'/><Condition ID='X'/><Action ID='B'/><Action "
              "ID='C'/></Control>"));
    script("X", "sf");
    EXPECT_PASSES("A:s X:s B:s =s | A:s X:f C:s =f");
    import(V4("<Control ID='Switch3' variable='{k}' case_1='a' case_2='b' case_3='c'><A/><Action "
              "ID='B'/><C/><D/></Control>"));
    set_keys("{k:'b'}");
    EXPECT_PASSES("B:s =s");
}

/* The cue is in a tree that is never run. A Repeat of version 3 makes both laps in one frame. */
#define WITH_CUE \
    V3_FILE(TREE("M", "<Repeat num_cycles='2'><A/></Repeat>") \
                TREE("other", "<Sequence><A/>%<A/></Sequence>"))

WORLD_TEST(each_cue_of_version_4_tells_the_version_wherever_it_is) {
    static const char *const cues[] = {"<ScriptCondition/>",
                                       "<Precondition/>",
                                       "<SequenceWithMemory/>",
                                       "<AsyncSequence/>",
                                       "<AsyncFallback/>",
                                       "<ParallelAll/>",
                                       "<Control ID='TryCatch'/>",
                                       "<RunOnce/>",
                                       "<LoopInt/>",
                                       "<LoopDouble/>",
                                       "<LoopBool/>",
                                       "<LoopString/>",
                                       "<SkipUnlessUpdated/>",
                                       "<WaitValueUpdate/>",
                                       "<WasEntryUpdated/>",
                                       "<Parallel success_count='1'/>",
                                       "<Parallel failure_count='1'/>",
                                       "<A _skipIf='k'/>",
                                       "<A _failureIf='k'/>",
                                       "<A _successIf='k'/>",
                                       "<A _while='k'/>",
                                       "<A _onSuccess='k'/>",
                                       "<A _onFailure='k'/>",
                                       "<A _onHalted='k'/>",
                                       "<SubTree _autoremap='1'/>",
                                       "<A x='{=}'/>",
                                       "<A x='{@k}'/>"};
    for (size_t i = 0; i < COUNT_OF(cues); i++) {
        import_around(WITH_CUE, cues[i]);
        ck_assert_msg(strcmp(passes(2), "A:s | A:s =s") == 0, "%s", cues[i]);
    }
}

WORLD_TEST(what_version_3_also_has_is_no_cue) {
    static const char *const others[] = {"<Sleep seconds='1'/>",
                                         "<Parallel success_threshold='1'/>",
                                         "<A x='@k' _description='d'/>", "<RunOnce/>"};
    OK(bosk_register(world.forest, &(bosk_type_def){"RunOnce", .kind = BOSK_DECORATOR}));
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        import_around(WITH_CUE, others[i]);
        ck_assert_msg(strcmp(passes(1), "A:s A:s =s") == 0, "%s", others[i]);
    }
}

WORLD_TEST(odd_counts_and_flags_mean_what_they_do_in_the_library) {
    import(V4("<Repeat num_cycles='-1'><A/></Repeat>"));
    EXPECT_PASSES("A:s | A:s | A:s");
    import(V4("<Repeat num_cycles='-2'><A/></Repeat>"));
    EXPECT_PASSES("=s");
    import(V4("<RunOnce then_skip='false'><B/></RunOnce>"));
    script("B", "f");
    EXPECT_PASSES("B:f =f | =f");
    import(V4("<SetBlackboard output_key='copy' value='='/>"));
    set_keys("{value:3}");
    EXPECT_PASSES("=s");
    ASSERT_CONTAINS(keys_on(world.tree), "'copy':3");
}

WORLD_TEST(what_has_no_effect_gets_a_remark) {
    import(V4("<SetBlackboard output_key='' value='1'/>") "\n<root/>");
    ASSERT_CONTAINS(remarks(), "line 2: what follows </root> has no effect");
    ASSERT_CONTAINS(remarks(), "\"output_key\" is empty, so it only succeeds");
    EXPECT_PASSES("=s");
    import(
        V3_FILE(TREE("M", "<SubTree ID='S' __shared_blackboard='true' x='y'/>") TREE("S", "<A/>")));
    ASSERT_CONTAINS(remarks(), "port \"x\" has no effect on a shared blackboard");
}

WORLD_TEST(a_description_and_comments_make_one_note) {
    bosk_node_info node;
    import(V4("<!-- second --><!-- third --><A _description='first\tpart'/>"));
    OK(bosk_get_node(world.forest, world.blueprint, 1, &node));
    ck_assert_str_eq(node.note, "first\tpart\nsecond\nthird");
}

WORLD_TEST(only_xml_text_is_read_as_xml) {
    static const char wide[] = "<\0r\0/\0>\0";
    offer_file("ai/a.json", "{bosk:1, trees:{}}");
    EXPECT_BAD_IMPORT(V4_FILE("<include path='a.json'/>"), "is not a BehaviorTree.CPP file");
    EXPECT_ERROR(bosk_load(world.forest, wide, sizeof wide, NULL, &world.blueprint), BOSK_BAD_FILE,
                 "save the file as UTF-8");
}

WORLD_SUITE(formats_btcpp_cues, a_literal_count_outlasts_a_skip_by_any_status_port,
            a_loop_is_reactive_only_if_something_below_it_may_skip,
            middle_children_keep_their_place_in_the_explicit_form,
            each_cue_of_version_4_tells_the_version_wherever_it_is,
            what_version_3_also_has_is_no_cue,
            odd_counts_and_flags_mean_what_they_do_in_the_library, what_has_no_effect_gets_a_remark,
            a_description_and_comments_make_one_note, only_xml_text_is_read_as_xml)
