/* Edits a tree while it waits. The wait goes on, and what follows it is new. */
#include <bosk/bosk.h>

#include <stdio.h>

#define SAY(text) "{\"type\": \"log\", \"params\": {\"message\": \"" text "\"}}"
#define WAIT "{\"type\": \"wait\", \"params\": {\"seconds\": 2}}"
#define TREE(steps) \
    "{\"bosk\": 1, \"trees\": {\"guard\": {\"root\": {\"type\": \"sequence\", \"children\": " \
    "[" steps "]}}}}"

static void print(void *frame, const bosk_message *message) {
    printf("Frame %d: %s\n", *(int *)frame, message->text);
}

int main(void) {
    static const char first[] = TREE(SAY("Halt!") "," WAIT "," SAY("Pass."));
    static const char broken[] = TREE("{\"type\": \"wiat\"}");
    static const char edited[] = TREE(SAY("Hey!") "," SAY("Halt!") "," WAIT "," SAY("Go away."));
    int frame = 1;
    bosk_forest *forest = bosk_forest_create(&(bosk_forest_def){.user = &frame, .log = print});
    bosk_blueprint guard;
    bosk_load(forest, first, sizeof first - 1, NULL, &guard);
    bosk_spawn(forest, guard, NULL, NULL);
    bosk_update(forest, 1);

    if (bosk_reload_text(forest, broken, sizeof broken - 1, NULL, guard) != BOSK_OK)
        printf("Refused: %s\n", bosk_last_error(forest));
    bosk_reload_text(forest, edited, sizeof edited - 1, NULL, guard); /* Or bosk_reload_file(). */
    while (++frame <= 4)
        bosk_update(forest, 1);

    bosk_forest_destroy(forest);
    return 0;
}
