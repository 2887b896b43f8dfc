/* Makes and edits seeded random trees. */
#include "support/random_tree.h"

#include "base/hash.h"

#include <stdio.h>

struct shape {
    const char *text;
    uint32_t least_children, most_children;
    const char *transitions; /* A machine has these after its states, which are s0, s1 and s2. */
};

enum {
    PLAIN_LEAVES = 4,
    PLAIN_PARENTS = 4
};

static const struct shape LEAVES[] = {
    {"Act"},
    {"Test"},
    {"Act{policy:'failure'}"},
    {"Test"},
    {"fail"},
    {"succeed"},
    {"wait{seconds:2, spread:1}"},
    {"Act"},
    {"script{code:'a := !a; s := `text` .. random(9)'}"},
    {"set{key:'board.b', value:{expr:'!board.b'}}"},
    {"wait_until{if:'a || forest.c'}"},
    {"wait_signal{signal:'s', into:'s'}"},
    {"send_signal{signal:'s', to:'board', value:{key:'s'}}"},
    {"Act{policy:{expr:'a ? `success` : `failure`'}}"},
    {"subtree{override:'slot', share:true}"},
    {"subtree{override:'other'}{a:{expr:'!a'}}"},
};

static const struct shape PARENTS[] = {
    {"sequence", 1, 4},
    {"selector", 1, 4},
    {"inverter", 1, 1},
    {"Gate", 1, 1},
    {"Boss", 1, 3},
    {"parallel", 1, 3},
    {"parallel{success:1}", 1, 3},
    {"parallel{primary:true,repeat_secondaries:true,delay:1}", 1, 3},
    {"restarting_parallel", 1, 3},
    {"reactive_selector", 1, 3},
    {"reactive_sequence{interrupt:'after'}", 1, 3},
    {"timeout{seconds:3}", 1, 1},
    {"guard{if:'a', abort:'both'}", 1, 1},
    {"guard{if:'board.b || forest.c', abort:'lower'}", 1, 1},
    {"guard{if:'signalled(`s`)', abort:'self', invert:true}", 1, 1},
    {"guard{abort:'both', poll:2}(Test ", 1, 1},
    {"selector", 2, 4},
    {"selector", 2, 4},
    {"repeat{times:3}", 1, 1},
    {"retry{pace:'same_frame'}", 1, 1},
    {"subplan{loop_on:'success', delay:1}", 1, 1},
    {"memory_sequence", 1, 3},
    {"random_selector", 1, 3},
    {"if_else", 2, 3},
    {"cooldown{seconds:2}", 1, 1},
    {"claim{key:'board.n', tokens:3, wait:true}", 1, 1},
    {"service{interval:2}", 2, 2},
    {"once", 1, 1},
    {"finally{timeout:3}", 2, 2},
    {"finally", 2, 2},
    {"state_machine", 2, 3,
     "transition{from:'s0', to:'s1', on:'either', code:'a := !a'} transition{to:'s0', "
     "when:'board.b'} "
     "transition{to:'s1', after:2, reenter:true, if:'a'}"},
    {"state_machine{history:true}", 3, 3,
     "transition{to:'s2', signal:'s', into:'s'} transition{from:['s0', 's2'], to:'s1', "
     "poll:1}(Test) "
     "transition{except:'s2', to:'s0', on:'failure'} transition{from:'s2', to:'s0', when:'a'}"},
};

static const struct shape MORE_LEAVES[] = {
    {"condition{if:'a'}"},
    {"key_condition{key:'board.b'}"},
    {"was_written{key:'a'}"},
    {"is_overridden{slot:'slot'}"},
    {"skip"},
    {"give_up"},
    {"error"},
    {"key_action{key:'a'}"},
    {"clear{key:'a'}"},
    {"copy{from:'s', to:'node.kept'}"},
    {"log{message:{key:'s'}}"},
    {"wait_fresh_signal{signal:'f', into:'s'}"},
    {"run_forever"},
    {"Slow"},
    {"Slow"},
    {"find_target{key:'foe', source:'Near', pick:'random', keep:true}"},
    {"find_best{key:'foe', source:'Near', budget:1, near:0.2, bonus:0.1}(filter_by{if:'a || "
     "candidate() != foe'} score_by{value:'candidate_distance()', to:9})"},
    {"script{code:'n := time() + random(); l := [n, `x`, [a]]', test:true}"},
    {"subtree{tree:'errand'}{times:2, a:{expr:'!a'}}"},
    {"subtree{tree:'respite', share:true}"},
};

static const struct shape MORE_PARENTS[] = {
    {"force_success", 1, 1},
    {"force_failure", 1, 1},
    {"Keeper", 1, 1},
    {"shuffled_sequence", 1, 4},
    {"round_robin", 1, 4},
    {"reactive_utility{scores:{expr:'[a ? 1 : 0, 0.5, board.b ? 2 : 0.4]'}, dwell:2}", 3, 3},
    {"reactive_utility{scores:{expr:'[random(), 0.5]'}, interval:2, bonus:0.1}", 2, 2},
    {"yielding_sequence", 1, 4},
    {"yielding_selector", 1, 4},
    {"switch{value:{key:'a'}, cases:[true]}", 1, 2},
    {"reactive_switch{value:{key:'a'}, cases:[true]}", 1, 2},
    {"reactive_if_else", 2, 3},
    {"weighted_selector{weights:[1, 2.5, 3]}", 3, 3},
    {"utility_selector{scores:{expr:'[random(), 0.5]'}}", 2, 2},
    {"quorum{success:1, failure:-1}", 1, 4},
    {"quorum{decide:'in_order'}", 1, 4},
    {"repeat_until{if:'a', times:4}", 1, 1},
    {"reactive_repeat{times:2}", 1, 1},
    {"reactive_retry{times:3}", 1, 1},
    {"for_each{items:[1, 'two', 3], into:'s'}", 1, 1},
    {"limit{times:5}", 1, 1},
    {"chance{probability:0.8}", 1, 1},
    {"precondition{if:'a', else:'success'}", 1, 1},
    {"run_while{if:'!forest.c'}", 1, 1},
    {"afterwards{on_interrupt:'s := `cut`'}", 1, 1},
    {"delay{seconds:1}", 1, 1},
    {"throttle{seconds:2}", 1, 1},
};

/* A state's name stands on a sequence around its body. */
static void open_child(FILE *out, const struct shape *shape, uint64_t child) {
    if (shape->transitions)
        fprintf(out, "sequence@s%u(", (unsigned)child);
}

static void close_child(FILE *out, const struct shape *shape) {
    fputs(shape->transitions ? ") " : " ", out);
}

static void close_parent(FILE *out, const struct shape *shape) {
    fprintf(out, "%s)", shape->transitions ? shape->transitions : "");
}

static void write_node(FILE *out, uint64_t *random, int depth, int plain) {
    if (depth == 0 || next_random(random) % 5 == 0) {
        fputs(LEAVES[next_random(random) % (plain ? PLAIN_LEAVES : COUNT_OF(LEAVES))].text, out);
        return;
    }
    const struct shape *shape =
        &PARENTS[next_random(random) % (plain ? PLAIN_PARENTS : COUNT_OF(PARENTS))];
    uint64_t spread = shape->most_children - shape->least_children + 1;
    fprintf(out, strstr(shape->text, "(Test") ? "%s" : "%s(", shape->text);
    const uint64_t count = shape->least_children + next_random(random) % spread;
    for (uint64_t i = 0; i < count; i++) {
        open_child(out, shape, i);
        write_node(out, random, depth - 1, plain);
        close_child(out, shape);
    }
    close_parent(out, shape);
}

char *random_tree(uint64_t *random, const char *tree_keys, int plain) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs(tree_keys, out);
    write_node(out, random, 4, plain);
    fclose(out);
    return text;
}

enum change {
    REPLACE,
    ADD,
    REMOVE,
    REORDER,
    WRAP,
    UNWRAP,
    CHANGE_ODDS = 40
};

/* All about a node follows from its own seed, so an edit leaves the other nodes as they were. */
static const struct shape *shape_for(uint64_t seed, int depth) {
    const bool is_leaf = depth == 0 || (depth < 3 && mix(seed, 1) % 5 == 0);
    const size_t usual = is_leaf ? COUNT_OF(LEAVES) : COUNT_OF(PARENTS);
    const size_t more = is_leaf ? COUNT_OF(MORE_LEAVES) : COUNT_OF(MORE_PARENTS);
    const size_t pick = (size_t)(mix(seed, 2) % (usual + more));
    if (is_leaf && mix(seed, 3) % 2 == 0)
        return LEAVES;
    return pick < usual ? &(is_leaf ? LEAVES : PARENTS)[pick]
                        : &(is_leaf ? MORE_LEAVES : MORE_PARENTS)[pick - usual];
}

static void write_edited(FILE *out, uint64_t seed, int depth, uint64_t edit) {
    const uint64_t change = edit ? mix(seed, edit) % CHANGE_ODDS : CHANGE_ODDS;
    seed = change == REPLACE ? mix(seed, ~edit) : seed;
    const struct shape *shape = shape_for(seed, depth);
    if (change == UNWRAP && shape->most_children > 0) {
        write_edited(out, mix(seed, 100), depth - 1, edit);
        return;
    }
    fputs(change != WRAP ? "" : seed % 2 ? "sequence(Test " : "Gate(", out);
    const int length = (int)strcspn(shape->text, "{");
    fprintf(out, "%.*s", length, shape->text);
    if (mix(seed, 4) % 3 == 0)
        fprintf(out, "#n%llx", (unsigned long long)seed);
    fputs(shape->text + length, out);
    if (shape->most_children > 0) {
        const uint64_t spread = shape->most_children - shape->least_children + 1;
        const uint64_t count = shape->least_children + mix(seed, 5) % spread;
        fputs(strstr(shape->text, "(Test") ? "" : "(", out);
        if (change == ADD && count < shape->most_children) {
            open_child(out, shape, count);
            write_edited(out, mix(seed, edit + 1), depth - 1, 0);
            close_child(out, shape);
        }
        const bool removes = change == REMOVE && count > shape->least_children;
        for (uint64_t i = removes; i < count; i++) {
            const uint64_t child = change == REORDER ? count - 1 - i : i;
            open_child(out, shape, child - removes);
            write_edited(out, mix(seed, 100 + child), depth - 1, edit);
            close_child(out, shape);
        }
        close_parent(out, shape);
    }
    fputs(change == WRAP ? ") " : " ", out);
}

char *random_full_tree(uint64_t seed, const char *tree_keys, uint64_t edit) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs(tree_keys, out);
    write_edited(out, mix(seed, 0), 4, edit);
    fputs("; errand = sequence(copy{from:'a', to:'b'} repeat{times:{key:'times'}}(Act))", out);
    fputs("; respite = selector(cooldown#rest{seconds:4}(guard{if:'!a', abort:'lower'}(Test)) "
          "sequence(Act reset_node{node:'rest'} Act))",
          out);
    fclose(out);
    return text;
}
