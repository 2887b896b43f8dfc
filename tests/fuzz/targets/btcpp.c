/* Fuzzes the importer of BehaviorTree.CPP's files. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_tree_file(data, size, "tests/fuzz/seeds/btcpp");
    return 0;
}
