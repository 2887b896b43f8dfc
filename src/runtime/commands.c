/* Construct, play, pause, stop, reset and destroy. Each joins a queue that is worked off between
 * turns, so a command from inside a hook and one from outside take the same road. */

#include "runtime/forest_data.h"
#include "runtime/pacing.h"

void bosk_plan_for_all(struct runner *runner, uint8_t hook) {
    const struct blueprint *blueprint = runner->tree->blueprint;
    if (!(blueprint->hooks >> hook & 1))
        return;
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        uint32_t index = hook == BOSK_ON_DESTRUCT ? blueprint->node_count - 1 - i : i;
        bosk_plan(runner, &blueprint->nodes[index], (struct notice){.hook = hook});
    }
}

static void set_state(bosk_forest *forest, struct tree *tree, uint8_t state) {
    if ((tree->state == BOSK_PAUSED) != (state == BOSK_PAUSED))
        tree->clock = forest->now - tree->clock;
    bool only_pauses = (tree->state == BOSK_PAUSED && state == BOSK_PLAYING) ||
                       (tree->state == BOSK_PLAYING && state == BOSK_PAUSED);
    bosk_withdraw(&forest->roster, tree->index, only_pauses);
    tree->state = state;
    bosk_roster_rest(&forest->roster, tree->index, BOSK_NEVER);
    bosk_schedule(forest, tree);
}

static void forget_passes(struct tree *tree) {
    tree->passes = 0;
    tree->result = NO_RESULT;
}

static void drop_signals(struct tree *tree) {
    if (tree->extras)
        tree->extras->signals.letters.count = 0;
}

static void forget_lasting_state(bosk_forest *forest, struct tree *tree) {
    for (uint32_t i = 0; tree->blueprint->has_lasting_state && i < tree->blueprint->node_count;
         i++) {
        const struct node *node = node_at(tree, i);
        uint32_t size = node->type->def.lasting_state_size;
        if (size > 0 && !has_hook(node->type, BOSK_ON_CONSTRUCT) &&
            !has_hook(node->type, BOSK_ON_DESTRUCT))
            memset(state_at(tree, node->lasting_state), 0, size);
    }
    if (tree->extras && tree->extras->reported) {
        bosk_release(&forest->environment, tree->extras->reported);
        tree->extras->reported = NULL;
    }
}

static void play(bosk_forest *forest, struct tree *tree) {
    if (tree->state == BOSK_PAUSED)
        bosk_announce_resume(&forest->runner);
    else
        forget_passes(tree);
    if (tree->state == BOSK_FINISHED)
        drop_signals(tree);
    set_state(forest, tree, BOSK_PLAYING);
}

static void renew(bosk_forest *forest, struct tree *tree, uint64_t seed) {
    tree->random = seed;
    tree->clock = forest->now;
    if (tree->extras)
        tree->extras->scale.from = 0;
    tree->state = BOSK_STOPPED;
    set_state(forest, tree, BOSK_PLAYING);
}

/* Begins a command. Returns the order that must follow once its notices are given, or BOSK_NONE. */
static uint32_t obey(bosk_forest *forest, struct tree *tree, enum order order, uint64_t argument) {
    struct runner *runner = &forest->runner;
    uint8_t state = tree->state;
    bool in_play = state == BOSK_PLAYING || state == BOSK_PAUSED;
    attend_to(runner, tree);
    if (UNLIKELY(forest->is_tracing))
        bosk_trace_order(forest, tree, order);
    switch (order) {
    case ORDER_CONSTRUCT:
        tree->flags &= (uint8_t)~TREE_UNBORN;
        bosk_plan_for_all(runner, BOSK_ON_CONSTRUCT);
        bosk_schedule(forest, tree);
        break;
    case ORDER_PLAY:
        if (state != BOSK_PLAYING)
            play(forest, tree);
        break;
    case ORDER_PAUSE:
        if (state != BOSK_PLAYING)
            break;
        bosk_interrupt_tree(runner, BOSK_REASON_PAUSE);
        bosk_plan(runner, root_of(tree), (struct notice){.hook = BOSK_ON_PAUSE});
        set_state(forest, tree, BOSK_PAUSED);
        break;
    case ORDER_STOP:
        if (!in_play)
            break;
        bosk_interrupt_tree(runner, BOSK_REASON_STOP);
        drop_signals(tree);
        bosk_plan(runner, root_of(tree), (struct notice){.hook = BOSK_ON_STOP});
        set_state(forest, tree, BOSK_STOPPED);
        break;
    case ORDER_RESET:
        bosk_interrupt_tree(runner, BOSK_REASON_RESET);
        drop_signals(tree);
        set_state(forest, tree, in_play ? state : BOSK_STOPPED);
        return ORDER_FORGET;
    case ORDER_FORGET: /* Only now, so that the interrupted nodes still saw their state. */
        forget_passes(tree);
        forget_lasting_state(forest, tree);
        bosk_plan_for_all(runner, BOSK_ON_RESET);
        break;
    case ORDER_DESTROY:
        bosk_interrupt_tree(runner, BOSK_REASON_DESTROY);
        bosk_plan_for_all(runner, BOSK_ON_DESTRUCT);
        return ORDER_FREE;
    case ORDER_FREE:
        bosk_free_tree(forest, tree);
        runner->tree = NULL;
        break;
    case ORDER_MIGRATE:
    case ORDER_RELOAD:
        return bosk_depart(forest, argument) ? ORDER_ARRIVE : BOSK_NONE;
    case ORDER_ARRIVE:
        bosk_arrive(forest);
        if (is_traced(runner->tree))
            bosk_trace_arrival(forest);
        break;
    case ORDER_RETIRE:
        bosk_interrupt_tree(runner, BOSK_REASON_RESET);
        drop_signals(tree);
        set_state(forest, tree, BOSK_STOPPED);
        if (argument)
            bosk_set_keys_aside(forest, tree);
        return ORDER_RESTORE;
    case ORDER_RESTORE:
        bosk_renew_keys(forest, tree);
        break;
    case ORDER_RENEW:
        renew(forest, tree, argument);
        return ORDER_FORGET;
    case ORDER_SIGNAL: /* Not for one tree: see bosk_do_commands(). */
    case ORDER_CHORE:
        break;
    }
    return BOSK_NONE;
}

/* The next tree that the command at the head of the queue applies to, if any. */
static struct tree *next_subject(bosk_forest *forest, bosk_tree subject) {
    struct command_queue *queue = &forest->queue;
    if (subject != BOSK_ALL_TREES) {
        queue->done++;
        return tree_with(&forest->roster, subject);
    }
    while (queue->sweep < forest->roster.seat_count) {
        struct tree *tree = tree_at(&forest->roster, queue->sweep++);
        /* An unborn tree was spawned after the command was given. */
        if (tree && !(tree->flags & TREE_UNBORN))
            return tree;
    }
    queue->sweep = 0;
    queue->done++;
    return NULL;
}

bool bosk_do_commands(bosk_forest *forest) {
    struct runner *runner = &forest->runner;
    struct command_queue *queue = &forest->queue;
    queue->working = true;
    for (;;) {
        if (has_notices(runner) && !bosk_give_notices(runner))
            return false;
        if (queue->sequel != BOSK_NONE) {
            queue->sequel = obey(forest, runner->tree, queue->sequel, 0);
            continue;
        }
        if (queue->done == queue->commands.count)
            break;
        struct command command = queue->commands.items[queue->done];
        if (command.order == ORDER_CHORE) {
            const bool is_done = queue->chore(forest);
            queue->done += is_done;
            continue;
        }
        if (command.order == ORDER_SIGNAL) {
            queue->done++;
            bosk_deliver_signal(forest, &command);
            continue;
        }
        struct tree *tree = next_subject(forest, command.tree);
        if (tree && tree->index != command.spares)
            queue->sequel = obey(forest, tree, command.order, command.argument);
    }
    queue->commands.count = queue->mail.letters.count = queue->done = 0;
    queue->working = false;
    if (UNLIKELY(forest->migration.berths.items))
        bosk_vacate_berths(forest);
    runner->attention = 0;
    runner->halted = false;
    return true;
}

bool bosk_is_frozen(bosk_forest *forest, const char *deed) {
    if (forest->is_frozen)
        bosk_fail(&forest->environment, BOSK_BUSY,
                  "a hook cannot %s while trees are being saved or restored", deed);
    return forest->is_frozen || bosk_is_barred(&forest->environment, deed);
}

/* Always leaves room for one more, so that destroying the forest cannot fail. */
bosk_status bosk_make_room_for_command(bosk_forest *forest) {
    struct command_queue *queue = &forest->queue;
    if (queue->commands.count >= BOSK_MAX_COMMANDS)
        return bosk_fail(&forest->environment, BOSK_OVER_LIMIT,
                         "hooks gave more than %d commands in one chain; does a command's hook "
                         "give the same command again?",
                         BOSK_MAX_COMMANDS);
    bool room = RESERVE(&forest->environment, queue->commands, queue->commands.count + 4);
    return room ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

bosk_status bosk_enqueue(bosk_forest *forest, bosk_tree subject, enum order order,
                         uint64_t argument) {
    struct command_queue *queue = &forest->queue;
    struct runner *runner = &forest->runner;
    bool own = subject == BOSK_ALL_TREES || tree_with(&forest->roster, subject) == runner->tree;
    if (order == ORDER_RELOAD)
        own = runner->tree && runner->tree->blueprint->successor;
    struct command command = {subject, argument, order, .spares = BOSK_NONE};
    /* Play means nothing to a tree in its turn, even if it finishes before the queue is reached. */
    if (own && order == ORDER_PLAY && runner->tree && !runner->halted && !queue->working &&
        runner->tree->state == BOSK_PLAYING)
        command.spares = runner->tree->index;
    queue->commands.items[queue->commands.count++] = command;
    if (!forest->busy)
        return bosk_work(forest);
    runner->halted |= own && order != ORDER_PLAY && order != ORDER_SIGNAL;
    runner->attention = ATTENTION;
    return BOSK_OK;
}

static bosk_status command(bosk_forest *forest, bosk_tree subject, uint32_t order);

static bosk_status command_later(bosk_forest *forest, const struct errand *errand) {
    return command(forest, errand->subject, errand->detail);
}

static bosk_status command(bosk_forest *forest, bosk_tree subject, uint32_t order) {
    catch_up(forest);
    if (is_view(forest))
        return bosk_put_off_command(
            forest, (struct errand){command_later, subject, .detail = order}, order != ORDER_PLAY);
    if (subject != BOSK_ALL_TREES && !bosk_find_tree(forest, subject))
        return BOSK_STALE;
    bosk_status status = bosk_make_room_for_command(forest);
    return status == BOSK_OK ? bosk_enqueue(forest, subject, order, 0) : status;
}

bosk_status bosk_play(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, ORDER_PLAY);
}

bosk_status bosk_pause(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, ORDER_PAUSE);
}

bosk_status bosk_stop(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, ORDER_STOP);
}

bosk_status bosk_reset(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, ORDER_RESET);
}

bosk_status bosk_destroy(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, ORDER_DESTROY);
}

static bosk_status destroy_forest_later(bosk_forest *forest, const struct errand *errand) {
    (void)errand;
    return bosk_forest_destroy(forest);
}

bosk_status bosk_forest_destroy(bosk_forest *forest) {
    if (!forest)
        return BOSK_FOREST_GONE;
    if (is_view(forest))
        return bosk_put_off_command(forest, (struct errand){destroy_forest_later, BOSK_ALL_TREES},
                                    true);
    if (forest->closing)
        return BOSK_OK;
    catch_up(forest);
    forest->closing = true;
    return bosk_enqueue(forest, BOSK_ALL_TREES, ORDER_DESTROY, 0);
}
