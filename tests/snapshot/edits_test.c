/* Random edits to random trees, between a save and a restore or in a reload. The test knows which
 * node is which, and each node's state holds the serial of the node that it was made for. */
#include "bosk/bosk.h"
#include "support/dice.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SEEDS = 1500,
    MOST_NODES = 400,
    MOST_CHILDREN = 12
};

enum kind {
    WORK, /* A leaf that never ends, with run state and lasting state. */
    KEEP, /* A decorator with lasting state. */
    SUBTREE,
    INVERTER,
    TIMEOUT,
    SEQUENCE,
    PARALLEL
};

/* The edits that a seed may make. */
enum severity {
    HARMLESS,       /* Labels, retuning and wrapping, among leaves that all differ. */
    HARMLESS_TWINS, /* The same, among leaves of which many are alike. */
    MOVES,          /* Also moves of unchanged branches. */
    ANY,            /* Also additions, removals, and subtree nodes that name other trees. */
    SEVERITY_COUNT
};

struct model {
    enum kind kind;
    uint32_t serial, word, amount, child_count;
    bool has_id, has_name;
    struct model *parent, *children[MOST_CHILDREN];
};

struct version {
    uint32_t count;
    const struct model *nodes[MOST_NODES]; /* The model of each node of the blueprint. */
    uint32_t serials[MOST_NODES];
};

/* What the hooks found in the state of each node of the present version. */
struct findings {
    uint32_t lasting[MOST_NODES], running[MOST_NODES];
};

static struct {
    uint64_t random;
    enum severity severity;
    struct model models[MOST_NODES], *root;
    uint32_t model_count;
    const struct version *version;
    struct findings found;
} game;

static struct model *make(enum kind kind) {
    struct model *model = &game.models[game.model_count++];
    *model = (struct model){kind, game.model_count, .amount = roll(&game.random, 3)};
    model->word =
        game.severity == HARMLESS_TWINS && kind == WORK ? roll(&game.random, 2) : model->serial;
    return model;
}

static void insert(struct model *parent, uint32_t position, struct model *child) {
    for (uint32_t i = parent->child_count++; i > position; i--)
        parent->children[i] = parent->children[i - 1];
    parent->children[position] = child;
    child->parent = parent;
}

/* Takes a node out of its parent, and returns the position that it had. */
static uint32_t take_out(const struct model *child) {
    struct model *parent = child->parent;
    uint32_t position = 0;
    while (parent->children[position] != child)
        position++;
    parent->child_count--;
    for (uint32_t i = position; i < parent->child_count; i++)
        parent->children[i] = parent->children[i + 1];
    return position;
}

/* Two Keeps with nothing between them but decorators could not be told apart by any rule. */
static struct model *grow(uint32_t depth, bool may_keep) {
    enum kind kind = depth == 0 ? WORK : (enum kind)roll(&game.random, PARALLEL + 3);
    kind = kind > PARALLEL || (kind == KEEP && !may_keep) ? PARALLEL : kind;
    struct model *model = make(kind);
    const uint32_t count = kind >= SEQUENCE ? 2 + roll(&game.random, 2) : kind != WORK;
    for (uint32_t i = 0; i < count; i++)
        insert(model, i, grow(depth - 1, kind >= SEQUENCE || (may_keep && kind != KEEP)));
    return model;
}

static bool is_within(const struct model *model, const struct model *ancestor) {
    while (model && model != ancestor)
        model = model->parent;
    return model;
}

static struct model *pick(void) {
    struct model *model;
    do
        model = &game.models[1 + roll(&game.random, game.model_count - 1)];
    while (!is_within(model, game.root));
    return model;
}

static const struct model *use_of(const struct model *model) {
    do
        model = model->parent;
    while (model && model->kind != SUBTREE);
    return model;
}

static void renumber(struct model *model) {
    model->serial += 1000;
    for (uint32_t i = 0; i < model->child_count; i++)
        renumber(model->children[i]);
}

static bool takes_children(const struct model *model) {
    return model->kind >= SEQUENCE && model->child_count < MOST_CHILDREN;
}

static void move(struct model *model, struct model *to) {
    if (model->parent->child_count < 3 || !takes_children(to) || is_within(to, model) ||
        use_of(to) != use_of(model))
        return;
    take_out(model);
    insert(to, roll(&game.random, to->child_count + 1), model);
}

static void edit(void) {
    static const uint32_t choices[SEVERITY_COUNT] = {4, 4, 6, 9};
    struct model *model = pick();
    struct model *parent = model->parent;
    const uint32_t choice = roll(&game.random, choices[game.severity]);
    model->has_id |= choice == 0;
    model->has_name |= choice == 1;
    if (choice == 2 && game.severity != MOVES)
        model->amount += 100 * game.model_count + model->serial;
    if (choice == 3) {
        /* Among twins, a wrapper like an old node would look as if that node had moved. */
        const bool is_among_twins = game.severity == HARMLESS_TWINS;
        struct model *wrapper =
            make(is_among_twins ? TIMEOUT : (enum kind)(INVERTER + roll(&game.random, 3)));
        wrapper->amount += is_among_twins ? wrapper->serial + 3 : 0;
        insert(parent, take_out(model), wrapper);
        insert(wrapper, 0, model);
    }
    if (choice == 4 || choice == 5)
        move(model, pick());
    if (choice == 6 && takes_children(model))
        insert(model, roll(&game.random, model->child_count + 1), grow(1, true));
    if (choice == 7 && parent->child_count > 2) {
        take_out(model);
        model->parent = NULL;
    }
    if (choice == 8 && model->kind == SUBTREE) {
        model->word += 1000;
        renumber(model);
    }
}

static void draft_node(bosk_draft *draft, bosk_draft_node parent, const struct model *model,
                       struct version *version) {
    static const char *const types[] = {"Work",    "Keep",     "subtree", "inverter",
                                        "timeout", "sequence", "parallel"};
    bosk_draft_node node = bosk_draft_add(draft, parent, types[model->kind]);
    char text[16];
    version->serials[version->count] = model->serial;
    version->nodes[version->count++] = model;
    snprintf(text, sizeof text, "n%u", model->serial % 1000);
    if (model->has_id)
        bosk_draft_set_label(draft, node, BOSK_LABEL_ID, text);
    if (model->has_name)
        bosk_draft_set_label(draft, node, BOSK_LABEL_NAME, text);
    snprintf(text, sizeof text, "w%u", model->word);
    if (model->kind == WORK || model->kind == SUBTREE)
        bosk_draft_set_string(draft, node, model->kind == WORK ? "what" : "tree", text);
    if (model->kind <= KEEP || model->kind == TIMEOUT)
        bosk_draft_set_number(draft, node, "seconds", 100 + model->amount);
    if (model->kind == SUBTREE)
        node = bosk_draft_add_tree(draft, text);
    for (uint32_t i = 0; i < model->child_count; i++)
        draft_node(draft, node, model->children[i], version);
}

static bosk_draft *draft_game(bosk_forest *forest, struct version *version) {
    bosk_draft *draft = bosk_draft_create(forest);
    version->count = 1;
    draft_node(draft, bosk_draft_add_tree(draft, "main"), game.root->children[0], version);
    return draft;
}

static void sign_lasting_state(bosk_context *context) {
    *(uint32_t *)bosk_lasting_state(context) = game.version->serials[context->call->node];
}

static bosk_answer work(bosk_context *context) {
    *(uint32_t *)bosk_run_state(context) = game.version->serials[context->call->node];
    return BOSK_REPEAT;
}

static void look(bosk_context *context) {
    const uint32_t *running = bosk_run_state(context);
    game.found.lasting[context->call->node] = *(uint32_t *)bosk_lasting_state(context);
    game.found.running[context->call->node] = running ? *running : 0;
}

static void do_nothing(bosk_context *context) {
    (void)context;
}

/* With `hears`, a restore that ends a run goes by way of a rebuilt blueprint. */
static bosk_forest *make_forest(bool hears) {
    static const bosk_param_def params[] = {{"seconds", "", .type = BOSK_NUMBER},
                                            {"what", "", .type = BOSK_STRING}};
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_type_def def = {"Keep",
                         "",
                         params,
                         1,
                         BOSK_DECORATOR,
                         BOSK_PLAIN_STATE,
                         .lasting_state_size = 4,
                         .on_reset = sign_lasting_state,
                         .on_save = look,
                         .on_load = do_nothing};
    bosk_register(forest, &def);
    def.name = "Work";
    def.kind = BOSK_ACTION;
    def.param_count = 2;
    def.run_state_size = 4;
    def.on_step = work;
    def.on_notify = hears ? do_nothing : NULL;
    bosk_register(forest, &def);
    return forest;
}

/* ck_assert() writes to a pipe each time, which is too slow for these loops. */
#define REQUIRE(condition) \
    do { \
        if (!(condition)) \
            ck_abort_msg("seed %u: %s", seed, #condition); \
    } while (0)

static struct findings look_at(bosk_forest *forest, uint32_t seed) {
    game.found = (struct findings){0};
    REQUIRE(bosk_save(forest, BOSK_ALL_TREES) == BOSK_OK);
    return game.found;
}

static bool is_in_account(const bosk_forest *forest, uint32_t node, bool is_run) {
    uint32_t count;
    const bosk_loss *losses = bosk_get_account(forest, &count);
    for (uint32_t i = 0; i < count; i++)
        if (losses[i].node == node && (losses[i].kind <= BOSK_RUN_ENDS) == is_run)
            return true;
    return false;
}

static uint32_t index_in(const struct version *version, uint32_t serial) {
    uint32_t index = version->count - 1;
    while (index > 0 && version->serials[index] != serial)
        index--;
    return index;
}

/* Returns how many nodes lost their lasting state, though they are still there. */
static uint32_t check(bosk_forest *forest, uint32_t seed, const struct version versions[2],
                      const struct findings *before) {
    const struct findings after = look_at(forest, seed);
    uint32_t lost = 0;
    for (uint32_t i = 1; i < versions[1].count; i++) {
        REQUIRE(after.lasting[i] == 0 || after.lasting[i] == versions[1].serials[i]);
        REQUIRE(after.running[i] == 0 || after.running[i] == versions[1].serials[i]);
    }
    for (uint32_t old = 1; old < versions[0].count; old++) {
        const uint32_t fresh = index_in(&versions[1], versions[0].serials[old]);
        const bool drops = before->lasting[old] && !after.lasting[fresh];
        REQUIRE(!before->lasting[old] || is_in_account(forest, old, false) == drops);
        REQUIRE(!before->running[old] || is_in_account(forest, old, true) == !after.running[fresh]);
        REQUIRE(!drops || game.severity == ANY ||
                (game.severity == MOVES && versions[0].nodes[old]->kind == KEEP));
        lost += drops && fresh;
    }
    return lost;
}

static uint32_t play(uint32_t seed, bool reloads) {
    static struct version versions[2];
    game.random = seed;
    game.severity = (enum severity)(seed % SEVERITY_COUNT);
    game.model_count = 0;
    game.root = make(INVERTER);
    insert(game.root, 0, grow(4, true));
    bosk_forest *forests[] = {make_forest(seed / SEVERITY_COUNT % 2),
                              make_forest(seed / SEVERITY_COUNT % 2)};
    bosk_blueprint blueprint;
    bosk_tree tree;
    game.version = &versions[0];
    REQUIRE(bosk_compile(draft_game(forests[0], &versions[0]), "main", &blueprint) == BOSK_OK);
    REQUIRE(bosk_spawn(forests[0], blueprint, NULL, &tree) == BOSK_OK);
    REQUIRE(bosk_reset(forests[0], tree) == BOSK_OK && bosk_update(forests[0], 1) == BOSK_OK);
    const struct findings before = look_at(forests[0], seed);

    for (uint32_t left = 1 + roll(&game.random, 6); left > 0; left--)
        edit();
    bosk_forest *forest = forests[!reloads];
    bosk_draft *draft = draft_game(forest, &versions[1]);
    if (reloads) {
        REQUIRE(bosk_reload(draft, "main", blueprint) == BOSK_OK);
    } else {
        uint32_t size;
        const void *bytes = bosk_saved_bytes(forests[0], &size);
        bosk_snapshot *snapshot;
        REQUIRE(bosk_compile(draft, "main", &blueprint) == BOSK_OK);
        REQUIRE(bosk_snapshot_open(forest, bytes, size, &snapshot) == BOSK_OK);
        REQUIRE(bosk_restore(snapshot) == BOSK_OK);
    }
    const uint32_t lost = check(forest, seed, versions, &before);
    game.version = &versions[1];
    REQUIRE(bosk_update(forest, 1) == BOSK_OK);
    bosk_forest_destroy(forests[0]);
    bosk_forest_destroy(forests[1]);
    return lost;
}

START_TEST(no_state_lands_on_another_node_and_the_account_lists_all_that_is_dropped) {
    uint32_t unlucky = 0;
    for (uint32_t seed = 1; seed <= SEEDS; seed++)
        unlucky += play(seed, _i) > 0;
    /* Doubt is rare even when several edits touch one place. */
    ck_assert_uint_lt(unlucky, SEEDS / 50);
}

REPEATED_SUITE(snapshot_edits, 2, NULL, NULL,
               no_state_lands_on_another_node_and_the_account_lists_all_that_is_dropped)
