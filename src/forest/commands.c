/* Does the commands: construct, play, pause, stop, reset and destroy. Each joins a queue that is
 * worked off between turns, so a command from inside a hook and one from outside are done by the
 * same code. */

#include "forest/commands.h"

#include "base/values.h"
#include "blackboard/boards.h"
#include "blackboard/signals.h"
#include "executor/events.h"
#include "forest/inbox.h"
#include "forest/spawn.h"
#include "forest/waiting.h"
#include "forest/work.h"
#include "schedule/clock.h"
#include "schedule/lookup.h"
#include "schedule/pacing.h"
#include "schedule/wake.h"
#include "state/move.h"
#include "tree/extras.h"
#include "vm/notices.h"
#include "vm/suspend.h"

static void set_state(bosk_forest *forest, struct tree *tree, uint8_t state) {
    if ((tree->state == BOSK_PAUSED) != (state == BOSK_PAUSED))
        tree->clock = forest->clock->now - tree->clock;
    drop_plan(tree);
    bool only_pauses = (tree->state == BOSK_PAUSED && state == BOSK_PLAYING) ||
                       (tree->state == BOSK_PLAYING && state == BOSK_PAUSED);
    bosk_withdraw(forest->trees, tree->index, only_pauses);
    tree->state = state;
    bosk_table_sleep(forest->trees, tree->index, BOSK_NEVER);
    bosk_schedule(forest, tree);
}

static void forget_passes(struct tree *tree) {
    tree->passes = 0;
    tree->result = NO_RESULT;
}

static void drop_signals(struct tree *tree) {
    if (tree->extras)
        tree->extras->signals.list.count = 0;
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
        bosk_announce_resume(&forest->executor);
    else
        forget_passes(tree);
    if (tree->state == BOSK_FINISHED)
        drop_signals(tree);
    set_state(forest, tree, BOSK_PLAYING);
}

static void renew(bosk_forest *forest, struct tree *tree, uint64_t seed) {
    tree->random = seed;
    tree->clock = forest->clock->now;
    drop_plan(tree);
    if (tree->extras)
        tree->extras->scale.from = 0;
    tree->state = BOSK_STOPPED;
    set_state(forest, tree, BOSK_PLAYING);
}

/* Returns the phase that follows. An edit may have ended the closing that an override waited for.
 */
static uint32_t commit_move(bosk_forest *forest) {
    bosk_commit_move(forest);
    struct tree *tree = forest->executor.tree;
    announce(forest, TREE_HAS_MOVED, tree);
    return forest->mover->move.matching.is_edit && has_waiting_overrides(tree->blueprint)
               ? COMMAND_RETRY_OVERRIDES
               : BOSK_NONE;
}

static enum tree_event event_of(enum command_kind kind) {
    switch (kind) {
    case COMMAND_CONSTRUCT:
        return TREE_CREATED;
    case COMMAND_PLAY:
        return TREE_PLAYED;
    case COMMAND_PAUSE:
        return TREE_PAUSED;
    case COMMAND_BEGIN_LIFE:
        return TREE_RESPAWNED;
    case PHASE_FREE:
        return TREE_DESTROYED;
    default:
        return TREE_COMMANDED;
    }
}

/* Begins a command. Returns the phase that must follow once its notices are given, or BOSK_NONE. */
static uint32_t begin_command(bosk_forest *forest, struct tree *tree, enum command_kind kind,
                              uint64_t argument) {
    struct executor *executor = &forest->executor;
    uint8_t state = tree->state;
    bool in_play = state == BOSK_PLAYING || state == BOSK_PAUSED;
    set_current_tree(executor, tree);
    announce(forest, event_of(kind), tree);
    switch (kind) {
    case COMMAND_CONSTRUCT:
        tree->flags &= (uint8_t)~TREE_UNCONSTRUCTED;
        bosk_add_notice_for_all(executor, BOSK_ON_CONSTRUCT);
        bosk_schedule(forest, tree);
        break;
    case COMMAND_PLAY:
        if (state != BOSK_PLAYING)
            play(forest, tree);
        break;
    case COMMAND_PAUSE:
        if (state != BOSK_PLAYING)
            break;
        bosk_interrupt_tree(executor, BOSK_REASON_PAUSE);
        bosk_add_notice(executor, root_of(tree), (struct notice){.hook = BOSK_ON_PAUSE});
        set_state(forest, tree, BOSK_PAUSED);
        break;
    case COMMAND_STOP:
        if (!in_play)
            break;
        bosk_interrupt_tree(executor, BOSK_REASON_STOP);
        drop_signals(tree);
        bosk_add_notice(executor, root_of(tree), (struct notice){.hook = BOSK_ON_STOP});
        set_state(forest, tree, BOSK_STOPPED);
        break;
    case COMMAND_RESET:
        bosk_interrupt_tree(executor, BOSK_REASON_RESET);
        drop_signals(tree);
        set_state(forest, tree, in_play ? state : BOSK_STOPPED);
        return PHASE_FORGET;
    /* Lasting state goes only now, so that the interrupted nodes could still see it. */
    case PHASE_FORGET:
        forget_passes(tree);
        forget_lasting_state(forest, tree);
        bosk_add_notice_for_all(executor, BOSK_ON_RESET);
        break;
    case COMMAND_DESTROY:
        bosk_interrupt_tree(executor, BOSK_REASON_DESTROY);
        bosk_add_notice_for_all(executor, BOSK_ON_DESTRUCT);
        return PHASE_FREE;
    case PHASE_FREE:
        bosk_free_tree(forest, tree);
        executor->tree = NULL;
        break;
    case COMMAND_MOVE:
    case COMMAND_RETRY_OVERRIDES:
        return bosk_begin_override(forest, argument) ? PHASE_COMMIT_MOVE : BOSK_NONE;
    case COMMAND_RELOAD:
        return bosk_begin_move(forest, argument) ? PHASE_COMMIT_MOVE : BOSK_NONE;
    case PHASE_COMMIT_MOVE:
        return commit_move(forest);
    case COMMAND_END_LIFE:
        bosk_interrupt_tree(executor, BOSK_REASON_RESET);
        drop_signals(tree);
        set_state(forest, tree, BOSK_STOPPED);
        if (argument)
            bosk_set_keys_aside(forest, tree);
        return PHASE_RENEW_KEYS;
    case PHASE_RENEW_KEYS:
        bosk_renew_keys(forest, tree);
        break;
    case COMMAND_BEGIN_LIFE:
        renew(forest, tree, argument);
        return PHASE_FORGET;
    case COMMAND_SIGNAL: /* Signals and jobs are not for one tree: see bosk_do_commands(). */
    case COMMAND_JOB:
        break;
    }
    return BOSK_NONE;
}

/* Returns the next tree that the command at the head of the queue applies to, if any. */
static struct tree *next_subject(bosk_forest *forest, bosk_tree subject) {
    struct command_queue *queue = forest->queue;
    if (subject != BOSK_ALL_TREES) {
        queue->done++;
        return tree_with(forest->trees, subject);
    }
    while (queue->next_index < forest->trees->index_count) {
        struct tree *tree = tree_at(forest->trees, queue->next_index++);
        /* A tree that is not yet constructed was spawned after the command was given. */
        if (tree && !(tree->flags & TREE_UNCONSTRUCTED))
            return tree;
    }
    queue->next_index = 0;
    queue->done++;
    return NULL;
}

bool bosk_do_commands(bosk_forest *forest) {
    struct executor *executor = &forest->executor;
    struct command_queue *queue = forest->queue;
    executor->is_in_command = true;
    for (;;) {
        if (has_notices(executor) && !bosk_give_notices(executor))
            return false;
        if (queue->next_phase != BOSK_NONE) {
            queue->next_phase = begin_command(forest, executor->tree, queue->next_phase, 0);
            continue;
        }
        if (queue->done == queue->commands.count)
            break;
        struct command command = queue->commands.items[queue->done];
        if (command.kind == COMMAND_JOB) {
            const bool is_done = queue->job_step(forest);
            queue->done += is_done;
            continue;
        }
        if (command.kind == COMMAND_SIGNAL) {
            queue->done++;
            const struct queued_signal signal = queue->signals.list.items[command.argument];
            bosk_deliver_signal(forest, command.tree, &signal);
            continue;
        }
        struct tree *tree = next_subject(forest, command.tree);
        if (tree && tree->index != command.excepted)
            queue->next_phase = begin_command(forest, tree, command.kind, command.argument);
    }
    queue->commands.count = queue->signals.list.count = queue->done = 0;
    executor->is_in_command = false;
    if (UNLIKELY(forest->mover->staged_trees.items))
        bosk_free_staged_trees(forest);
    executor->pending = 0;
    return true;
}

/* There is always room left for one more command, so that destroying the forest cannot fail. */
bosk_status bosk_make_room_for_command(bosk_forest *forest) {
    struct command_queue *queue = forest->queue;
    if (queue->commands.count >= BOSK_MAX_COMMANDS)
        return bosk_fail(&forest->environment, BOSK_OVER_LIMIT,
                         "hooks gave more than %d commands in one chain; does a command's hook "
                         "give the same command again?",
                         BOSK_MAX_COMMANDS);
    bool room = RESERVE(&forest->environment, queue->commands, queue->commands.count + 4);
    return room ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

bosk_status bosk_enqueue(bosk_forest *forest, bosk_tree subject, enum command_kind kind,
                         uint64_t argument) {
    struct command_queue *queue = forest->queue;
    struct executor *executor = &forest->executor;
    bool own = subject == BOSK_ALL_TREES || tree_with(forest->trees, subject) == executor->tree;
    if (kind == COMMAND_RELOAD)
        own = executor->tree && executor->tree->blueprint->successor;
    struct command command = {subject, argument, kind, .excepted = BOSK_NONE};
    /* Play means nothing to a tree in its turn, even if it finishes before the queue is reached. */
    if (own && kind == COMMAND_PLAY && executor->tree && !(executor->pending & PENDING_HALT) &&
        !executor->is_in_command && executor->tree->state == BOSK_PLAYING)
        command.excepted = executor->tree->index;
    queue->commands.items[queue->commands.count++] = command;
    if (!forest->busy)
        return bosk_work(forest);
    const bool halts =
        own && kind != COMMAND_PLAY && kind != COMMAND_SIGNAL && kind != COMMAND_RETRY_OVERRIDES;
    executor->pending |= PENDING_COMMANDS | (halts ? PENDING_HALT : 0U);
    return BOSK_OK;
}

bosk_status bosk_defer_command(bosk_forest *worker, struct deferred_call deferred, bool halts) {
    bool for_all = deferred.subject == BOSK_ALL_TREES;
    if (!for_all && !tree_with(worker->trees, deferred.subject))
        return bosk_refuse_tree(worker, deferred.subject);
    bool own = tree_in(worker, deferred.subject);
    /* Play means nothing to a tree in its turn, even if it finishes before deferred calls are run.
     */
    if (own && !halts && !(worker->executor.pending & PENDING_HALT))
        return BOSK_OK;
    bosk_status status = bosk_defer(worker, deferred);
    if (status == BOSK_OK && halts && (own || for_all))
        worker->executor.pending |= PENDING_HALT;
    return status;
}

static bosk_status command(bosk_forest *forest, bosk_tree subject, uint32_t kind);

static bosk_status command_later(bosk_forest *forest, const struct deferred_call *deferred) {
    return command(forest, deferred->subject, deferred->detail);
}

static bosk_status command(bosk_forest *forest, bosk_tree subject, uint32_t kind) {
    catch_up(forest);
    if (is_worker(forest))
        return bosk_defer_command(forest,
                                  (struct deferred_call){command_later, subject, .detail = kind},
                                  kind != COMMAND_PLAY);
    if (subject != BOSK_ALL_TREES && !bosk_find_tree(forest, subject))
        return BOSK_STALE;
    bosk_status status = bosk_make_room_for_command(forest);
    return status == BOSK_OK ? bosk_enqueue(forest, subject, kind, 0) : status;
}

bosk_status bosk_play(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, COMMAND_PLAY);
}

bosk_status bosk_pause(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, COMMAND_PAUSE);
}

bosk_status bosk_stop(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, COMMAND_STOP);
}

bosk_status bosk_reset(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, COMMAND_RESET);
}

bosk_status bosk_destroy(bosk_forest *forest, bosk_tree tree) {
    return command(forest, tree, COMMAND_DESTROY);
}

static bosk_status destroy_forest_later(bosk_forest *forest, const struct deferred_call *deferred) {
    (void)deferred;
    return bosk_forest_destroy(forest);
}

bosk_status bosk_forest_destroy(bosk_forest *forest) {
    if (!forest)
        return BOSK_FOREST_GONE;
    if (is_worker(forest))
        return bosk_defer_command(
            forest, (struct deferred_call){destroy_forest_later, BOSK_ALL_TREES}, true);
    if (forest->closing)
        return BOSK_OK;
    catch_up(forest);
    forest->closing = true;
    return bosk_enqueue(forest, BOSK_ALL_TREES, COMMAND_DESTROY, 0);
}

bosk_status bosk_signal(bosk_forest *forest, bosk_board to, bosk_key signal,
                        const bosk_value *value) {
    struct environment *environment = &forest->environment;
    const bosk_value none = bosk_null();
    value = value ? value : &none;
    catch_up(forest);
    to = to == BOSK_ALL_TREES ? BOSK_FOREST_BOARD : to;
    if (to != BOSK_FOREST_BOARD && !tree_with(forest->trees, to) && !board_with(forest, to))
        return bosk_refuse_board(forest, to);
    const char *problem =
        is_key(forest->key_names, signal) ? bosk_value_problem(value) : "its name is not a key";
    if (problem)
        return bosk_fail(environment, BOSK_BAD_ARGUMENT, "the signal cannot be sent: %s", problem);
    if (is_worker(forest))
        return bosk_defer(forest, bosk_deferred_signal(to, signal, value));
    bosk_status status = bosk_make_room_for_command(forest);
    if (status != BOSK_OK)
        return status;
    struct signal_queue *signals = &forest->queue->signals;
    if (!bosk_queue_signal(environment, signals, in_scope(signal, SCOPE_SIGNAL), value))
        return BOSK_OUT_OF_MEMORY;
    return bosk_enqueue(forest, to, COMMAND_SIGNAL, signals->list.count - 1);
}
