/* BehaviorTree.CPP's WasEntryUpdated, which counts writes and not changes. */
#include "nodes/built_in.h"

static const bosk_param_def READ_PARAMS[] = {
    {"key", "The key to read.", .type = BOSK_KEY, .flags = BOSK_REQUIRED | BOSK_WATCHED},
};

static bosk_answer written_test(bosk_context *context) {
    uint32_t *seen = bosk_lasting_state(context);
    bosk_key key = context->params[0].key;
    uint32_t count = bosk_write_count(context, key) + 1; /* A first value is news too. */
    bool is_news = count != *seen;
    *seen = count;
    return is_news && is_given(bosk_read(context, key));
}

const bosk_type_def bosk_was_written_types[] = {
    {"was_written",
     "Succeeds if a key is set, and has been written since this node last looked, even with the "
     "same value.",
     PARAMS(READ_PARAMS), BOSK_CONDITION, .lasting_state_size = sizeof(uint32_t),
     .describe_lasting = describe_32, .on_test = written_test},
    {0},
};
