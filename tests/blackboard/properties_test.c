/* Properties. In a pulled world they are pulled too, unless a test is about fields or getters. */
#include "support/checking.h"
#include "support/dice.h"
#include "support/pull_host.h"

#include <math.h>
#include <stdio.h>

struct agent {
    double hunger;
    float range;
    int32_t mood;
    bool is_armed;
    const char *job;
};

static struct agent agent;

static const bosk_property_def FIELDS[] = {
    {"hunger", BOSK_AS_DOUBLE, offsetof(struct agent, hunger), .type = BOSK_NUMBER},
    {"range", BOSK_AS_FLOAT, offsetof(struct agent, range), .type = BOSK_NUMBER},
    {"mood", BOSK_AS_INT32, offsetof(struct agent, mood), .choices = "calm|angry|afraid"},
    {"is_armed", BOSK_AS_BOOL, offsetof(struct agent, is_armed), .type = BOSK_BOOLEAN},
    {"job", BOSK_AS_STRING, offsetof(struct agent, job), .type = BOSK_STRING},
};

static bosk_reading read_for_host(void *user, uint32_t property) {
    const struct agent *read = user;
    if (!read)
        return (bosk_reading){.problem = "the tree has no agent"};
    const bosk_value values[] = {bosk_number(read->hunger), bosk_number(read->range),
                                 bosk_integer(read->mood), bosk_boolean(read->is_armed),
                                 read->job ? bosk_string(read->job) : bosk_null()};
    return (bosk_reading){values[property]};
}

static void offer_properties(bool are_pulled) {
    agent = (struct agent){0};
    read_pulled_property = are_pulled ? read_for_host : NULL;
    for (size_t i = 0; i < sizeof FIELDS / sizeof FIELDS[0]; i++) {
        bosk_property_def def = FIELDS[i];
        def.pulled = are_pulled;
        def.field = are_pulled ? BOSK_NO_FIELD : def.field;
        OK(bosk_register_property(world.forest, &def));
    }
}

static void spawn_for(void *user) {
    settle(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.user = user}, &world.tree));
}

static void grow_agent(const char *notation) {
    offer_properties(world.pulled);
    OK(try_load(notation));
    spawn_for(&agent);
}

#define NEEDS "selector(guard{if:'hunger > 5', abort:'both'}(A) B)"

WORLD_TEST(a_guard_on_a_property_is_polled) {
    script("A", "r");
    script("B", "r");
    grow_agent(NEEDS);
    EXPECT("B:r | B:r | B:r");
    agent.hunger = 5;
    EXPECT("B:r");
    agent.hunger = 5.5;
    EXPECT("!B A:r | A:r | A:r");
    agent.hunger = 0;
    EXPECT("!A B:r | B:r");
    EXPECT_KEYS("{}");
}

WORLD_TEST(sleepers_notice_a_property) {
    script("B", "z");
    grow_agent("sequence(selector(guard{if:'is_armed', abort:'lower'}(A) B) "
               "wait_until{if:'mood == `afraid`'} C key_action{key:'job'} D)");
    EXPECT("B:z | - | -");
    agent.is_armed = true;
    EXPECT("!B A:s | - | -");
    agent.mood = 2;
    EXPECT("C:s | - | -");
    agent.job = "success";
    EXPECT("D:s");
}

static void eat(bosk_context *context) {
    (void)context;
    agent.hunger = 1;
    agent.job = "cook";
}

WORLD_TEST(a_turn_sees_what_its_own_hooks_change) {
    react("A:", eat);
    grow_agent("sequence(set{key:'before', value:{key:'hunger'}} A condition{if:'hunger < 2'} "
               "set{key:'after', value:{expr:'hunger * 2'}} copy{from:'job', to:'as'})");
    agent.hunger = 9;
    EXPECT("A:s");
    EXPECT_KEYS("{'before':9,'after':2,'as':'cook'}");
}

WORLD_TEST(a_gate_on_a_property_holds_an_abort_back) {
    script("B", "r");
    grow_agent("selector(guard{if:'is_armed'}(sequence(guard{if:'foe', abort:'lower'}(A))) B)");
    EXPECT("B:r");
    set_keys("{foe:1}");
    EXPECT("B:r | B:r");
    agent.is_armed = true;
    EXPECT("!B A:s");
}

static void grow_from_json(const char *root) {
    char file[1024];
    snprintf(file, sizeof file, "{bosk:2, trees:{main:{root:%s}}}", root);
    offer_properties(world.pulled);
    OK(load_text(json_of(file)));
    spawn_for(&agent);
}

WORLD_TEST(a_transition_watches_a_property) {
    script("A", "z");
    script("B", "r");
    grow_from_json("{type:'state_machine', children:[{type:'A', name:'work'}, {type:'B', "
                   "name:'eat'}], transitions:[{to:'eat', when:'hunger > 5'}, "
                   "{from:'eat', to:'work', when:'hunger < 1'}]}");
    EXPECT("work:z | - | -");
    agent.hunger = 6;
    EXPECT("!work eat:r | eat:r | eat:r");
    agent.hunger = 0;
    EXPECT("!eat work:z | -");
}

WORLD_TEST(utility_scores_a_property_again) {
    script("A", "z");
    script("B", "z");
    grow_from_json("{type:'reactive_utility', children:[{type:'A', score:0.5}, "
                   "{type:'B', score:{expr:'hunger / 10'}}]}");
    EXPECT("A:z | - | -");
    agent.hunger = 9;
    EXPECT("!A B:z | -");
}

static bosk_answer list_numbers(bosk_context *context) {
    for (int i = 1; i <= 5; i++)
        bosk_offer(context, (bosk_value[]){bosk_number(i)}, 0);
    return BOSK_DONE;
}

WORLD_TEST(criteria_read_properties) {
    OK(bosk_register_source(world.forest, "numbers", list_numbers));
    grow_agent("find_best{key:'best', source:'numbers'}(filter_by{if:'candidate() < range'} "
               "score_by{value:'candidate() * hunger', from:0, to:10})");
    agent.hunger = 2;
    agent.range = 4;
    EXPECT("-");
    EXPECT_KEYS("{'best':3}");
}

WORLD_TEST(a_choice_is_made_again_after_a_clean_up) {
    script("B", "r");
    script("C", "rrs");
    grow_agent("selector(guard{if:'hunger > 5', abort:'lower'}(A) finally(B C))");
    EXPECT("B:r | B:r");
    agent.hunger = 6;
    EXPECT("!B C:r | C:r | C:s A:s");
}

WORLD_TEST(a_tick_reads_properties) {
    bosk_answer result;
    grow_agent("condition{if:'range > 1'}");
    for (int range = 0; range <= 2; range++) {
        agent.range = (float)range;
        settle(bosk_tick(world.forest, world.tree, 0, 1, &result));
        ck_assert_int_eq(result, range > 1);
    }
}

WORLD_TEST(a_tree_without_an_agent_gets_a_fault) {
    offer_properties(world.pulled);
    OK(try_load(NEEDS));
    spawn_for(NULL);
    EXPECT("- | -");
    EXPECT_MESSAGE("property \"hunger\" cannot be read: the tree has no agent");
    ck_assert_int_eq(tree_info().result, BOSK_ERROR);
}

WORLD_TEST(a_property_that_is_no_number_faults_a_running_guard) {
    script("A", "r");
    grow_agent(NEEDS);
    agent.hunger = 9;
    EXPECT("A:r | A:r | A:r");
    agent.hunger = NAN;
    EXPECT("!A");
    EXPECT_MESSAGE("hunger");
}

WORLD_TEST(nothing_can_write_a_property) {
    grow_agent(NEEDS);
    const char *cause = "\"hunger\" is a property of the agent, which only the game can change";
    EXPECT_REFUSAL("script{code:'hunger += 1'}", cause);
    EXPECT_REFUSAL("set{key:'hunger', value:1}", cause);
    EXPECT_ERROR(bosk_set_number(world.forest, world.tree, key("hunger"), 1), BOSK_BAD_ARGUMENT,
                 cause);
    EXPECT_ERROR(load_text(json_of("{bosk:1, main:'a', trees:{a:{root:{type:'subtree', "
                                   "params:{tree:'b'}, keys:{x:{key:'hunger'}}}}, "
                                   "b:{root:{type:'clear', params:{key:'x'}}}}}")),
                 BOSK_BAD_FILE, cause);
}

WORLD_TEST(the_checker_knows_properties) {
    offer_properties(world.pulled);
    EXPECT_FINDINGS(version_2("", NEEDS), "");
    EXPECT_FINDINGS(version_2("keys:{hunger:{type:'number', scope:'agent'}}", NEEDS), "");
    const char *const cases[][3] = {
        {"", "condition{if:'hungr > 5'}", "did you mean 'hunger'?"},
        {"keys:{hungr:{scope:'agent'}}", "condition{if:'hungr > 5'}",
         "the game has registered no property of this name; did you mean 'hunger'?"},
        {"keys:{hunger:{type:'vector', scope:'agent'}}", "condition{if:'hunger'}",
         "declared as a vector, but stands for 'hunger', which is a number"},
        {"keys:{hunger:{type:'number'}}", NEEDS, "hides the property"},
        {"", "condition{if:'mood == `angy`'}", "did you mean 'angry'?"},
        {"", "wait{seconds:{key:'mood'}}", "the enum in 'mood'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const char *found = findings_in(version_2(cases[i][0], cases[i][1]));
        ASSERT_CONTAINS(found, cases[i][2]);
    }
    const char *found = findings_in_version_1("condition{if:'hungre > 5'}");
    ASSERT_CONTAINS(found, "did you mean 'hunger'?");
}

WORLD_TEST(a_reload_can_turn_a_key_into_a_property_and_back) {
    script("A", "r");
    script("B", "r");
    grow_agent("{keys:{hunger:{default:0}}} " NEEDS);
    set_keys("{hunger:1}");
    agent.hunger = 9;
    EXPECT("B:r | B:r");
    settle(try_reload(world.blueprint, NEEDS));
    EXPECT("!B A:r | A:r");
    agent.hunger = 0;
    EXPECT("!A B:r");
    agent.hunger = 9;
    settle(try_reload(world.blueprint, "{keys:{hunger:{default:0}}} " NEEDS));
    EXPECT("B:r | B:r");
}

WORLD_TEST(a_property_is_not_saved) {
    script("A", "r");
    script("B", "r");
    grow_agent(NEEDS);
    EXPECT("B:r | B:r");
    uint64_t hashes[2];
    bosk_checkpoint *checkpoint;
    OK(bosk_checkpoint_create(world.forest, &checkpoint));
    settle(bosk_checkpoint_save(checkpoint));
    settle(bosk_hash(world.forest, BOSK_ALL_TREES, &hashes[0]));
    agent.hunger = 9;
    settle(bosk_hash(world.forest, BOSK_ALL_TREES, &hashes[1]));
    ck_assert(hashes[0] == hashes[1]);
    EXPECT("!B A:r");
    settle(bosk_roll_back(checkpoint));
    const char *trace = frames(1);
    ASSERT_CONTAINS(trace, "A:r");
}

static bosk_value get_as_told(void *user, void *data) {
    ck_assert_ptr_eq(user, &agent);
    return *(const bosk_value *)data;
}

WORLD_TEST(a_getter_is_held_to_its_type) {
    bosk_value told = bosk_integer(7);
    script("A", "r");
    OK(bosk_register_property(
        world.forest, &(bosk_property_def){"hunger", .get = get_as_told, &told, BOSK_NUMBER}));
    OK(try_load(NEEDS));
    spawn_for(&agent);
    EXPECT("A:r | A:r | A:r");
    told = bosk_null();
    EXPECT("!A B:s");
    told = bosk_string("much");
    EXPECT("-");
    EXPECT_MESSAGE("the game gave the string \"much\", which is not a number");
}

WORLD_TEST(each_kind_of_field_is_read) {
    const struct {
        int8_t a;
        uint8_t b;
        int16_t c;
        uint16_t d;
        int32_t e;
        uint32_t f;
        int64_t g;
        float h[3];
        uint64_t i;
    } all = {-1, 255, -2, 65535, -3, UINT32_MAX, INT64_MIN, {1, 2, 3}, 9};
    const struct {
        const void *at;
        bosk_value value;
        uint32_t field;
    } cases[] = {{&all.a, bosk_integer(-1), BOSK_AS_INT8},
                 {&all.b, bosk_integer(255), BOSK_AS_UINT8},
                 {&all.c, bosk_integer(-2), BOSK_AS_INT16},
                 {&all.d, bosk_integer(65535), BOSK_AS_UINT16},
                 {&all.e, bosk_integer(-3), BOSK_AS_INT32},
                 {&all.f, bosk_integer(UINT32_MAX), BOSK_AS_UINT32},
                 {&all.g, bosk_integer(INT64_MIN), BOSK_AS_INT64},
                 {all.h, bosk_vector(1, 2, 3), BOSK_AS_VECTOR},
                 {&all.i, bosk_handle(9), BOSK_AS_HANDLE}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const char name[] = {(char)('a' + i), '\0'};
        const uint32_t offset = (uint32_t)((const char *)cases[i].at - (const char *)&all);
        char tree[64];
        bosk_value value;
        snprintf(tree, sizeof tree, "condition{if:'%s'}", name);
        OK(bosk_register_property(world.forest,
                                  &(bosk_property_def){name, cases[i].field, offset}));
        OK(try_load(tree));
        spawn_for((void *)&all);
        OK(bosk_get_named(world.forest, world.tree, name, &value));
        ck_assert(value.type == cases[i].value.type && bosk_equal(&value, &cases[i].value));
    }
}

WORLD_TEST(a_bad_definition_is_refused) {
    offer_properties(false);
    const struct {
        bosk_property_def def;
        const char *cause;
    } cases[] = {{{"hunger", BOSK_AS_FLOAT}, "registered already"},
                 {{"board.x", BOSK_AS_FLOAT}, "without a prefix"},
                 {{NULL, BOSK_AS_FLOAT}, "without a prefix"},
                 {{"x"}, "exactly one of"},
                 {{"x", 99}, "not one that Bosk has"},
                 {{"x", BOSK_AS_FLOAT, .type = BOSK_STRING}, "imply"},
                 {{"x", BOSK_AS_FLOAT, .choices = "a|b"}, "can have `choices`"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        EXPECT_ERROR(bosk_register_property(world.forest, &cases[i].def), BOSK_BAD_ARGUMENT,
                     cases[i].cause);
}

WORLD_TEST(running_out_of_memory_is_survived) {
    split_arenas(world.forest);
    bosk_status status = BOSK_OUT_OF_MEMORY;
    for (long i = 1; status == BOSK_OUT_OF_MEMORY; i++) {
        world.heap.fails_at = world.heap.allocations + i;
        status = bosk_register_property(world.forest, &FIELDS[2]);
    }
    OK(status);
    status = BOSK_OUT_OF_MEMORY;
    for (long i = 1; status == BOSK_OUT_OF_MEMORY; i++) {
        world.heap.fails_at = world.heap.allocations + i;
        status = try_load("guard{if:'mood == `calm`', abort:'self'}(A)");
    }
    OK(status);
    world.heap.fails_at = 0;
    spawn_for(&agent);
    EXPECT("A:s");
}

WORLD_TEST(steady_turns_allocate_nothing_and_share_a_crossing) {
    script("B", "r");
    grow_agent(NEEDS);
    for (int i = 1; i < 16; i++)
        spawn_for(&agent);
    for (int i = 0; i < 8; i++)
        frames(1);
    const long crossings = world.crossings;
    const long allocations = world.heap.allocations;
    agent.hunger = 3;
    frames(1);
    ck_assert_int_le(world.crossings - crossings, 1);
    ck_assert_int_eq(world.heap.allocations, allocations);
}

/* How a game gives its trees the agents' values. */
enum supply {
    BY_KEYS,
    BY_FIELDS,
    BY_PULLING
};

enum {
    PLAYERS = 3
};

static const char *const TESTS[] = {"hunger > 2",
                                    "range <= 1 || is_armed",
                                    "mood != `calm` && !(hunger == 3)",
                                    "!range && mood == `angry` || hunger >= 3",
                                    "hunger < range",
                                    "is_armed == false"};

static void copy_to_keys(bosk_tree tree, const struct agent *from) {
    static const char *const moods[] = {"calm", "angry", "afraid"};
    OK(bosk_set_number(world.forest, tree, key("hunger"), from->hunger));
    OK(bosk_set_number(world.forest, tree, key("range"), from->range));
    OK(bosk_set_string(world.forest, tree, key("mood"), moods[from->mood]));
    OK(bosk_set_boolean(world.forest, tree, key("is_armed"), from->is_armed));
}

/* Plays a seeded game, and returns a hash of its hooks' calls. */
static uint64_t play(uint64_t seed, bool pulls_hooks, enum supply supply, uint64_t *state_hash) {
    static const char *const shapes[] = {
        "selector(guard{if:'%s', abort:'both'}(A) guard{if:'%s', abort:'lower'}(B) "
        "guard{if:'%s', abort:'self'}(wait{seconds:3}) C)",
        "parallel(selector(guard{if:'%s', abort:'both'}(A) guard{if:'%s', abort:'both'}("
        "sequence(B wait{seconds:2})) C) sequence(wait_until{if:'%s'} D))",
        "selector(guard{abort:'both'}(X A) guard{if:'%s', abort:'both'}(B) "
        "reactive_sequence(condition{if:'%s'} guard{if:'%s', abort:'self'}(C)) D)",
        "selector(guard{if:'%s', abort:'both'}(A) guard{abort:'both'}(X B) "
        "guard{if:'%s', abort:'lower'}(guard{if:'%s'}(C)) wait{seconds:5})"};
    struct agent agents[PLAYERS] = {0};
    bosk_tree trees[PLAYERS];
    char tree[512];
    uint64_t hash = 0;
    open_world(pulls_hooks);
    read_pulled_property = NULL;
    if (supply != BY_KEYS)
        offer_properties(supply == BY_PULLING);
    script("A", "rrrrrrs");
    script("B", "rrrrf");
    script("C", "rrrrrrrrrrs");
    script("X", "fffffffffffffffffffffffs");
    const char *tests[3];
    for (size_t i = 0; i < 3; i++)
        tests[i] = TESTS[roll(&seed, sizeof TESTS / sizeof TESTS[0])];
    snprintf(tree, sizeof tree, shapes[roll(&seed, 4)], tests[0], tests[1], tests[2]);
    OK(try_load(tree));
    for (size_t i = 0; i < PLAYERS; i++) {
        spawn_for(&agents[i]);
        trees[i] = world.tree;
    }
    for (int frame = 0; frame < 80; frame++) {
        for (size_t i = 0; i < PLAYERS; i++) {
            if (roll(&seed, 6) == 0)
                agents[i] = (struct agent){roll(&seed, 5), (float)roll(&seed, 3),
                                           (int32_t)roll(&seed, 3), roll(&seed, 2)};
            if (supply == BY_KEYS)
                copy_to_keys(trees[i], &agents[i]);
        }
        for (const char *letter = frames(1); *letter; letter++)
            hash = hash * 1099511628211U + (unsigned char)*letter;
        uint64_t state;
        settle(bosk_hash(world.forest, BOSK_ALL_TREES, &state));
        *state_hash = *state_hash * 31 + state;
    }
    ck_assert_str_eq(next_message(), "");
    close_world();
    return hash;
}

START_TEST(properties_behave_as_keys_that_are_copied_in_every_frame) {
    for (uint64_t seed = 40 * (uint64_t)_i; seed < 40 * (uint64_t)_i + 40; seed++) {
        uint64_t states[5] = {0};
        const uint64_t calls[] = {
            play(seed, false, BY_KEYS, &states[0]), play(seed, false, BY_FIELDS, &states[1]),
            play(seed, true, BY_FIELDS, &states[2]), play(seed, true, BY_PULLING, &states[3]),
            play(seed, false, BY_PULLING, &states[4])};
        for (int i = 1; i < 5; i++)
            ck_assert_msg(calls[i] == calls[0] && states[i] == states[1],
                          "game %d of seed %d differs in its %s", i, (int)seed,
                          calls[i] == calls[0] ? "state" : "calls");
    }
}

WORLD_SUITE(blackboard_properties, a_guard_on_a_property_is_polled, sleepers_notice_a_property,
            a_turn_sees_what_its_own_hooks_change, a_gate_on_a_property_holds_an_abort_back,
            a_transition_watches_a_property, utility_scores_a_property_again,
            criteria_read_properties, a_choice_is_made_again_after_a_clean_up,
            a_tick_reads_properties, a_tree_without_an_agent_gets_a_fault,
            a_property_that_is_no_number_faults_a_running_guard, nothing_can_write_a_property,
            the_checker_knows_properties, a_reload_can_turn_a_key_into_a_property_and_back,
            a_property_is_not_saved, a_getter_is_held_to_its_type, each_kind_of_field_is_read,
            a_bad_definition_is_refused, running_out_of_memory_is_survived,
            steady_turns_allocate_nothing_and_share_a_crossing,
            properties_behave_as_keys_that_are_copied_in_every_frame)
