/* What the files of the steady game share. */
#ifndef STEADY_DATA_H
#define STEADY_DATA_H

#include "bosk/bosk.h"
#include "support/dice.h"
#include "support/steady_game.h"
#include "support/steady_record.h"

enum {
    STEADY_CROWD = 12,
    STEADY_BLUEPRINTS = 4, /* The last one is small, and is used only as an override. */
    STEADY_KEYS = 11
};

/* What a seed chooses for a whole game. Each of the odds is N for "one in N", or 0 for never. */
struct steady_settings {
    uint32_t calmness;     /* The frames for which an answer holds. With 0, every call differs. */
    uint32_t context_odds; /* That a call of a hook asks for its context, to record what it sees. */
    uint32_t meddling_odds;   /* That a call of a hook calls the forest. */
    uint32_t odd_answer_odds; /* That an answer is an error, a skip or otherwise unusual. */
    uint32_t odd_value_odds;  /* That a key is given a value that is not of its usual type. */
    uint32_t command_odds;    /* That the host does more than write keys before a frame. */
    uint32_t budget_odds;     /* That a frame has a budget. */
    uint32_t notified_types;  /* A bit for each host type that has on_notify and on_resume. */
    uint32_t pulled_types;    /* A bit for each host type whose hooks are pulled. */
    bool root_has_hooks;
};

/* The user pointer of one tree. A hook changes no other memory, so workers share nothing. */
struct steady_agent {
    struct steady_game *game;
    struct record *record; /* The game's events; or, with workers, `own_record`. */
    struct record own_record;
    char *own_log; /* The text of `own_record`, until the host moves it to the game's log. */
    size_t own_log_size;
    uint64_t random;
    bosk_tree tree;           /* Its tree's handle when the host last looked, or 0. */
    bosk_ticket ticket;       /* The latest that its hooks took. */
    bosk_ticket known_ticket; /* `ticket` as it was before this frame, for others to complete. */
};

struct steady_game {
    uint64_t seed;
    enum steady_mode mode;
    struct steady_settings settings;
    bosk_forest *forest;
    bosk_blueprint blueprints[STEADY_BLUEPRINTS];
    bosk_board boards[2];
    bosk_key keys[STEADY_KEYS];
    bosk_key signals[2];
    uint32_t first_type; /* The index of the first of the host's types. */
    uint32_t frame;      /* Counts the host's updates. A rollback does not change it. */
    struct steady_agent agents[STEADY_CROWD];
    struct record events, states, trace;
};

static inline bool happens(uint64_t *random, uint32_t odds) {
    return odds > 0 && roll(random, odds) == 0;
}

/* steady_hooks.c */

bosk_status register_steady_types(struct steady_game *game);
bosk_answer serve_steady_request(bosk_forest *forest, const bosk_request *request);

/* steady_meddling.c */

/* Whoever calls the forest: a hook, or the host between frames. */
struct steady_caller {
    const struct steady_game *game;
    bosk_forest *forest;
    uint64_t *random;
    struct record *record;
};

/* Resolves the keys and signals, which a worker could not, and gives the shared keys values. */
void prepare_steady_keys(struct steady_game *game);
/* Returns a random value for the key at this index of the game's `keys`. */
bosk_value choose_steady_value(const struct steady_caller *caller, uint32_t key);

/* These three make a random call on an agent's tree, and record it. The caller records the status,
 * after it has served any requests. */
bosk_status write_steady_key(const struct steady_caller *caller, bosk_tree tree, bool may_share);
bosk_status command_steady_tree(const struct steady_caller *caller, uint32_t agent);
bosk_status inspect_steady_tree(const struct steady_caller *caller, bosk_tree tree);

#endif
