/* Other tools' files in the world of world.h. With pulled hooks, each tree is also converted to
 * Bosk's format and read back before it runs, so every test shows that converting changes nothing.
 *
 * A /tg/station type path that ends in a type of the world, such as .../ai_behavior/A, is that
 * type. */
#ifndef IMPORTED_H
#define IMPORTED_H

#include "support/world.h"

/* Makes a file that the resolver gives for this name. JSON may be in the notation's short form. */
void offer_file(const char *name, const char *text);

/* Compiles the tree of this name, or with NULL the main one, into world.blueprint. The direct world
 * has a resolver, and the pulled one supplies what is missing. */
bosk_status try_import(const char *text, const char *name);
/* Imports the main tree, which then replaces world.tree. */
void import(const char *text);

/* Returns the remarks of the last import, a line each. */
const char *remarks(void);

/* Runs frames as frames() does, but with =s, =f, =e or =k where a pass ends. */
const char *passes(int count);

#define EXPECT_PASSES(expected) ck_assert_str_eq(passes(count_frames(expected)), expected)
#define EXPECT_BAD_IMPORT(text, part) EXPECT_ERROR(try_import(text, NULL), BOSK_BAD_FILE, part)

#endif
