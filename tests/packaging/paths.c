/* Shows that paths are UTF-8 on Windows. It reads the files that `run` writes. */
#include <bosk/bosk.h>
#include <stdio.h>

static int failures;

static void expect(bosk_forest *forest, const char *what, bosk_status got, bosk_status wanted) {
    if (got != wanted)
        printf("%s: got %d, not %d: %s\n", what, got, wanted, bosk_last_error(forest));
    failures += got != wanted;
}

static void expect_load(bosk_forest *forest, const char *path, bosk_status wanted) {
    bosk_blueprint blueprint;
    expect(forest, path, bosk_load_file(forest, path, NULL, &blueprint), wanted);
}

int main(void) {
    bosk_forest *forest = bosk_forest_create(NULL);
    expect_load(forest, "José-森/main.xml", BOSK_OK);
    expect_load(forest, "José-森\\main.bt.json", BOSK_OK);
    expect_load(forest, "José-森/missing.xml", BOSK_MISSING);
    expect_load(forest, "José-森/Ågot/outside.xml", BOSK_UNREADABLE);
    expect_load(forest, "Jos\xE9/not-utf8.xml", BOSK_UNREADABLE);
    bosk_set_resolver(forest, bosk_resolve_in_folder, "JOSÉ-森");
    expect_load(forest, "josé-森/main.xml", BOSK_OK);
    const bosk_trace_def trace = {.path = "José-森/trace-ø.jsonl"};
    expect(forest, trace.path, bosk_start_tracing(forest, &trace), BOSK_OK);
    bosk_forest_destroy(forest);
    return failures > 0;
}
