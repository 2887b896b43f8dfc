/* Fuzzes the importer of /tg/station's files. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_tree_file(data, size, "tests/fuzz/seeds/tgstation");
    return 0;
}
