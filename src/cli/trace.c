#include "cli/trace.h"

static void add_text(cJSON *object, const char *key, const char *text) {
    if (text && *text)
        cJSON_AddItemToObjectCS(object, key, need(cJSON_CreateStringReference(text)));
}

/* As raw text, because cJSON prints a number through a double and reads it back to check it. */
static void add_count(cJSON *object, const char *key, int64_t count) {
    char digits[24];
    if (count == 0)
        return;
    snprintf(digits, sizeof digits, "%lld", (long long)count);
    cJSON_AddItemToObjectCS(object, key, need(cJSON_CreateRaw(digits)));
}

static void print_json_event(const struct trace *trace, const struct trace_event *event) {
    cJSON *object = need(cJSON_CreateObject());
    add_count(object, "frame", trace->frame);
    add_text(object, "event", event->event);
    add_text(object, "status", event->status);
    add_text(object, "type", event->type);
    add_text(object, "hook", event->hook);
    add_text(object, "result", event->result);
    add_text(object, "reason", event->reason);
    add_count(object, "loop", event->loop);
    add_count(object, "node", event->node);
    add_text(object, "name", event->name);
    add_text(object, "text", event->text);
    print_json_line(object);
}

static void print_part(const char *before, const char *text, const char *after) {
    if (!text || !*text)
        return;
    fputs(before, stdout);
    print_safely(stdout, text);
    fputs(after, stdout);
}

void print_event(struct trace *trace, const struct trace_event *event) {
    if (trace->json) {
        print_json_event(trace, event);
        return;
    }
    if (trace->frame == trace->frame_shown)
        printf("%11s", "");
    else
        printf("frame %-4lld ", (long long)trace->frame);
    trace->frame_shown = trace->frame;

    bool has_details = event->type || event->text || event->result || event->loop;
    printf("%-*s", has_details ? 9 : 0, event->event);
    print_part(" ", event->status, ", from");
    print_part(" ", event->type, "");
    print_part(" \"", event->name, "\"");
    print_part(" ", event->hook, ":");
    print_part(" ", event->result, "");
    print_part(" (", event->reason, ")");
    print_part(" ", event->text, "");
    if (event->loop && !event->type)
        printf(event->result ? " in pass %u" : " pass %u", event->loop);
    putchar('\n');
}

static void print_board(const char *title, cJSON *board) {
    if (board->child) {
        fputs(title, stdout);
        print_json_line(board);
    } else {
        cJSON_Delete(board);
    }
}

void print_end(const struct trace *trace, const char *state, cJSON *blackboard, cJSON *forest) {
    if (trace->json) {
        cJSON *object = need(cJSON_CreateObject());
        add_text(object, "event", "end");
        cJSON_AddItemToObjectCS(object, "blackboard", blackboard);
        cJSON_AddItemToObjectCS(object, "forest", forest);
        add_text(object, "state", state);
        print_json_line(object);
        return;
    }
    printf("After %lld %s the tree is %s.\n", (long long)trace->frame,
           plural((size_t)trace->frame, "frame", "frames"), state);
    print_board("Blackboard: ", blackboard);
    print_board("The forest's board: ", forest);
}
