/* Importing BehaviorTree.CPP's XML. */
#include "formats/btcpp_files.h"

WORLD_TEST(yielding_controls_rest_after_an_instant_child) {
    import(V4("<AsyncSequence><X/><A/><B/></AsyncSequence>"));
    script("A", "rs");
    EXPECT_PASSES("X:s | A:r | A:s B:s =s");
    import(V4("<SequenceWithMemory><X/><Y/></SequenceWithMemory>"));
    script("Y", "fs");
    EXPECT_PASSES("X:s | Y:f =f | Y:s =s");
}

WORLD_TEST(a_parallel_tries_a_skipped_child_again) {
    import(V4("<Parallel success_count='2'><A/><B _skipIf='!go'/></Parallel>"));
    EXPECT_PASSES("A:s | -");
    set_keys("{go:true}");
    EXPECT_PASSES("B:s =s");
    import(V4("<ParallelAll max_failures='2'><AlwaysFailure/><A/></ParallelAll>"));
    script("A", "rs");
    EXPECT_PASSES("A:r | A:s =s");
}

WORLD_TEST(reactive_branches_are_halted_before_the_next_starts) {
    import(V4("<WhileDoElse><X/><A/><Switch2 variable='{m}' case_1='1.0' "
              "case_2='{other}'><B/><C/><D/></Switch2></WhileDoElse>"));
    script("X", "sfff");
    script("A", "r");
    script("D", "r");
    EXPECT_PASSES("X:s A:r | X:f !A D:r");
    set_keys("{m:'1'}");
    EXPECT_PASSES("X:f !D B:s =s");
}

WORLD_TEST(a_count_that_drops_halts_the_child_and_a_skip_keeps_the_count) {
    import(V4("<Repeat num_cycles='{n}'><A _skipIf='off'/></Repeat>"));
    set_keys("{n:3}");
    script("A", "srssr");
    EXPECT_PASSES("A:s | A:r");
    set_keys("{n:1}");
    EXPECT_PASSES("!A =s");
    set_keys("{n:2}");
    EXPECT_PASSES("A:s");
    set_keys("{off:true}");
    EXPECT_PASSES("=k");
    set_keys("{off:false}");
    EXPECT_PASSES("A:s =s");
}

WORLD_TEST(try_catch_fails_after_its_last_child) {
    import(V4("<TryCatch><A/><B/><C/></TryCatch>"));
    script("B", "sf");
    script("C", "rs");
    EXPECT_PASSES("A:s B:s =s | A:s B:f C:r | C:s =f");
    import(V4("<TryCatch><A _skipIf='true'/><C/></TryCatch>"));
    EXPECT_PASSES("=k");
}

WORLD_TEST(timed_nodes_count_milliseconds_of_the_trees_clock) {
    script("A", "r");
    import(V4("<Timeout msec='2000'><A/></Timeout>"));
    EXPECT_PASSES("A:r | A:r | !A =f");
    import(V4("<Timeout msec='0'><Timeout msec='{none}'><A/></Timeout></Timeout>"));
    set_keys("{none:0}");
    EXPECT_PASSES("A:r | A:r | A:r");
    import(V4("<Sequence><Sleep msec='0'/><Delay delay_msec='{ms}'><B/></Delay><Sleep "
              "msec='1000.9'/></Sequence>"));
    set_keys("{ms:'1500'}");
    EXPECT_PASSES("- | - | B:s | =s");
}

WORLD_TEST(loops_start_their_lists_over) {
    import(V4("<LoopInt queue='4;5' value='{v}'><Script code='sum += v'/></LoopInt>"));
    set_keys("{sum:0}");
    EXPECT_PASSES("- | - | =s | -");
    EXPECT_KEYS("{'v':4,'sum':13}");
    import(V4("<LoopString queue='{q}' value='{v}' if_empty='SKIPPED'><A/></LoopString>"));
    set_keys("{q:['a', 'b']}");
    script("A", "fs");
    EXPECT_PASSES("A:f =f");
    script("A", "s");
    EXPECT_PASSES("A:s | A:s | =k");
    EXPECT_KEYS("{'q':['a','b'],'v':'b'}");
    import(V4("<LoopInt queue='{q}' value='{v}'><Script code='sum += v'/></LoopInt>"));
    set_keys("{q:'1;2', sum:0}");
    EXPECT_PASSES("- | - | =s | -");
    ASSERT_CONTAINS(keys_on(world.tree), "'sum':4");
    set_keys("{q:'1;x'}");
    ASSERT_CONTAINS(passes(1), "=e");
}

WORLD_TEST(the_updated_nodes_count_writes_even_of_the_same_value) {
    import(V4("<SkipUnlessUpdated entry='{k}'><A/></SkipUnlessUpdated>"));
    script("A", "rss");
    EXPECT_PASSES("=k");
    set_keys("{k:1}");
    EXPECT_PASSES("A:r | A:s =s | =k");
    set_keys("{k:1}");
    EXPECT_PASSES("A:s =s");
    import(V4("<Sequence><WaitValueUpdate entry='k'><B/></WaitValueUpdate><WasEntryUpdated "
              "entry='j'/><UnsetBlackboard key='k'/></Sequence>"));
    set_keys("{k:'a', j:1}");
    EXPECT_PASSES("B:s =s | - | -");
    EXPECT_KEYS("{'j':1}");
    set_keys("{k:'a'}");
    EXPECT_PASSES("B:s =f");
}

WORLD_TEST(conditions_run_in_the_librarys_order) {
    import(V4("<Sequence _while='go' _successIf='done' _onSuccess=\"log += 's'\" _post=\"log += "
              "'p'\" _onHalted=\"log += 'H'\"><A _onHalted=\"log += 'h'\"/></Sequence>"));
    set_keys("{go:true, log:''}");
    script("A", "r");
    EXPECT_PASSES("A:r");
    set_keys("{go:false, done:true}");
    EXPECT_PASSES("!A =k | =s");
    ASSERT_CONTAINS(keys_on(world.tree), "'log':'hHsp'");
    import(V4("<Precondition if='go' else='{how}'><B/></Precondition>"));
    set_keys("{how:'RUNNING'}");
    EXPECT_PASSES("-");
    set_keys("{how:'SUCCESS'}");
    EXPECT_PASSES("=s");
}

WORLD_TEST(text_is_read_as_the_type_that_an_entry_has) {
    const bosk_value red = bosk_integer(7);
    OK(bosk_define(world.forest, "RED", &red));
    import(
        V4("<Sequence><Script code=\"n := 1; n = '19'; null := RED; s := 'RED'\"/><SetBlackboard "
           "output_key='m' value='2'/><SetBlackboard output_key='{s}' value='3'/>"
           "<Switch2 variable='{null}' case_1='1' case_2='RED'><A/><B/><C/></Switch2></Sequence>"));
    set_keys("{m:0}");
    EXPECT_PASSES("B:s =s");
    EXPECT_KEYS("{'n':19,'null':7,'s':'RED','m':2,'RED':'3'}");
}

WORLD_TEST(version_3_never_yields_and_rewinds_a_star_on_halt) {
    import(V3("<ReactiveSequence><X/><SequenceStar><Repeat "
              "num_cycles='2'><A/></Repeat><B/></SequenceStar></ReactiveSequence>"));
    script("X", "ssfs");
    script("B", "fr");
    EXPECT_PASSES("X:s A:s A:s B:f =f | X:s B:r | X:f !B =f | X:s A:s A:s B:f =f");
    import(V3("<RetryUntilSuccesful num_attempts='${n}'><B/></RetryUntilSuccesful>"));
    set_keys("{n:'2'}");
    script("B", "f");
    EXPECT_PASSES("B:f B:f =f");
}

WORLD_TEST(a_version_3_parallel_counts_a_result_only_when_it_reaches_it) {
    import(V3("<Parallel success_threshold='2' failure_threshold='2'><A/><B/><C/></Parallel>"));
    script("A", "rs");
    script("B", "r");
    EXPECT_PASSES("A:r B:r C:s | A:s B:r !B =s");
    import(V4("<Parallel success_count='2' failure_count='2'><A/><B/><C/></Parallel>"));
    EXPECT_PASSES("A:r B:r C:s | A:s !B =s");
}

#define BUMP TREE("S", "<SetBlackboard output_key='out' value='{in}'/>")

WORLD_TEST(version_3_has_its_own_ways_to_pass_keys) {
    import(V3_FILE(TREE(
        "M",
        "<Sequence><SubTree ID='S' in='a' out='b'/><SubTreePlus ID='S' in='5' out='{c}'/><SubTree "
        "ID='S' __shared_blackboard='true'/><Action ID='T'/></Sequence>")
                       TREE("T", "<SetBlackboard output_key='out' value='{in}'/>") BUMP));
    set_keys("{a:1, in:2}");
    EXPECT_PASSES("=s");
    EXPECT_KEYS("{'a':1,'b':1,'c':'5','in':2,'out':2}");
}

WORLD_TEST(a_blackboard_check_looks_again_in_every_frame) {
    import(V3("<BlackboardCheckInt value_A='{a}' value_B='{b}' "
              "return_on_mismatch='SUCCESS'><A/></BlackboardCheckInt>"));
    script("A", "r");
    EXPECT_PASSES("=s");
    set_keys("{a:1, b:'1'}");
    EXPECT_PASSES("A:r");
    set_keys("{a:2}");
    EXPECT_PASSES("!A =s");
    import(V3("<BlackboardCheckBool value_A='' value_B='' "
              "return_on_mismatch=''><A/></BlackboardCheckBool>"));
    EXPECT_PASSES("=f");
}

WORLD_TEST(a_file_without_a_version_is_of_version_4_if_it_needs_to_be) {
    import(V3("<Repeat num_cycles='2'><A _post='n := 1'/></Repeat>"));
    EXPECT_PASSES("A:s | A:s =s");
}

#define MODEL(ports) "<TreeNodesModel><SubTree ID='S'>" ports "</SubTree></TreeNodesModel>"

WORLD_TEST(the_model_gives_a_subtree_its_defaults) {
    import(V4_FILE(TREE("M", "<SubTree ID='S' unused='{nowhere}'/>") BUMP MODEL(
        "<input_port name='in' default='2.5'/><output_port name='out' default='{result}'/>")));
    EXPECT_PASSES("=s");
    EXPECT_KEYS("{'result':2.5}");
    EXPECT_BAD_IMPORT(V4_FILE(TREE("M", "<SubTree ID='S'/>") BUMP MODEL("<input_port name='in'/>")),
                      "the port \"in\" with no default");
}

WORLD_TEST(includes_are_relative_and_share_one_set_of_trees) {
    offer_file("ai/parts/a.xml", "<root><include path='../b.xml'/>" TREE("S", "<SubTree ID='T'/>")
                                     TREE("U", "<A/>") "</root>");
    offer_file("ai/b.xml", "<root>" TREE("T", "<SubTree ID='U'/>") "</root>");
    offer_file("package://nav/c.xml", "<root/>");
    import(V4_FILE("<include path='./parts/a.xml'/><include path='b.xml'/><include ros_pkg='nav' "
                   "path='c.xml'/>" TREE("M", "<SubTree ID='S'/>") TREE("U", "<B/>")));
    EXPECT_PASSES("B:s =s");
    ASSERT_CONTAINS(remarks(), "replaces the tree with the same ID on line 1 of ai/parts/a.xml");
    EXPECT_ERROR(try_import(V4_FILE("\n<include path='gone.xml'/>"), NULL), BOSK_MISSING,
                 "ai/top: line 2: include: the file \"ai/gone.xml\" was not found");
    offer_file("ai/ring.xml", "<root><include path='top'/></root>");
    EXPECT_BAD_IMPORT(V4_FILE("<include path='ring.xml'/>"),
                      "ai/ring.xml: line 1: the includes form a cycle");
}

WORLD_TEST(a_native_file_can_use_an_xml_file_as_a_subtree) {
    offer_file("ai/b.xml", "<root>" TREE("T", "<A/>") "</root>");
    offer_file("ai/a.xml", V4_FILE("<include path='b.xml'/>" TREE("M", "<SubTree ID='T'/>")));
    import("{bosk:1, trees:{M:{root:{type:'subtree', params:{file:'a.xml'}}}}}");
    EXPECT_PASSES("A:s =s");
}

static bosk_answer check_ports(bosk_context *context) {
    const bosk_value *params = context->params;
    ck_assert(params[0].integer == 2 && params[1].vector[2] == -3 && params[2].number == 4);
    return bosk_output(context, 3, &params[0]);
}

WORLD_TEST(a_hosts_ports_are_read_as_the_types_it_declares) {
    static const bosk_param_def ports[] = {
        {"n", .type = BOSK_INTEGER},
        {"goal", .type = BOSK_VECTOR},
        {"speed", .type = BOSK_NUMBER, .default_value = {.number = 4}},
        {"out", .type = BOSK_KEY, .flags = BOSK_OUTPUT}};
    OK(bosk_register(world.forest, &(bosk_type_def){"Sleep", .params = ports, .param_count = 4,
                                                    .on_step = check_ports}));
    import(V4("<Condition ID='Sleep' n='2.9' goal='1;0.5;-3' speed='' out=' {=} ' _uid='3'/>"));
    EXPECT_PASSES("=s");
    EXPECT_KEYS("{'out':2}");
    EXPECT_BAD_IMPORT(V4("<Sleep sped='1'/>"),
                      "has no parameter \"sped\"; did you mean \"speed\"?");
}

WORLD_TEST(mistakes_name_the_line_and_break_only_their_tree) {
    EXPECT_BAD_IMPORT(V4("\n<Repeat num_cycle='2'><A/></Repeat>"),
                      "ai/top: line 2: tree \"M\", node \"Repeat\": Repeat has no port "
                      "\"num_cycle\"; did you mean \"num_cycles\"?");
    EXPECT_BAD_IMPORT(V4("<Repeat><A/></Repeat>"), "port \"num_cycles\" is missing");
    EXPECT_BAD_IMPORT(V4("<Sleep msec='soon'/>"), "must be an integer or a {key}");
    EXPECT_BAD_IMPORT(V4("<Inverter/>"), "Inverter takes 1 child, but has 0");
    EXPECT_BAD_IMPORT(V4("<Parallel success_count='2'><A/></Parallel>"), "only 1 children");
    EXPECT_BAD_IMPORT(V4("<A/><B/>"), "holds exactly 1 node, but this has 2");
    EXPECT_BAD_IMPORT(V4("<A ID='B'/>"), "take an ID");
    EXPECT_BAD_IMPORT(V4("<Action/>"), "it needs an ID");
    EXPECT_BAD_IMPORT(V4("<Script code='a +'/>"), "column 4 of \"a +\"");
    EXPECT_BAD_IMPORT(V4("<SubTree ID='M'/>"), "the subtrees form a cycle");
    EXPECT_BAD_IMPORT(V4("<TryCatch catch_on_halt='true'><A/><B/></TryCatch>"), "not supported");
    EXPECT_BAD_IMPORT(V3("<ManualSelector><A/></ManualSelector>"), "does not support");
    EXPECT_BAD_IMPORT(V4_FILE(TREE("N", "<A/>")),
                      "line 1: main_tree_to_execute: there is no tree called \"M\"");
    EXPECT_BAD_IMPORT("<root><BehaviorTree><A/></BehaviorTree>" TREE("N", "<A/>") "</root>",
                      "needs an ID");
    EXPECT_BAD_IMPORT("<html/>", "this is not a BehaviorTree.CPP file");
    OK(try_import(V4_FILE(TREE("N", "<Inverter/>") TREE("M", "<A/>")), NULL));
}

WORLD_TEST(xml_is_taken_as_leniently_as_the_library_takes_it) {
    import("\xEF\xBB\xBF\r\n<?xml version='1.0' encoding='latin-1'?>\r\n<!DOCTYPE root SYSTEM "
           "'x.dtd'>" V4(
               "stray & <![CDATA[<B/>]]><!-- a -- b \xE9 --><!-- ==== -->< Script name='守卫 &x; "
               "&#65;&lt;\r\n\"'code='r := 1 < 2 && 3 > 2'></Script x>") "</root>");
    bosk_node_info node;
    OK(bosk_get_node(world.forest, world.blueprint, 1, &node));
    ck_assert_str_eq(node.name, "守卫 &x; A<\n\"");
    ck_assert_str_eq(node.note, "a -- b ?");
    EXPECT_PASSES("=s");
    EXPECT_KEYS("{'r':true}");
}

WORLD_TEST(malformed_xml_is_refused_on_the_right_line) {
    EXPECT_BAD_IMPORT("<root>\r\n<!--\r\n-->\r\n<A b='\n\n'>\n</root>",
                      "line 7: the element \"A\" of line 4 is not closed");
    EXPECT_BAD_IMPORT("<root>\n<A b='/></root>", "line 2: this quote is never closed");
    EXPECT_BAD_IMPORT("<root>\n<!-- </root>", "line 2: this comment is never closed");
    EXPECT_BAD_IMPORT("<root>\n<A b=1/></root>", "line 2: malformed XML");
    EXPECT_BAD_IMPORT("<root a='1' a='2'/>", "duplicate attribute");
    EXPECT_BAD_IMPORT("<root/>\nmore", "line 2: more text follows");
    EXPECT_BAD_IMPORT("<!-- x --><?xml version='1.0'?><root/>", "must come before all else");
    EXPECT_BAD_IMPORT("<root>\n<A name='caf\xE9'/></root>", "line 2: this is not UTF-8");
}

WORLD_TEST(entities_are_never_expanded) {
    import("<!DOCTYPE root [<!ENTITY e SYSTEM 'README.md'><!ENTITY i 'text'>]>" V4(
        "<A name='&e;&i;'/>"));
    EXPECT_PASSES("&e;&i;:s =s");
}

WORLD_TEST(text_in_a_condition_is_read_by_its_meaning) {
    import(V4_FILE(TREE("M", "<SubTree ID='S' dry='false'/>") TREE("S", "<A _skipIf='dry'/>")));
    EXPECT_PASSES("A:s =s");
    import(V4("<Sequence><SetBlackboard output_key='k' value='0'/><A _while='!k'/><B "
              "_while='!(k)'/><C _skipIf='(k || 0) || 1 &amp;&amp; k'/><Script code='copy := k; "
              "either := k || k'/></Sequence>"));
    EXPECT_PASSES("A:s B:s C:s =s");
    EXPECT_KEYS("{'k':'0','copy':'0','either':false}");
}

WORLD_TEST(a_key_may_hold_an_enum_by_its_name) {
    const bosk_value blue = bosk_integer(2);
    OK(bosk_define(world.forest, "BLUE", &blue));
    import(V4("<Switch2 variable='{c}' case_1='1' case_2='BLUE'><A/><B _while='c == BLUE' "
              "_skipIf='BLUE != c'/><C/></Switch2>"));
    EXPECT_PASSES("C:s =s");
    set_keys("{c:'BLUE'}");
    EXPECT_PASSES("B:s =s");
    set_keys("{c:2}");
    EXPECT_PASSES("B:s =s");
}

WORLD_TEST(each_file_keeps_the_version_that_it_states) {
    offer_file("ai/old.xml", "<root BTCPP_format='3'>" TREE("T", "<SubTree ID='S' in='a' out='b'/>")
                                 BUMP "</root>");
    import(V4_FILE("<include path='old.xml'/>" TREE(
        "M", "<SubTree ID='T' _autoremap='true' __shared_blackboard='true'/>")));
    ASSERT_CONTAINS(remarks(), "__shared_blackboard has no effect in version 4");
    set_keys("{a:1}");
    EXPECT_PASSES("=s");
    EXPECT_KEYS("{'a':1,'b':1}");
}

#define TWICE_AFTER(node) V3("<Repeat num_cycles='2'><Sequence>" node "<A/></Sequence></Repeat>")

WORLD_TEST(any_node_or_port_of_version_4_tells_the_version) {
    const char *const files[] = {TWICE_AFTER("<Sleep msec='0'/>"),
                                 TWICE_AFTER("<UnsetBlackboard key='k'/>"),
                                 TWICE_AFTER("<Action ID='Script' code='1'/>"),
                                 TWICE_AFTER("<SetBlackboard output_key='@k' value='1'/>")};
    for (size_t i = 0; i < 4; i++) {
        import(files[i]);
        EXPECT_PASSES("A:s | A:s =s");
    }
    EXPECT_BAD_IMPORT(V3("<Parallel><A/></Parallel>"), "\"success_threshold\" is missing");
}

WORLD_TEST(a_literal_count_outlasts_a_skip_in_the_explicit_form) {
    import(V4("<Repeat num_cycles='2'><Decorator ID='Precondition' if='!off' "
              "else='SKIPPED'><A/></Decorator></Repeat>"));
    EXPECT_PASSES("A:s");
    set_keys("{off:true}");
    EXPECT_PASSES("=k");
    set_keys("{off:false}");
    EXPECT_PASSES("A:s =s");
}

#define CHECK(type, second) \
    V3("<BlackboardCheck" type " value_A='{a}' value_B=\"" second "\"><A/></BlackboardCheck" type \
       ">")

WORLD_TEST(a_blackboard_check_reads_both_sides_as_its_type) {
    const char *const cases[][3] = {{CHECK("Double", "{b}"), "{a:'1.0', b:'1'}", "A:s =s"},
                                    {CHECK("Double", "{b}"), "{a:'x', b:'x'}", "=f"},
                                    {CHECK("Bool", "{b}"), "{a:'true', b:'1'}", "A:s =s"},
                                    {CHECK("Bool", "{b}"), "{a:'false', b:0}", "A:s =s"},
                                    {CHECK("Bool", "{b}"), "{a:'true', b:'0'}", "=f"},
                                    {CHECK("String", "{b}"), "{a:'1.0', b:'1'}", "=f"},
                                    {CHECK("Int", "2.9"), "{a:'2.1'}", "A:s =s"}};
    for (size_t i = 0; i < 7; i++) {
        import(cases[i][0]);
        set_keys(cases[i][1]);
        EXPECT_PASSES(cases[i][2]);
    }
}

WORLD_TEST(text_may_hold_an_apostrophe) {
    import(V3("<Sequence><SetBlackboard output_key='a' value=\"it's\"/><BlackboardCheckString "
              "value_A='{a}' value_B=\"it's\"><Switch2 variable='{a}' case_1='{b}' "
              "case_2=\"it's\"><A/><B/><C/></Switch2></BlackboardCheckString></Sequence>"));
    EXPECT_PASSES("B:s =s");
}

#define SET_AND_REPEAT \
    "<Sequence><SetBlackboard output_key='n' value='2.9'/><Repeat " \
    "num_cycles='{n}'><A/></Repeat></Sequence>"

WORLD_TEST(a_count_from_a_key_drops_its_fraction_and_must_be_set) {
    import(V4(SET_AND_REPEAT));
    EXPECT_PASSES("A:s | A:s =s");
    import(V3(SET_AND_REPEAT));
    EXPECT_PASSES("A:s A:s =s");
    import(V4("<Parallel success_count='{n}'><A/></Parallel>"));
    ASSERT_CONTAINS(passes(1), "=e");
}

WORLD_TEST(what_would_mean_something_else_in_bosk_is_told) {
    EXPECT_BAD_IMPORT(V4("<SetBlackboard output_key='forest.density' value='1'/>"),
                      "the key \"forest.density\" needs another name");
    EXPECT_BAD_IMPORT(V4("<Sleep msec='{node.ms}'/>"), "needs another name");
    OK(try_import(V4("<Action ID='skip'/>"), NULL));
    ASSERT_CONTAINS(remarks(), "the host has no type \"skip\", so it runs as Bosk's own");
}

WORLD_TEST(errors_use_the_files_own_words) {
    EXPECT_BAD_IMPORT(V4("<TryCatch catch_on_halt='1'><A/><B/></TryCatch>"), "node \"TryCatch\"");
    EXPECT_BAD_IMPORT(V4("<A name='lbl' _onSuccess='a:=('/>"),
                      "node \"lbl\": parameter \"_onSuccess\"");
    EXPECT_BAD_IMPORT(V4("<Script code=''/>"), "node \"Script\": port \"code\" is empty");
    EXPECT_BAD_IMPORT(V4("<Repeat num_cycles=''><A/></Repeat>"), "\"num_cycles\" is empty");
    EXPECT_BAD_IMPORT(V4("<set key='k' value='1' parse='maybe'/>"), "must be a boolean");
    ck_assert_ptr_null(strstr(bosk_last_error(world.forest), "\"expr\""));
}

WORLD_SUITE(
    formats_btcpp, yielding_controls_rest_after_an_instant_child,
    a_parallel_tries_a_skipped_child_again, reactive_branches_are_halted_before_the_next_starts,
    a_count_that_drops_halts_the_child_and_a_skip_keeps_the_count,
    try_catch_fails_after_its_last_child, timed_nodes_count_milliseconds_of_the_trees_clock,
    loops_start_their_lists_over, the_updated_nodes_count_writes_even_of_the_same_value,
    conditions_run_in_the_librarys_order, text_is_read_as_the_type_that_an_entry_has,
    version_3_never_yields_and_rewinds_a_star_on_halt,
    a_version_3_parallel_counts_a_result_only_when_it_reaches_it,
    version_3_has_its_own_ways_to_pass_keys, a_blackboard_check_looks_again_in_every_frame,
    a_file_without_a_version_is_of_version_4_if_it_needs_to_be,
    the_model_gives_a_subtree_its_defaults, includes_are_relative_and_share_one_set_of_trees,
    a_native_file_can_use_an_xml_file_as_a_subtree, a_hosts_ports_are_read_as_the_types_it_declares,
    mistakes_name_the_line_and_break_only_their_tree,
    xml_is_taken_as_leniently_as_the_library_takes_it, malformed_xml_is_refused_on_the_right_line,
    entities_are_never_expanded, text_in_a_condition_is_read_by_its_meaning,
    a_key_may_hold_an_enum_by_its_name, each_file_keeps_the_version_that_it_states,
    any_node_or_port_of_version_4_tells_the_version,
    a_literal_count_outlasts_a_skip_in_the_explicit_form,
    a_blackboard_check_reads_both_sides_as_its_type, text_may_hold_an_apostrophe,
    a_count_from_a_key_drops_its_fraction_and_must_be_set,
    what_would_mean_something_else_in_bosk_is_told, errors_use_the_files_own_words)
