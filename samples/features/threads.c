/* Workers: 10,000 scouts search on four threads, and signal what they find to one captain. */
#include <bosk/bosk.h>

#include <stdio.h>

static const char FILE_TEXT[] =
    "{\"bosk\": 1, \"trees\": {"
    " \"scout\": {\"loops\": 1, \"root\": {\"type\": \"Search\"}},"
    " \"captain\": {\"root\": {\"type\": \"sequence\", \"children\": ["
    "  {\"type\": \"wait_signal\", \"params\": {\"signal\": \"found\", \"into\": \"scout\"}},"
    "  {\"type\": \"log\", \"params\": {\"message\": {\"expr\": \"'found by ' .. scout\"}}}]}}}}";

/* Thread-safe: it touches only its own tree, and reaches others through context->forest. */
static bosk_answer search(bosk_context *context) {
    if (bosk_random(context) > 0.0004)
        return BOSK_FAILURE;
    const bosk_tree *captain = context->user;
    const bosk_value scout = bosk_integer((uint32_t)bosk_self(context));
    bosk_signal(context->forest, *captain, bosk_key_named(context->forest, "found"), &scout);
    return BOSK_SUCCESS;
}

int main(void) {
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_blueprint scout;
    bosk_blueprint leader;
    bosk_tree captain;
    bosk_register(forest, &(bosk_type_def){"Search", .flags = BOSK_THREAD_SAFE, .on_step = search});
    bosk_load(forest, FILE_TEXT, sizeof FILE_TEXT - 1, "scout", &scout);
    bosk_load(forest, FILE_TEXT, sizeof FILE_TEXT - 1, "captain", &leader);
    bosk_spawn(forest, leader, NULL, &captain);
    for (int i = 0; i < 10000; i++)
        bosk_spawn(forest, scout, &(bosk_tree_def){.user = &captain}, NULL);

    bosk_set_workers(forest, &(bosk_workers_def){.count = 4});
    for (int frame = 0; frame < 10; frame++)
        bosk_update(forest, 1.0 / 60);

    for (bosk_message message; bosk_next_message(forest, &message);)
        puts(message.text); /* The same lines in the same order, with any number of workers. */
    bosk_forest_destroy(forest);
    return 0;
}
