/* What the fuzz targets share. Each file targets/NAME.c defines LLVMFuzzerTestOneInput(), becomes
 * the program fuzz-NAME, and starts from the files in seeds/NAME if there are any. */
#ifndef HARNESS_H
#define HARNESS_H

#include "support/seed_host.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the run as a crash does, with the forest's last error. */
#define REQUIRE(forest, condition) ((condition) ? (void)0 : give_up((forest), #condition))
_Noreturn void give_up(const bosk_forest *forest, const char *condition);

/* Returns a forest with the types of seed_host.h and a low step limit. */
bosk_forest *open_forest(void);

/* Requires that a call either worked or left a readable error. Returns whether it worked. */
bool worked(const bosk_forest *forest, bosk_status status);

/* Loads a file, runs it, and requires that it runs the same when written in Bosk's format and read
 * back. The files that it names come from `folder`, but for "self", which is the file again. */
void fuzz_tree_file(const uint8_t *data, size_t size, const char *folder);

#endif
