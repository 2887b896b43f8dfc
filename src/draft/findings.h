/* Words findings, and keeps lists of them. */
#ifndef BOSK_DRAFT_FINDINGS_H
#define BOSK_DRAFT_FINDINGS_H

#include "base/names.h"
#include "bosk/findings.h"
#include "draft/spot.h"

enum {
    MOST_FINDINGS = 1000, /* A list holds this many errors, and as many warnings. */
    MOST_NOTES = 10000
};

/* What a finding is about. */
struct site {
    const bosk_draft *draft;
    bosk_draft_node node; /* The node is 0 for a file as a whole. */
    struct spot spot;     /* Without a spot, the site has the node's. */
    const char *file;     /* Without a file, the site is in the node's or the draft's. */
};

/* A finding that borrows its text from the draft and from this struct. */
struct worded_finding {
    bosk_finding finding;
    struct text message, path;
};

void bosk_word_finding(struct worded_finding *worded, struct site site, uint32_t severity,
                       const char *cause);
/* Words the last error, whose message may begin with the site's node, or with its file and a line.
 * The finding may borrow from that error. */
void bosk_word_last_error(struct worded_finding *worded, struct site site);

/* Returns a copy with text of its own, or NULL without memory. */
bosk_finding *bosk_copy_finding(struct arena *arena, const bosk_finding *finding);

struct findings {
    struct arena arena;
    ARRAY(struct listed_finding {
        const bosk_finding *finding;
        uint32_t order; /* The finding's position before the list was sorted. */
    })
    list;
    struct names messages; /* A subtree's finding is listed once, however often that is used. */
    uint32_t counts[BOSK_SEVERITY_NOTE + 1];
};

/* Adds a copy, unless the list has the finding or is full. Returns false without memory. */
bool bosk_list_finding(struct findings *findings, const bosk_finding *finding);
/* Puts the findings in the order of their files and lines. */
void bosk_sort_findings(struct findings *findings);
/* Empties a list and frees its memory. */
void bosk_clear_findings(struct findings *findings);

static inline bool is_full_of(const struct findings *findings, uint32_t severity) {
    return findings->counts[severity] >
           (severity == BOSK_SEVERITY_NOTE ? MOST_NOTES : MOST_FINDINGS);
}

#endif
