/* A key that is an enum holds only its members, whoever writes it and through any patch. */
#include "support/checking.h"
#include "support/saving.h"

#include <stdio.h>

static const char *const SCOPES[] = {"tree", "board", "forest"};

static const char *declaring(const char *scope, const char *members, const char *first) {
    char shared[200];
    snprintf(shared, sizeof shared, "keys:{order:{type:[%s], default:'%s', scope:'%s'}}", members,
             first, scope);
    return version_2(shared, "condition{if:'order != null'}");
}

/* Spawns a tree on a board, and returns the handle of whichever holds the key. */
static bosk_board grow_in(const char *scope) {
    bosk_board board;
    reopen_world();
    OK(load_text(declaring(scope, "'hold', 'advance'", "hold")));
    OK(bosk_board_create(world.forest, &board));
    world.tree = spawn();
    OK(bosk_attach(world.forest, world.tree, board));
    return *scope == 't' ? world.tree : *scope == 'b' ? board : BOSK_FOREST_BOARD;
}

static bosk_status give_order(bosk_board board, const char *order) {
    const bosk_value value = bosk_string(order);
    return bosk_set(world.forest, board, key("order"), &value);
}

static const char *order_on(bosk_board board) {
    bosk_value value;
    OK(bosk_get(world.forest, board, key("order"), &value));
    return value.string;
}

static bosk_status reload(const char *text) {
    return bosk_reload_text(world.forest, text, (uint32_t)strlen(text), NULL, world.blueprint);
}

WORLD_TEST(the_host_cannot_write_a_stranger_in_any_scope) {
    for (size_t i = 0; i < sizeof SCOPES / sizeof *SCOPES; i++) {
        const bosk_board holder = grow_in(SCOPES[i]);
        EXPECT_ERROR(give_order(holder, "advnce"), BOSK_WRONG_TYPE, "did you mean \"advance\"?");
        EXPECT_ERROR(give_order(world.tree, "flee"), BOSK_WRONG_TYPE, "one of hold, advance");
        OK(give_order(holder, "advance"));
        ck_assert_str_eq(order_on(world.tree), "advance");
    }
}

WORLD_TEST(a_shared_key_takes_the_members_of_every_blueprint) {
    grow_in("forest");
    OK(load_text(declaring("forest", "'hold', 'flee'", "hold")));
    OK(give_order(BOSK_FOREST_BOARD, "flee"));
    OK(give_order(BOSK_FOREST_BOARD, "advance"));
    EXPECT_ERROR(give_order(BOSK_FOREST_BOARD, "rest"), BOSK_WRONG_TYPE, "must be one of");
}

WORLD_TEST(a_patch_that_removes_the_member_in_use_is_refused) {
    for (size_t i = 0; i < sizeof SCOPES / sizeof *SCOPES; i++) {
        OK(give_order(grow_in(SCOPES[i]), "advance"));
        save(BOSK_ALL_TREES);
        EXPECT_ERROR(reload(declaring(SCOPES[i], "'hold', 'attack'", "hold")), BOSK_WRONG_TYPE,
                     "one of hold, attack, not the string \"advance\"");
        ck_assert_str_eq(order_on(world.tree), "advance");

        reopen_world();
        OK(load_text(declaring(SCOPES[i], "'hold', 'attack'", "hold")));
        bosk_snapshot *snapshot = open_saved();
        OK(bosk_account_for_restore(snapshot));
        ck_assert_str_eq(account(), "refused:order");
        EXPECT_ERROR(bosk_restore(snapshot), BOSK_WRONG_TYPE, "one of hold, attack");
        const bosk_value attack = bosk_string("attack");
        OK(bosk_replace_saved_key(snapshot, 0, "order", &attack));
        EXPECT_RESTORE(snapshot, "");
        ck_assert_str_eq(order_on(world.tree), "attack");
    }
}

WORLD_TEST(a_default_that_is_no_longer_a_member_gives_way) {
    for (size_t i = 0; i < sizeof SCOPES / sizeof *SCOPES; i++) {
        grow_in(SCOPES[i]);
        save(BOSK_ALL_TREES);
        /* A second blueprint still has the old members while the first is reloaded. */
        OK(load_text(declaring(SCOPES[i], "'hold', 'advance'", "hold")));
        world.blueprint = tree_info().blueprint;
        OK(reload(declaring(SCOPES[i], "'wait', 'advance'", "wait")));
        ck_assert_str_eq(order_on(world.tree), "wait");

        reopen_world();
        OK(load_text(declaring(SCOPES[i], "'wait', 'advance'", "wait")));
        EXPECT_RESTORE(open_saved(), "");
        ck_assert_str_eq(order_on(world.tree), "wait");
    }
}

WORLD_SUITE(blackboard_enums, the_host_cannot_write_a_stranger_in_any_scope,
            a_shared_key_takes_the_members_of_every_blueprint,
            a_patch_that_removes_the_member_in_use_is_refused,
            a_default_that_is_no_longer_a_member_gives_way)
