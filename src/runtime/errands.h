/* Errands are calls that another thread leaves for the forest's own thread to make. */
#ifndef BOSK_ERRANDS_H
#define BOSK_ERRANDS_H

#include "base/memory.h"
#include "base/platform.h"

struct errand {
    bosk_status (*run)(bosk_forest *forest, const struct errand *errand);
    uint64_t subject; /* A tree or a board. The rest mean what `run` takes them for. */
    uint64_t argument;
    uint32_t detail;
    bosk_value value;
};

struct errands {
    ARRAY(struct errand) list;
    struct arena values;
};

/* What any thread has posted. One list is being filled while the other is run. */
struct inbox {
    struct lock lock;
    struct environment
        environment; /* Its own, so that a failure touches no other thread's error. */
    struct errands lists[2];
    uint32_t filling;
    bool has_any;
};

bosk_status bosk_add_errand(struct errands *errands, struct errand errand);
/* Runs those from `first` up to `end`. A failure goes to the log, unless its subject has ended. */
void bosk_run_errands(bosk_forest *forest, const struct errands *errands, uint32_t first,
                      uint32_t end);
void bosk_clear_errands(struct errands *errands);
void bosk_errands_free(struct errands *errands);

void bosk_inbox_init(struct inbox *inbox, bosk_allocator allocator);
void bosk_inbox_free(struct inbox *inbox);
void bosk_drop_posts(struct inbox *inbox);
/* Does what has been posted, between frames. */
void bosk_open_inbox(bosk_forest *forest);

struct errand bosk_signal_errand(uint64_t to, bosk_key signal, const bosk_value *value);
struct errand bosk_completion_errand(const bosk_ticket *ticket, bosk_answer answer);

#endif
