/* The calls on the forest that both the steady game's hooks and its host make. */
#include "support/steady_data.h"

#include <math.h>

enum {
    OWN_KEYS = 7 /* The keys before this index are the tree's own, and the rest are shared. */
};

static const struct {
    const char *name;
    bosk_value_type usual_type;
} KEYS[STEADY_KEYS] = {
    {"x", BOSK_NUMBER},        {"n", BOSK_INTEGER},        {"y", BOSK_NUMBER},
    {"m", BOSK_INTEGER},       {"a", BOSK_BOOLEAN},        {"b", BOSK_BOOLEAN},
    {"s", BOSK_STRING},        {"board.p", BOSK_INTEGER},  {"board.q", BOSK_BOOLEAN},
    {"forest.f", BOSK_NUMBER}, {"forest.g", BOSK_BOOLEAN},
};

void prepare_steady_keys(struct steady_game *game) {
    for (uint32_t i = 0; i < STEADY_KEYS; i++)
        game->keys[i] = bosk_key_named(game->forest, KEYS[i].name);
    game->signals[0] = bosk_key_named(game->forest, "ping");
    game->signals[1] = bosk_key_named(game->forest, "pong");
    const bosk_value first = bosk_number(4.5);
    bosk_set_named(game->forest, BOSK_FOREST_BOARD, "f", &first);
}

static bosk_value choose_odd_value(uint64_t *random) {
    const bosk_value values[] = {
        bosk_null(),
        bosk_null(),
        bosk_number(NAN),
        bosk_number(INFINITY),
        bosk_number(-0.0),
        bosk_number(-1.5),
        bosk_number(3),
        bosk_number(3 + 0x1p-24), /* For == this is equal to 3, but for < and > it is not. */
        bosk_number(3 - 0x1p-24),
        bosk_number(1e308),
        bosk_integer(3),
        bosk_integer(-2),
        bosk_integer(INT64_MAX),
        bosk_integer(INT64_MIN),
        bosk_integer((INT64_C(1) << 53) + 1),
        bosk_boolean(0),
        bosk_boolean(1),
        bosk_string("3"),
        bosk_string("two"),
        bosk_string(""),
    };
    return values[roll(random, COUNT_OF(values))];
}

bosk_value choose_steady_value(const struct steady_caller *caller, uint32_t key) {
    static const char *const words[] = {"two", "3", "", "a text that needs memory of its own"};
    if (happens(caller->random, caller->game->settings.odd_value_odds))
        return choose_odd_value(caller->random);
    const uint32_t number = roll(caller->random, 16);
    switch (KEYS[key].usual_type) {
    case BOSK_NUMBER:
        return bosk_number(number * 0.5);
    case BOSK_INTEGER:
        return bosk_integer(number / 2);
    case BOSK_BOOLEAN:
        return bosk_boolean(number < 8);
    default:
        return bosk_string(words[number % COUNT_OF(words)]);
    }
}

bosk_status write_steady_key(const struct steady_caller *caller, bosk_tree tree, bool may_share) {
    const uint32_t key = roll(caller->random, may_share ? STEADY_KEYS : OWN_KEYS);
    const bosk_value value = choose_steady_value(caller, key);
    RECORD(caller->record, "  set in tree # key % ", tree, key);
    record_value(caller->record, KEYS[key].name, &value);
    return bosk_set(caller->forest, tree, caller->game->keys[key], &value);
}

static bosk_status send_signal(const struct steady_caller *caller, bosk_tree tree) {
    const bosk_board to = happens(caller->random, 4) ? BOSK_FOREST_BOARD : tree;
    const uint32_t signal = roll(caller->random, 2);
    const bosk_value value = bosk_integer(roll(caller->random, 8));
    RECORD(caller->record, "  signal % to #\n", signal, to);
    return bosk_signal(caller->forest, to, caller->game->signals[signal], &value);
}

static bosk_status set_pace(const struct steady_caller *caller, bosk_tree tree) {
    const uint32_t amount = roll(caller->random, 4);
    const uint32_t which = roll(caller->random, 4);
    RECORD(caller->record, "  pace of tree #: call % with %\n", tree, which, amount);
    if (which == 0)
        return bosk_run_every(caller->forest, tree, amount + 1);
    if (which == 1)
        return bosk_run_at_interval(caller->forest, tree, amount * 0.1);
    if (which == 2)
        return bosk_set_time_scale(caller->forest, tree, amount * 0.5);
    return bosk_set_always_running(caller->forest, tree, amount % 2);
}

static bosk_status give_command(const struct steady_caller *caller, bosk_tree tree) {
    static const struct {
        const char *format;
        bosk_status (*give)(bosk_forest *forest, bosk_tree tree);
    } commands[] = {
        {"  play #\n", bosk_play},       {"  pause #\n", bosk_pause}, {"  pause #\n", bosk_pause},
        {"  stop #\n", bosk_stop},       {"  reset #\n", bosk_reset}, {"  reset #\n", bosk_reset},
        {"  destroy #\n", bosk_destroy},
    };
    const uint32_t which = roll(caller->random, COUNT_OF(commands));
    RECORD(caller->record, commands[which].format, tree);
    return commands[which].give(caller->forest, tree);
}

bosk_status command_steady_tree(const struct steady_caller *caller, uint32_t agent) {
    const struct steady_game *game = caller->game;
    const bosk_tree tree = game->agents[agent].tree;
    const uint32_t deed = roll(caller->random, 16);
    if (deed < 5)
        return give_command(caller, tree);
    if (deed < 8)
        return send_signal(caller, tree);
    if (deed < 10)
        return set_pace(caller, tree);
    if (deed < 13) {
        const bosk_answer answer = deed == 10 ? BOSK_SUCCESS : BOSK_REPEAT;
        RECORD(caller->record, "  complete the ticket of agent % with %\n", agent, answer);
        return bosk_complete(caller->forest, &game->agents[agent].known_ticket, answer);
    }
    if (deed < 15) {
        const bosk_blueprint blueprint =
            happens(caller->random, 3) ? 0 : game->blueprints[STEADY_BLUEPRINTS - 1];
        RECORD(caller->record, "  override in tree # with #\n", tree, blueprint);
        return bosk_override(caller->forest, tree, "slot", blueprint);
    }
    RECORD(caller->record, "  respawn #\n", tree);
    return bosk_respawn(caller->forest, tree, 0);
}

/* The layout of a built-in node's run state is private, so only the host's own is recorded. */
static bosk_status inspect_nodes(const struct steady_caller *caller, bosk_tree tree) {
    bosk_node_state state;
    uint32_t node = 0;
    for (; bosk_inspect_node(caller->forest, tree, node, &state) == BOSK_OK; node++) {
        if (state.activity == BOSK_IDLE)
            continue;
        RECORD(caller->record, "  tree # node % has activity %\n", tree, node, state.activity);
        bosk_tree_info info;
        bosk_node_info about;
        if (state.run_state && bosk_inspect_tree(caller->forest, tree, &info) == BOSK_OK &&
            bosk_get_node(caller->forest, info.blueprint, node, &about) == BOSK_OK &&
            about.type->data == caller->game)
            RECORD(caller->record, "    and run state %\n", *(const uint32_t *)state.run_state);
    }
    RECORD(caller->record, "  inspected % nodes\n", node);
    return BOSK_OK;
}

static bosk_status inspect_keys(const struct steady_caller *caller, bosk_tree tree) {
    RECORD(caller->record, "  keys of tree #\n", tree);
    for (uint32_t key = 0; key < STEADY_KEYS; key++) {
        bosk_value value;
        const bosk_status status = bosk_get(caller->forest, tree, caller->game->keys[key], &value);
        if (status != BOSK_OK)
            return status;
        record_value(caller->record, KEYS[key].name, &value);
    }
    return BOSK_OK;
}

bosk_status inspect_steady_tree(const struct steady_caller *caller, bosk_tree tree) {
    const uint32_t which = roll(caller->random, 4);
    if (which > 0)
        return which == 1 ? inspect_keys(caller, tree) : inspect_nodes(caller, tree);
    bosk_tree_info info;
    const bosk_status status = bosk_inspect_tree(caller->forest, tree, &info);
    if (status == BOSK_OK)
        RECORD(caller->record, "  tree # now % state % asleep % passes % result %\n", tree,
               (uint64_t)info.now, info.state, info.asleep, info.passes, info.result);
    return status;
}
