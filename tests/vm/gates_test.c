/* How the guards and cooldowns at the head of a branch act together. */
#include "base/text.h"
#include "support/dice.h"
#include "support/imported.h"

#include <stdio.h>

#define LOWER(test) "guard{if:'" test "', abort:'lower'}"

/* Replaces the world's tree. `format` has a place for `part`, and B in it sleeps. */
static void regrow(const char *format, const char *part) {
    char notation[400];
    snprintf(notation, sizeof notation, format, part);
    if (world.tree)
        settle(bosk_destroy(world.forest, world.tree));
    script("B", "z");
    grow(notation);
}

WORLD_TEST(the_end_of_a_cooldown_aborts_while_the_guard_is_open) {
    static const char *const branches[] = {
        "cooldown{seconds:3}(" LOWER("foe") "(A))",
        LOWER("foe") "(cooldown{seconds:3}(A))",
        "cooldown{seconds:3, after:'start'}(" LOWER("foe") "(A))",
        "cooldown{seconds:{expr:'3'}}(subtree{tree:'attack', share:true})",
        LOWER("foe") "(sequence(cooldown{seconds:3}(A) succeed))",
        "cooldown{seconds:3}(selector(" LOWER("hurt") "(C) " LOWER("foe") "(A)))",
    };
    for (size_t i = 0; i < COUNT_OF(branches); i++) {
        regrow("selector(%s B); attack = " LOWER("foe") "(A)", branches[i]);
        EXPECT("B:z | -");
        set_keys("{foe:1}");
        EXPECT("!B A:s | B:z");
        ck_assert(tree_info().asleep);
        EXPECT("- | !B A:s | B:z");
        set_keys("{foe:0}");
        EXPECT("- | - | - | -");
        ck_assert(tree_info().asleep);
        set_keys("{foe:1}");
        EXPECT("!B A:s | B:z");
        set_keys("{foe:0}");
        set_keys("{foe:2}");
        EXPECT("- | !B A:s");
    }
}

WORLD_TEST(one_of_two_guards_aborts_nothing) {
    static const char *const branches[] = {
        LOWER("a") "(" LOWER("b") "(A))",
        "guard{if:'a'}(" LOWER("b") "(A))",
        LOWER("a") "(guard{if:'b'}(A))",
        LOWER("a") "(guard{if:'!b', invert:true, abort:'self'}(A))",
        LOWER("a") "(selector(" LOWER("b") "(A) " LOWER("c") "(C)))",
    };
    for (size_t i = 0; i < COUNT_OF(branches); i++) {
        regrow("selector(%s B)", branches[i]);
        EXPECT("B:z");
        set_keys("{a:1}");
        EXPECT("-");
        set_keys("{a:0, b:1}");
        EXPECT("-");
        set_keys("{a:1}");
        EXPECT("!B A:s");
        set_keys("{b:0}");
        EXPECT("B:z");
        set_keys("{b:1}");
        EXPECT("!B A:s");
    }
}

WORLD_TEST(a_test_is_not_made_under_a_shut_gate) {
    script("X", "f");
    regrow("selector(%s B)", LOWER("foe") "(guard{if:'foe.x > 1', abort:'lower'}(guard(X A)))");
    set_keys("{foe:{vector:[2, 0, 0]}}");
    EXPECT("X:f B:z | X:f");
    set_keys("{foe:null}");
    EXPECT("- | -");
    ck_assert(tree_info().asleep);
    ck_assert_str_eq(next_message(), "");
    script("X", "s");
    set_keys("{foe:{vector:[3, 0, 0]}}");
    EXPECT("X:s !B X:s A:s");
}

WORLD_TEST(a_gate_that_stays_shut_starts_no_cooldown) {
    static const char *const branches[] = {
        "cooldown{seconds:9}(guard{if:'go'}(A))",
        "cooldown{seconds:9, after:'start'}(cooldown{seconds:1}(guard{if:'go'}(A)))",
        "cooldown{seconds:9}(selector(guard{if:'go'}(A) guard{if:'other'}(C)))",
        "cooldown{seconds:9}(subtree{tree:'gated'}{on:{expr:'go'}})",
    };
    script("A", "f");
    for (size_t i = 0; i < COUNT_OF(branches); i++) {
        regrow("reactive_selector(%s B); gated = guard{if:'on'}(A)", branches[i]);
        EXPECT("B:z | -");
        set_keys("{go:1}");
        EXPECT("!B A:f B:z | - | -");
    }
}

WORLD_TEST(a_cooldown_that_an_interrupt_starts_is_waited_for) {
    script("A", "r");
    regrow("selector(%s B)", "timeout{seconds:1}(cooldown{seconds:2}(" LOWER("foe") "(A)))");
    set_keys("{foe:1}");
    EXPECT("A:r | !A B:z | - | !B A:r");
}

WORLD_TEST(every_kind_of_selector_goes_back_and_then_on_in_the_same_order) {
    static const char *const trees[] = {
        "selector(C " LOWER("foe") "(A) D B)",
        "utility_selector{scores:[1, 2, 3, 4]}(B D " LOWER("foe") "(A) C)",
        "weighted_selector{weights:[1, 1e30, 1e10, 1e20]}(B C D " LOWER("foe") "(A))",
    };
    script("A", "f");
    script("C", "f");
    script("D", "f");
    for (size_t i = 0; i < COUNT_OF(trees); i++) {
        regrow("%s", trees[i]);
        EXPECT("C:f D:f B:z");
        set_keys("{foe:1}");
        EXPECT("!B A:f D:f B:z | -");
    }
    regrow("%s", "yielding_selector(" LOWER("foe") "(C) " LOWER("ally") "(A) B)");
    EXPECT("-");
    set_keys("{foe:1}");
    EXPECT("C:f | - | B:z");
    set_keys("{ally:1}");
    EXPECT("!B A:f | B:z");
}

WORLD_TEST(only_a_child_that_was_tried_earlier_aborts) {
    int aborts = 0;
    for (int i = 0; i < 20; i++) {
        regrow("%s", "random_selector(" LOWER("foe") "(A) B)");
        EXPECT("B:z");
        set_keys("{foe:1}");
        aborts += strcmp(frames(1), "!B A:s") == 0;
    }
    ck_assert(aborts > 0 && aborts < 20);
    regrow("%s", "utility_selector{scores:[1, 2]}(" LOWER("foe") "(A) B)");
    EXPECT("B:z");
    set_keys("{foe:1}");
    EXPECT("-");
}

static void play_with_random_keys(const char *format, const char *row, uint64_t random,
                                  struct text *trace) {
    regrow(format, row);
    for (int frame = 0; frame < 60; frame++) {
        for (char name[] = "a"; *name <= 'c'; ++*name)
            if (roll(&random, 4) == 0)
                OK(bosk_set_boolean(world.forest, world.tree, key(name), roll(&random, 3) > 0));
        bosk_append(trace, "%s|", frames(1));
    }
}

/* A reactive selector tries the gates in every frame, so it starts the branch just when they let
 * it. */
WORLD_TEST(a_row_of_gates_aborts_just_when_a_reactive_selector_would) {
    static const char *const gates[] = {LOWER("a"),
                                        LOWER("b"),
                                        "guard{if:'c'}",
                                        "guard{if:'b || c', abort:'self'}",
                                        "cooldown{seconds:2}",
                                        "cooldown{seconds:5, after:'start'}",
                                        "cooldown{seconds:3, after:'success'}",
                                        "sequence"};
    for (uint64_t seed = 1; seed <= 200; seed++) {
        uint64_t random = seed;
        const int count = 1 + (int)roll(&random, 4);
        const int armed = (int)roll(&random, (uint32_t)count);
        struct text row = {0};
        for (int i = 0; i < count; i++)
            bosk_append(&row, "%s(", gates[roll(&random, i == armed ? 2 : COUNT_OF(gates))]);
        bosk_append(&row, "A%.*s", count, "))))");
        struct text traces[2] = {{0}, {0}};
        play_with_random_keys("selector(%s B)", row.bytes, random, &traces[0]);
        play_with_random_keys("reactive_selector(%s B)", row.bytes, random, &traces[1]);
        ck_assert_msg(strcmp(traces[0].bytes, traces[1].bytes) == 0, "%s:\n%s\n%s", row.bytes,
                      traces[0].bytes, traces[1].bytes);
    }
}

WORLD_TEST(a_roll_of_dice_is_not_made_again) {
    regrow("selector(%s B)", LOWER("foe") "(guard{if:'random() < 0'}(A))");
    set_keys("{foe:1}");
    EXPECT("B:z");
    ck_assert(tree_info().asleep);
}

WORLD_TEST(an_observer_of_tgstation_acts_alone) {
#define KEY_SET "type:'decorator', decorator:'/datum/bt_node/decorator/bb_key_set'"
    script("B", "z");
    import("{type:'selector', children:[{" KEY_SET
           ", vars:{key:'a', observer_abort:2}, child:{" KEY_SET
           ", vars:{key:'b'}, child:{type:'sequence'}}}, "
           "{type:'leaf', behavior:'/datum/bt_node/ai_behavior/B'}]}");
    EXPECT("B:z");
    set_keys("{a:1}");
    EXPECT("!B B:z");
    set_keys("{b:1}");
    EXPECT("-");
}

WORLD_SUITE(vm_gates, the_end_of_a_cooldown_aborts_while_the_guard_is_open,
            one_of_two_guards_aborts_nothing, a_test_is_not_made_under_a_shut_gate,
            a_gate_that_stays_shut_starts_no_cooldown,
            a_cooldown_that_an_interrupt_starts_is_waited_for,
            every_kind_of_selector_goes_back_and_then_on_in_the_same_order,
            only_a_child_that_was_tried_earlier_aborts,
            a_row_of_gates_aborts_just_when_a_reactive_selector_would,
            a_roll_of_dice_is_not_made_again, an_observer_of_tgstation_acts_alone)
