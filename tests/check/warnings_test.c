/* What loads, but is probably a slip. */
#include "support/checking.h"

#define EXPECT_WARNING(notation, start) EXPECT_FINDING(version_2(SHARED, notation), start)
#define EXPECT_NONE(notation) EXPECT_FINDINGS(version_2(SHARED, notation), "")

static const char SHARED[] = "keys:{k:{}, out:{output:true}, far:{scope:'board'}},"
                             "signals:{hit:{}, blip:{expires:1}}";

WORLD_TEST(a_branch_that_can_never_run) {
    EXPECT_WARNING("selector(X wait{seconds:1} A B)",
                   "W <A> this branch can never run, because 'wait' before it never fails");
    EXPECT_WARNING("sequence(run_forever#idle A)",
                   "W <A> this branch can never run, because 'idle' before it never ends");
    EXPECT_WARNING("finally(A run_forever)", "W <run_forever> this clean-up never ends");
    EXPECT_WARNING("sequence(repeat(A) B)",
                   "W <B> this branch can never run, because 'repeat' before it never succeeds");
    EXPECT_WARNING("reactive_selector(force_success(timeout{seconds:1}(A)) B)", "W <B>");
    EXPECT_WARNING(
        "selector(subtree{tree:'s'} B); s = sequence(set{key:'out', value:1} inverter(fail))",
        "W <B>");
    EXPECT_WARNING("sequence(condition{if:'k && 1 > 2'} A)", "W <A>");
    EXPECT_WARNING("guard{if:'true', invert:true}(A)",
                   "W <A> this branch can never run, because its guard");
    EXPECT_WARNING("if_else{if:'1'}(A B)",
                   "W <B> this branch can never run, because the test is always true");
    EXPECT_WARNING("switch{value:{key:'k'}, cases:{expr:'[1, 2, 1]'}}(A B C)", "W <C>");
    EXPECT_NONE("selector(wait{seconds:1, policy:'failure'} guard{if:'k'}(run_forever) "
                "repeat{times:2}(A) B)");
    EXPECT_NONE("selector(force_success(timeout{seconds:1}(once(A))) B)");
    EXPECT_NONE("selector(subtree{override:'job', tree:'s'} B); s = succeed");
    EXPECT_NONE("selector(script{code:'k', test:true} wait{seconds:1, policy:{key:'k'}} B)");
}

WORLD_TEST(a_guard_that_could_abort_nothing) {
    EXPECT_WARNING(
        "sequence(guard{if:'k', abort:'lower'}(A) B)",
        "W <lower> this guard could abort nothing, because no selector above it has a later child");
    EXPECT_WARNING("selector(B guard{if:'k', abort:'lower'}(A))", "W <lower>");
    EXPECT_WARNING("guard{if:'k', abort:'self'}(log{message:1})",
                   "W <self> this guard could abort nothing, because its child ends at once");
    EXPECT_NONE("selector(B guard{if:'k', abort:'both'}(A))");
    EXPECT_NONE("random_selector(B guard{if:'k', abort:'lower'}(A))");
    EXPECT_NONE(
        "selector(subtree{tree:'s'} B subtree{tree:'s'}); s = guard{if:'k', abort:'lower'}(A)");
    EXPECT_WARNING("subtree{tree:'s'}; s = guard{if:'k', abort:'lower'}(A)", "W <lower>");
}

WORLD_TEST(a_signal_that_is_tested_but_never_taken) {
    EXPECT_WARNING("guard{if:'k || signalled(`hit`)'}(A)",
                   "W <signalled> the signal 'hit' is tested but never taken");
    EXPECT_WARNING("guard{if:'signalled(`hit`)'}(wait_fresh_signal{signal:'hit'})",
                   "W <signalled>");
    EXPECT_NONE("guard{if:'signalled(`hit`)'}(subtree{tree:'s'}); s = wait_signal{signal:'hit'}");
    EXPECT_NONE("guard{if:'signalled(`blip`)'}(A)");
    EXPECT_NONE("guard{if:'signalled(`hit`)'}(subtree{override:'react'})");
}

WORLD_TEST(a_key_that_is_written_but_never_read) {
    EXPECT_WARNING("set{key:'k', value:1}",
                   "W <k> the key 'k' is written but never read; if it is for the game");
    EXPECT_NONE("sequence(set{key:'out', value:1} set{key:'far', value:1} clear{key:'k'})");
    EXPECT_NONE("sequence(subtree{tree:'s'}{found:{key:'k'}} key_condition{key:'k'});"
                "s = {keys:{found:{}}} set{key:'found', value:1}");
    EXPECT_WARNING("subtree{tree:'s'}; s = {keys:{found:{}}} set{key:'found', value:1}",
                   "W <found>");
    EXPECT_WARNING("{keys:{hp:{}}} subtree{tree:'s'}; s = {keys:{hp:{}}} condition{if:'hp'}",
                   "W <hp> the key 'hp' is read but never set; it is private here");
    EXPECT_WARNING(
        "sequence(is_overridden{slot:'ordr'} subtree{override:'order'})",
        "W <ordr> parameter 'slot': no subtree has the override 'ordr'; did you mean 'order'?");
}

static bosk_answer offer_nothing(bosk_context *context) {
    (void)context;
    return BOSK_DONE;
}

WORLD_TEST(an_expression_that_does_not_do_what_it_seems_to) {
    static const char JOB[] = "keys:{job:{type:['idle', 'haul']}}";
    EXPECT_WARNING("script{code:'k + 1'}", "W <k + 1> parameter 'code': it does nothing");
    EXPECT_WARNING("state_machine(A#a B#b transition{to:'b', after:1, code:'k == 1'})",
                   "W <k == 1>");
    OK(bosk_register_source(world.forest, "spots", offer_nothing));
    EXPECT_WARNING(
        "find_best{key:'out', source:'spots'}(score_by{value:'candidate_distance()'})",
        "W <candidate_distance()> parameter 'value': every distance above 1 scores alike");
    EXPECT_WARNING("condition{if:'k == `idle` || `haul`'}",
                   "W <'haul'> parameter 'if': the string 'haul' is a test by itself");
    EXPECT_FINDING(version_2(JOB, "condition{if:'job > `idle`'}"),
                   "W <>> parameter 'if': this orders the enum in 'job' by the alphabet");
    EXPECT_FINDINGS(version_2(JOB, "condition{if:'text(job) > `idle`'}"), "");
    EXPECT_FINDING(version_2(JOB, "condition{if:'contains([`idle`, `hual`], job)'}"),
                   "E <'hual'> parameter 'if': the key 'job' must be one of idle, haul");
}

WORLD_TEST(a_guard_that_aborts_its_own_handler) {
    EXPECT_WARNING(
        "selector(guard{if:'signalled(`hit`)', abort:'both'}(sequence(wait_signal{signal:'hit'} "
        "A)) B)",
        "W <both> this guard aborts its own branch as soon as that takes the signal 'hit'");
    EXPECT_NONE("selector(guard{if:'signalled(`hit`)', abort:'both'}(sequence(A "
                "wait_signal{signal:'hit'})) B)");
}

WORLD_TEST(a_value_that_hides_a_shared_key) {
    EXPECT_WARNING("subtree{tree:'s'}{far:3}; s = condition{if:'far'}",
                   "W <3> passing a value for 'far' cuts the subtree off");
    EXPECT_NONE("subtree{tree:'s'}{k:3}; s = condition{if:'k'}");
}

WORLD_TEST(version_1_loads_as_before_and_gets_its_likely_slips_as_warnings) {
    OK(bosk_load_file(world.forest, "tests/check/slips_version_1.json", NULL, &world.blueprint));
    static const char *const causes[] = {"unknown key \"thrist\"; did you mean \"thirst\"?",
                                         "unknown key \"mining\"",
                                         "unknown signal \"whistl\"; did you mean \"whistle\"?",
                                         "must be a number, not the vector in \"home\"",
                                         "must be a number, not the string \"none\"",
                                         "the list has 1 item, but the node has 2 children"};
    for (uint32_t i = 0; i < 6; i++)
        ASSERT_CONTAINS(bosk_blueprint_warning(world.forest, world.blueprint, i)->cause, causes[i]);
    ck_assert_ptr_null(bosk_blueprint_warning(world.forest, world.blueprint, 6));
    ck_assert_str_eq(
        findings_in_version_1("sequence(set{key:'taget', value:1} key_condition{key:'target'})"),
        "W <target> unknown key 'target'; did you mean 'taget'?\n");
    ck_assert_str_eq(findings_in_version_1("subtree{tree:'s'}; s = condition{if:'hp < 3'}"),
                     "W <hp> the key 'hp' is read but never set\n");
}

WORLD_TEST(names_that_the_host_may_set_or_read_are_left_alone) {
    ck_assert_str_eq(
        findings_in_version_1("script{code:'goal1 := goal2 + pos_x + pos_y + pointA + hp;"
                              "pos_z := 1; pointB := 1; mp := 1; targets := target'}"),
        "");
}

WORLD_TEST(imported_files_get_warnings_too) {
    EXPECT_FINDINGS(
        "<root BTCPP_format='4'><BehaviorTree ID='t'><Sequence>\n"
        "  <Script code='battery := 3'/><ScriptCondition code='batery > 1'/>\n"
        "  <AlwaysFailure/><A/></Sequence></BehaviorTree></root>",
        "W <ScriptCondition> unknown key 'batery'; did you mean 'battery'?\n"
        "W <A> this branch can never run, because 'AlwaysFailure' before it never succeeds\n");
}

WORLD_SUITE(check_warnings, a_branch_that_can_never_run, a_guard_that_could_abort_nothing,
            a_signal_that_is_tested_but_never_taken, a_key_that_is_written_but_never_read,
            an_expression_that_does_not_do_what_it_seems_to, a_guard_that_aborts_its_own_handler,
            a_value_that_hides_a_shared_key,
            version_1_loads_as_before_and_gets_its_likely_slips_as_warnings,
            names_that_the_host_may_set_or_read_are_left_alone, imported_files_get_warnings_too)
