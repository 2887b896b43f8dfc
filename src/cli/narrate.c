/* Prints a run's trace for people to read. */
#include "cli/narrate.h"

#include "trace/tracer.h"

static void print_part(const char *before, const char *text, const char *after) {
    if (!*text)
        return;
    fputs(before, stdout);
    print_safely(stdout, text);
    fputs(after, stdout);
}

static bool is_worth_telling(const struct run *run, const cJSON *line) {
    static const char *const always[] = {"execute", "notify", "report", "pause", "stop",
                                         "reset",   "log",    "fault",  NULL};
    bosk_node_info node;
    if (is_event(line, "call"))
        return is_about_stand_in(run, line) && find_traced_node(run, line, "node", &node) &&
               node.type->kind != BOSK_COMPOSITE;
    return is_event(line, "interrupt") ? is_about_stand_in(run, line)
                                       : is_among(json_text(line, "event"), always);
}

static void print_node(const struct run *run, const cJSON *line) {
    bosk_node_info by;
    print_part(" ", json_text(line, "status"), ", from");
    print_part(" ", json_text(line, "type"), "");
    print_part(" \"", json_text(line, "name"), "\"");
    print_part(" ", json_text(line, "hook"), ":");
    print_part(" ", json_text(line, "result"), "");
    print_part(" (", json_text(line, "reason"), ")");
    if (!find_traced_node(run, line, "by", &by))
        return;
    print_part(" by ", json_text(line, "by_type"), "");
    print_part(" \"", by.name, "\"");
    print_part(", as ", json_text(line, "key"), " changed");
    print_part(", on the signal ", json_text(line, "signal"), "");
}

static void tell(struct narrator *narrator, const cJSON *line) {
    const int64_t frame = narrator->run->frame;
    if (frame == narrator->frame_shown)
        printf("%11s", "");
    else
        printf("frame %-4lld ", (long long)frame);
    narrator->frame_shown = frame;

    int64_t loop = 0;
    bosk_json_integer(json_member(line, "loop"), 0, INT64_MAX, &loop);
    printf("%-*s", loop || json_member(line, "node") ? 9 : 0, json_text(line, "event"));
    if (json_member(line, "text")) {
        print_part(" ", json_text(line, "text"), "");
    } else if (json_member(line, "node")) {
        print_node(narrator->run, line);
    } else if (loop) {
        print_part(" ", json_text(line, "result"), " in");
        printf(" pass %lld", (long long)loop);
    }
    putchar('\n');
}

void narrate(void *narrator, const char *line, uint32_t length) {
    cJSON *object = need(cJSON_ParseWithLength(line, length));
    if (is_worth_telling(((struct narrator *)narrator)->run, object))
        tell(narrator, object);
    cJSON_Delete(object);
}

static void print_board(const struct run *run, const char *title, bosk_board board) {
    cJSON *keys;
    bosk_keys_to_json(run->forest, board, &keys);
    if (((cJSON *)need(keys))->child) {
        fputs(title, stdout);
        print_json_line(keys);
    } else {
        cJSON_Delete(keys);
    }
}

void narrate_end(const struct run *run) {
    bosk_tree_info info;
    bosk_inspect_tree(run->forest, run->tree, &info);
    printf("After %lld %s the tree is %s.\n", (long long)run->frame,
           plural((size_t)run->frame, "frame", "frames"),
           info.asleep ? "asleep" : bosk_spell_state(info.state));
    print_board(run, "Blackboard: ", run->tree);
    print_board(run, "The forest's board: ", BOSK_FOREST_BOARD);
}
