/* Checks files in the world's forest, and lists what is found as text. */
#ifndef CHECKING_H
#define CHECKING_H

#include "support/world.h"

/* Returns a version 2 file of the trees in the notation of notation.h. `shared` holds the file's
 * other members, such as "keys:{hp:{}}". It is valid until the next call of either function. */
const char *version_2(const char *shared, const char *notation);
/* Returns a file from JSON with bare keys and single quotes. */
const char *json_of(const char *notation);

/* Has the resolver give this text for the file of this name. A test may offer four. */
void offer_json(const char *name, const char *notation);

/* Returns a line for each finding of a file: E, W or N, the marked text in <> without its quotes,
 * and the cause with single quotes for double ones. */
const char *findings_in(const char *text);
/* The same for a version 1 file of the trees in the notation. */
const char *findings_in_version_1(const char *notation);

bosk_status load_text(const char *text);

/* Expects two blueprints to have the same nodes, with the same labels and parameters. */
void expect_same_nodes(bosk_forest *forest, bosk_blueprint left, bosk_blueprint right);

#define EXPECT_FINDINGS(text, expected) ck_assert_str_eq(findings_in(text), expected)
/* The file has one finding, which starts so. */
#define EXPECT_FINDING(text, start) \
    do { \
        const char *found = findings_in(text); \
        ck_assert_msg(strncmp(found, start, strlen(start)) == 0 && !strchr(found, '\n')[1], \
                      "<%.1500s> is not just <%s>", found, start); \
    } while (0)

#endif
