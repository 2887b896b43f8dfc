/* Fuzzes the reader of Bosk's own format. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_tree_file(data, size, "tests/fuzz/seeds/native");
    return 0;
}
