#include "support/random_tree.h"

#include "base/number.h"

#include <stdio.h>

struct shape {
    const char *text;
    uint32_t least_children, most_children;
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
};

static void write_node(FILE *out, uint64_t *random, int depth, int plain) {
    if (depth == 0 || next_random(random) % 5 == 0) {
        fputs(LEAVES[next_random(random) % (plain ? PLAIN_LEAVES : COUNT_OF(LEAVES))].text, out);
        return;
    }
    const struct shape *shape =
        &PARENTS[next_random(random) % (plain ? PLAIN_PARENTS : COUNT_OF(PARENTS))];
    uint64_t spread = shape->most_children - shape->least_children + 1;
    fprintf(out, strstr(shape->text, "(Test") ? "%s" : "%s(", shape->text);
    for (uint64_t left = shape->least_children + next_random(random) % spread; left > 0; left--) {
        write_node(out, random, depth - 1, plain);
        fputc(' ', out);
    }
    fputc(')', out);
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
