/* Commands join a queue that is worked off between turns. */
#ifndef BOSK_FOREST_COMMANDS_H
#define BOSK_FOREST_COMMANDS_H

#include "executor/deferred.h"
#include "executor/handle.h"
#include "keys/signal_queue.h"

enum command_kind {
    COMMAND_CONSTRUCT,
    COMMAND_PLAY,
    COMMAND_PAUSE,
    COMMAND_STOP,
    COMMAND_RESET,
    COMMAND_DESTROY,
    COMMAND_MOVE,
    COMMAND_RETRY_OVERRIDES, /* A move that has been waiting for a branch to close. */
    COMMAND_RELOAD,
    COMMAND_SIGNAL,
    COMMAND_JOB,
    /* A respawn is the next two commands, with a move between them if the tree has overrides. */
    COMMAND_END_LIFE,
    COMMAND_BEGIN_LIFE,
    /* A later phase of a command follows once the notices of the first have been given. */
    PHASE_FORGET,
    PHASE_FREE,
    PHASE_RENEW_KEYS,
    PHASE_COMMIT_MOVE
};

struct command {
    bosk_tree tree;    /* The tree may be BOSK_ALL_TREES, or for a signal any board. */
    uint64_t argument; /* A blueprint to move to, a position in the queue's signals, or a seed. */
    uint32_t kind;
    uint32_t excepted; /* The index of a tree that the command does not apply to, or BOSK_NONE. */
};

struct command_queue {
    ARRAY(struct command) commands;
    uint32_t done;       /* How many of the commands have been begun. */
    uint32_t next_index; /* The next tree that a command for all trees goes to. */
    uint32_t next_phase; /* The phase that follows the notices being given, or BOSK_NONE. */
    /* This function does the work of COMMAND_JOB. Until it returns true, it is called again once
     * its notices have been given. */
    bool (*job_step)(bosk_forest *forest);
    bosk_status failure; /* What a job has failed with, for the host's call to return. */
    struct signal_queue signals;
    struct signal_queue keys_aside; /* The keys that a respawn in progress is to keep. */
};

static inline bool has_commands(const bosk_forest *forest) {
    return forest->queue->commands.count > 0;
}

/* Does the queued commands. Returns false at a pulled hook. */
bool bosk_do_commands(bosk_forest *forest);
/* Makes room for as many commands as any one call gives. */
bosk_status bosk_make_room_for_command(bosk_forest *forest);
/* Queues a command for which there is room. Outside a hook, the command is then done. */
bosk_status bosk_enqueue(bosk_forest *forest, bosk_tree subject, enum command_kind kind,
                         uint64_t argument);
/* On a worker, defers a command. If it `halts`, its tree runs no further deciding hook. */
bosk_status bosk_defer_command(bosk_forest *worker, struct deferred_call deferred, bool halts);

#endif
