/* What other threads have posted to a forest. */
#ifndef BOSK_FOREST_INBOX_H
#define BOSK_FOREST_INBOX_H

#include "base/platform.h"
#include "executor/deferred.h"

/* What any thread has posted. One list is being filled while the other is run. */
struct inbox {
    struct lock lock;
    struct environment
        /* The inbox has its own environment, so that a failure touches no other thread's error. */
        environment;
    struct deferred_calls lists[2];
    uint32_t filling; /* The index of the list that posts go to. */
    bool has_any;     /* Something has been posted. The forest reads this without the lock. */
};

void bosk_inbox_init(struct inbox *inbox, bosk_allocator allocator);
void bosk_inbox_free(struct inbox *inbox);
void bosk_drop_posts(struct inbox *inbox);
/* Does what has been posted. It is called between frames. */
void bosk_open_inbox(bosk_forest *forest);

struct deferred_call bosk_deferred_signal(uint64_t to, bosk_key signal, const bosk_value *value);
struct deferred_call bosk_deferred_completion(const bosk_ticket *ticket, bosk_answer answer,
                                              const bosk_value *value);

#endif
