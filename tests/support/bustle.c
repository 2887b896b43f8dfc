/* Plays the seeded game of bustle.h. */
#include "support/bustle.h"

#include "support/dice.h"
#include "support/notation.h"

#include <check.h>
#include <stdlib.h>

enum {
    ERRAND = BUSTLE_BLUEPRINTS - 1
};

static const char *const TREES[BUSTLE_BLUEPRINTS] = {
    "{keys:{word:{default:'hi'}}} selector("
    "  guard{if:'forest.alarm || board.order', abort:'both'}(sequence("
    "    script{code:'heard := [word, text(time()) .. text(board.order)]'} "
    "log{message:{key:'heard'}}"
    "    wait{seconds:3}))"
    "  sequence(Meddle subtree{override:'job', share:true}))",

    "parallel{success:1}("
    "  sequence(wait_signal{signal:'call', into:'word'} send_signal{signal:'echo', to:'board',"
    "    value:{key:'word'}})"
    "  sequence(wait_fresh_signal{signal:'echo', into:'board.echo'} Meddle)"
    "  timeout{seconds:6}(subtree{override:'job'}{word:{key:'word'}}))",

    "sequence(find_target{key:'foe', source:'names', keep:true, pick:'random'}"
    "  claim{key:'board.tokens', wait:true}(wait{seconds:2})"
    "  set{key:'chores', value:{expr:'[foe, word, 3]'}}"
    "  for_each{queue:'chores', into:'chore'}(Meddle))",

    "sequence(script{code:'note := `on an errand for ` .. (word ? word : 0)'} wait{seconds:2})",
};

static bosk_status check(struct bustle *game, bosk_status status) {
    game->shortages += status == BOSK_OUT_OF_MEMORY;
    if (status < 0 && status != BOSK_OUT_OF_MEMORY && status != BOSK_STALE && status != BOSK_FAULT)
        ck_abort_msg("status %d: %s", status, bosk_last_error(game->forest));
    return status;
}

static bosk_value some_text(struct bustle *game) {
    static const char text[] = "The quick brown fox jumps over the lazy dog, and then the dog gets "
                               "up, and follows it through the hedge and all the way to the river.";
    return bosk_string_of(text, roll(&game->random, 2) ? roll(&game->random, sizeof text) : 0);
}

static void set_some_key(struct bustle *game, bosk_tree tree) {
    static const char *const names[] = {"word", "board.order", "forest.alarm", "loose", "board.x"};
    const bosk_value items[] = {some_text(game), bosk_integer(1)};
    const bosk_value values[] = {items[0], items[0], bosk_null()};
    const char *name = names[roll(&game->random, COUNT_OF(names))];
    const bosk_value list = bosk_list(items, COUNT_OF(items));
    const bosk_value *value = &values[roll(&game->random, COUNT_OF(values))];
    check(game, bosk_set_named(game->forest, tree, name, *name == 'l' ? &list : value));
}

static void replace_tree(struct bustle *game, bosk_tree *tree, bosk_board board) {
    const bosk_tree_def def = {game, roll(&game->random, 2) ? "a name" : NULL, board};
    if (check(game, bosk_destroy(game->forest, *tree)) == BOSK_OUT_OF_MEMORY)
        return;
    bosk_blueprint blueprint = game->blueprints[roll(&game->random, ERRAND)];
    game->spawns += check(game, bosk_spawn(game->forest, blueprint, &def, tree)) == BOSK_OK;
}

/* What the host does both between frames and from inside a hook. */
static void meddle(struct bustle *game) {
    static bosk_status (*const commands[])(bosk_forest *, bosk_tree) = {
        bosk_pause, bosk_stop, bosk_reset, bosk_play, bosk_play, bosk_play, bosk_play};
    bosk_forest *forest = game->forest;
    bosk_tree *tree = &game->trees[roll(&game->random, BUSTLE_TREES)];
    bosk_board board =
        roll(&game->random, 3) ? game->boards[roll(&game->random, BUSTLE_BOARDS)] : 0;
    const bosk_value text = some_text(game);
    switch (roll(&game->random, 8)) {
    case 0:
        replace_tree(game, tree, board);
        break;
    case 1: {
        bosk_status status = bosk_signal(forest, board ? *tree : BOSK_FOREST_BOARD,
                                         bosk_key_named(forest, "call"), &text);
        game->signals += check(game, status) == BOSK_OK;
        break;
    }
    case 2: {
        bosk_status status =
            bosk_override(forest, *tree, "job", board ? game->blueprints[ERRAND] : 0);
        if (status != BOSK_BAD_ARGUMENT) /* Some trees have no such slot. */
            game->overrides += check(game, status) == BOSK_OK;
        break;
    }
    case 3:
        check(game, commands[roll(&game->random, COUNT_OF(commands))](forest, *tree));
        break;
    case 4:
        check(game, roll(&game->random, 2) ? bosk_attach(forest, *tree, board)
                                           : bosk_respawn(forest, *tree, 0));
        set_some_key(game, *tree);
        break;
    default:
        set_some_key(game, *tree);
    }
}

static bosk_answer meddle_in_hook(bosk_context *context) {
    struct bustle *game = context->user;
    if (roll(&game->random, 4) == 0)
        meddle(game);
    return roll(&game->random, 20) ? BOSK_DONE : bosk_fault(context, "it tripped");
}

static bosk_answer list_names(bosk_context *context) {
    for (int i = 0; i < 3; i++) {
        const bosk_value name = some_text(context->user);
        check(context->user, bosk_offer(context, &name, i));
    }
    return BOSK_DONE;
}

static void load(struct bustle *game, int which) {
    char *file = expand_notation(TREES[which]);
    check(game,
          bosk_load(game->forest, file, (uint32_t)strlen(file), NULL, &game->blueprints[which]));
    free(file);
}

void start_bustle(struct bustle *game, bosk_forest *forest, uint64_t seed) {
    *game = (struct bustle){forest, seed};
    check(game, bosk_register_action(forest, "Meddle", meddle_in_hook));
    check(game, bosk_register_source(forest, "names", list_names));
    for (int i = 0; i < BUSTLE_BLUEPRINTS; i++)
        load(game, i);
}

void replace_errand(struct bustle *game) {
    for (int i = 0; i < BUSTLE_TREES; i++)
        check(game, bosk_respawn(game->forest, game->trees[i], 0));
    ck_assert_int_eq(bosk_blueprint_destroy(game->forest, game->blueprints[ERRAND]), BOSK_OK);
    load(game, ERRAND);
}

void bustle_for_a_frame(struct bustle *game) {
    bosk_forest *forest = game->forest;
    bosk_tree *tree = &game->trees[roll(&game->random, BUSTLE_TREES)];
    bosk_board *board = &game->boards[roll(&game->random, BUSTLE_BOARDS)];
    if (!*board || roll(&game->random, 64) == 0) {
        check(game, bosk_board_destroy(forest, *board));
        check(game, bosk_board_create(forest, board));
    }
    bosk_answer result;
    if (!*tree)
        replace_tree(game, tree, *board);
    else if (roll(&game->random, 32) == 0)
        check(game, bosk_tick(forest, *tree, *board, 1, &result));
    else if (roll(&game->random, 32) == 0)
        check(game, bosk_run_every(forest, *tree, 1 + roll(&game->random, 2)));
    meddle(game);
    check(game, bosk_update(forest, 1));
    for (bosk_message message; bosk_next_message(forest, &message);) {
        bool has_tripped = strstr(message.text, "it tripped");
        game->faults += has_tripped;
        game->shortages +=
            strstr(message.text, "out of memory") || strstr(message.text, "log was full");
    }
}
