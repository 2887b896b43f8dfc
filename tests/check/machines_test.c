/* State machines in files, and the slips that the checker finds in them. */
#include "support/checking.h"

#define EXPECT_ONE(notation, start) EXPECT_FINDING(version_2(SHARED, notation), start)
#define EXPECT_NONE(notation) EXPECT_FINDINGS(version_2(SHARED, notation), "")

static const char SHARED[] =
    "keys:{k:{}, n:{type:'number', output:true}}, signals:{hit:{}, word:{type:'vector'}}";

WORLD_TEST(a_wrong_name_is_marked_and_has_no_further_findings) {
    EXPECT_ONE("state_machine(A#idle B#chase transition{to:'chace', when:'k'})",
               "E <chace> parameter 'to': the machine has no state 'chace'; did you mean 'chase'?");
    EXPECT_ONE("state_machine(A@a B@a)", "E <B> an earlier state is called 'a' too");
    EXPECT_ONE("state_machine(A#a B#b transition{to:'b', when:'k +'})", "E <");
    EXPECT_ONE("state_machine(A#a B#b transition{to:'b', when:'kk'})", "E <kk>");
    EXPECT_ONE("state_machine(A#a B#b transition{to:'b', signal:'hitt'})", "E <hitt>");
    EXPECT_ONE("state_machine(A#a Nothing#b transition{to:'b', signal:'hit'})", "E <Nothing>");
}

WORLD_TEST(values_are_held_to_their_types) {
    EXPECT_ONE("state_machine(A#a B#b transition{to:'b', after:-1})",
               "E <-1> parameter 'after': it must be 0 or more");
    EXPECT_ONE("state_machine(A#a B#b transition{to:'b', signal:'word', into:'n'})", "E <n>");
}

WORLD_TEST(a_state_that_can_never_be_entered) {
    EXPECT_ONE("state_machine(A#a B#b)", "W <B> this state can never be entered");
    EXPECT_ONE("state_machine(A#a B#b transition{from:'b', to:'a', after:1})", "W <B>");
    EXPECT_NONE("state_machine(A#a B#b C#c transition{from:'b', to:'c', after:1} "
                "transition{to:'b', signal:'hit'})");
}

WORLD_TEST(a_transition_that_can_never_be_taken) {
    EXPECT_ONE("state_machine(wait#a{seconds:1} B#b transition{from:'a', to:'b', on:'failure'})",
               "W <failure> this transition can never be taken, because its state never fails");
    EXPECT_ONE("state_machine(A#a B#b transition{from:'a', to:'b', on:'either'} "
               "transition{from:'a', to:'b', on:'success'})",
               "W <success> this transition can never be taken, because an earlier one takes");
    EXPECT_ONE("state_machine(A#a B#b transition{to:'b', when:'1 > 2'})", "W <transition>");
    EXPECT_NONE("state_machine(A#a B#b transition{from:'a', to:'b', on:'either', if:'k'} "
                "transition{from:'a', to:'b', on:'success'})");
}

static const char FILE_WITH_TRANSITIONS[] =
    "{bosk:2, trees:{main:{root:{type:'state_machine', children:["
    " {type:'D', name:'off', disabled:true}, {type:'A', name:'a'}, {type:'B', name:'b'}],"
    " transitions:[{to:'off', on:'success'}, {to:'b', on:'success', disabled:true},"
    "  {from:'a', to:'b', id:'seen', note:'why', child:{type:'X'}},"
    "  {from:['a', 'b'], to:'a', on:'success', reenter:true}]}}}}";

WORLD_TEST(disabled_states_and_transitions_are_left_out) {
    script("X", "fs");
    script("B", "r");
    OK(load_text(json_of(FILE_WITH_TRANSITIONS)));
    spawn();
    EXPECT("X:f a:s | X:s b:r");
}

WORLD_TEST(mistakes_in_the_list_of_transitions_have_their_places) {
    EXPECT_FINDING(json_of("{bosk:2, trees:{t:{root:{type:'state_machine', children:["
                           "{type:'A', name:'a'}], transitions:[{to:'a', afer:1}]}}}}"),
                   "E <afer> type 'transition' has no parameter 'afer'; did you mean 'after'?");
    EXPECT_FINDING(json_of("{bosk:2, trees:{t:{root:{type:'state_machine', children:["
                           "{type:'A', name:'a'}], transitions:[7]}}}}"),
                   "E <7> an object belongs here");
}

WORLD_SUITE(check_machines, a_wrong_name_is_marked_and_has_no_further_findings,
            values_are_held_to_their_types, a_state_that_can_never_be_entered,
            a_transition_that_can_never_be_taken, disabled_states_and_transitions_are_left_out,
            mistakes_in_the_list_of_transitions_have_their_places)
