#include "support/saving.h"

#include <stdio.h>
#include <stdlib.h>

uint8_t saved[8192];
uint32_t saved_size;

const char *save(bosk_tree tree) {
    const char *trace = settle(bosk_save(world.forest, tree));
    OK(world.status);
    const void *bytes = bosk_saved_bytes(world.forest, &saved_size);
    ck_assert_uint_le(saved_size, sizeof saved);
    memcpy(saved, bytes, saved_size);
    return trace;
}

void take_saved(const char *hexadecimal) {
    for (saved_size = 0; *hexadecimal; hexadecimal += 2) {
        const char digits[] = {hexadecimal[0], hexadecimal[1], '\0'};
        saved[saved_size++] = (uint8_t)strtoul(digits, NULL, 16);
    }
}

bosk_snapshot *open_saved(void) {
    bosk_snapshot *snapshot;
    OK(bosk_snapshot_open(world.forest, saved, saved_size, &snapshot));
    return snapshot;
}

void reopen_world(void) {
    const bool pulled = world.pulled;
    const bosk_ticket ticket = world.ticket;
    close_world();
    open_world(pulled);
    world.ticket = ticket;
}

bosk_snapshot *start_anew(const char *notation) {
    reopen_world();
    OK(try_load(notation));
    return open_saved();
}

uint64_t hash_of(bosk_tree tree) {
    uint64_t hash;
    settle(bosk_hash(world.forest, tree, &hash));
    OK(world.status);
    return hash;
}

const char *account(void) {
    static const char *const words[] = {"restarts", "ends", "state", "key", "refused"};
    static char text[1024];
    uint32_t count;
    const bosk_loss *losses = bosk_get_account(world.forest, &count);
    size_t length = 0;
    text[0] = '\0';
    for (uint32_t i = 0; i < count; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s:%s", i ? " " : "",
                                   words[losses[i].kind], losses[i].name);
    return text;
}
