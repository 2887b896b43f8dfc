/* Clearing a tree's keys. */
#include "support/world.h"

static uint64_t hash_of_tree(void) {
    uint64_t hash;
    OK(bosk_hash(world.forest, world.tree, &hash));
    return hash;
}

WORLD_TEST(clearing_brings_back_defaults_and_constants) {
    grow("{keys:{ammo:{default:3}, name:{default:'Ada'}, calls:{default:0, scope:'board'}}} "
         "sequence(script{code:'ammo -= 1; calls += 1; made := 1'} subtree{tree:'go'}{speed:4}); "
         "go = script{code:'speed += 1; @seen := speed'}");
    EXPECT("- | -");
    set_keys("{name:'Bo', other:1}");
    OK(bosk_clear(world.forest, world.tree));
    EXPECT_KEYS("{'ammo':3,'name':'Ada','calls':0}");
    EXPECT("-");
    EXPECT_KEYS("{'ammo':2,'name':'Ada','calls':1,'made':1,'seen':5}");
}

WORLD_TEST(a_cleared_key_counts_as_never_written) {
    grow("{keys:{hp:{default:9}}} condition{if:'hp && foe'}");
    const uint64_t at_spawn = hash_of_tree();
    set_keys("{hp:9, foe:1}");
    set_keys("{foe:null}");
    ck_assert_uint_ne(hash_of_tree(), at_spawn);
    OK(bosk_clear(world.forest, world.tree));
    ck_assert_uint_eq(hash_of_tree(), at_spawn);
}

WORLD_TEST(watchers_hear_of_a_clearing_and_a_shared_board_keeps_its_keys) {
    bosk_board squad;
    OK(bosk_board_create(world.forest, &squad));
    script("A", "z");
    grow("{keys:{hp:{default:9}, alarm:{default:0, scope:'board'}}} "
         "selector(guard{if:'hp < 5', abort:'self'}(A) B)");
    OK(bosk_attach(world.forest, world.tree, squad));
    set_keys("{hp:1, alarm:1}");
    EXPECT("A:z | -");
    OK(bosk_clear(world.forest, world.tree));
    EXPECT("!A B:s");
    ck_assert_str_eq(keys_on(squad), "{'alarm':1}");
}

WORLD_SUITE(blackboard_clear, clearing_brings_back_defaults_and_constants,
            a_cleared_key_counts_as_never_written,
            watchers_hear_of_a_clearing_and_a_shared_board_keeps_its_keys)
