/* Keys that are read in place, and keys that are written together. */
#include "base/portable.h"
#include "support/world.h"

#include <stdio.h>

static const bosk_value *in_place(uint32_t node, const char *name) {
    bosk_key_address address;
    if (!bosk_address_key(world.forest, world.blueprint, node, key(name), &address))
        return NULL;
    if (address.shared)
        return address.shared;
    const uint8_t *block = bosk_tree_block(world.forest, world.tree);
    const bosk_value *on_board = NULL;
    if (address.link)
        memcpy((void *)&on_board, block + address.link, sizeof(const bosk_value *));
    return on_board ? on_board : (const bosk_value *)(const void *)(block + address.offset);
}

WORLD_TEST(an_address_leads_to_the_value_in_each_scope) {
    grow("{keys:{own:{default:1}, squad:{scope:'board', default:2}, all:{scope:'forest', "
         "default:3}}} A");
    ck_assert_int_eq(in_place(0, "own")->integer, 1);
    ck_assert_int_eq(in_place(0, "squad")->integer, 2);
    ck_assert_int_eq(in_place(0, "all")->integer, 3);
    ck_assert_ptr_null(in_place(0, "unnamed"));
    ck_assert_ptr_null(in_place(99, "own"));

    bosk_board board;
    OK(bosk_board_create(world.forest, &board));
    OK(bosk_attach(world.forest, world.tree, board));
    set_keys("{own:4, all:6}");
    set_keys_on(board, "{squad:5}");
    ck_assert_int_eq(in_place(0, "own")->integer, 4);
    ck_assert_int_eq(in_place(0, "squad")->integer, 5);
    ck_assert_int_eq(in_place(0, "all")->integer, 6);
}

WORLD_TEST(a_destroyed_tree_has_no_block) {
    grow("A");
    settle(bosk_destroy(world.forest, world.tree));
    ck_assert_ptr_null(bosk_tree_block(world.forest, world.tree));
}

WORLD_TEST(assignments_tell_guards_and_stop_at_the_first_that_fails) {
    script("A", "r");
    script("B", "r");
    script("C", "r");
    grow("{keys:{hp:{type:'number', default:9}, n:{default:0}}} "
         "parallel(selector(guard{if:'hp < 5', abort:'both'}(A) B) C)");
    EXPECT("B:r C:r | B:r C:r");
    const bosk_assignment assignments[] = {{world.tree, key("hp"), bosk_number(4)},
                                           {world.tree, key("hp"), bosk_string("low")},
                                           {world.tree, key("n"), bosk_integer(1)}};
    EXPECT_ERROR(bosk_set_many(world.forest, assignments, 3), BOSK_WRONG_TYPE, "hp");
    ck_assert_int_eq(in_place(0, "n")->integer, 0);
    EXPECT("!B A:r C:r");
}

/* A guard's test is a range of numbers, so its edges are where it could go wrong. */
WORLD_TEST(a_steady_guard_changes_exactly_at_its_bound) {
    static const struct {
        const char *test;
        double open, shut;
    } EDGES[] = {{"x < 5", 0x1.3ffffffffffffp2, 5},
                 {"x <= 5", 5, 0x1.4000000000001p2},
                 {"x > 5", 0x1.4000000000001p2, 5},
                 {"x >= 5", 5, 0x1.3ffffffffffffp2},
                 {"!(x < 0)", -0.0, -0x1p-1074}};
    script("A", "r");
    script("B", "r");
    script("C", "r");
    for (size_t i = 0; i < COUNT_OF(EDGES); i++) {
        char notation[160];
        snprintf(
            notation, sizeof notation,
            "{keys:{x:{type:'number'}}} parallel(selector(guard{if:'%s', abort:'both'}(A) B) C)",
            EDGES[i].test);
        grow(notation);
        OK(bosk_set_number(world.forest, world.tree, key("x"), EDGES[i].open));
        EXPECT("A:r C:r | A:r C:r");
        OK(bosk_set_number(world.forest, world.tree, key("x"), EDGES[i].shut));
        EXPECT("!A B:r C:r | B:r C:r");
        OK(bosk_set_number(world.forest, world.tree, key("x"), EDGES[i].open));
        EXPECT("!B A:r C:r");
        settle(bosk_destroy(world.forest, world.tree));
    }
}

WORLD_SUITE(blackboard_addresses, an_address_leads_to_the_value_in_each_scope,
            a_destroyed_tree_has_no_block, assignments_tell_guards_and_stop_at_the_first_that_fails,
            a_steady_guard_changes_exactly_at_its_bound)
