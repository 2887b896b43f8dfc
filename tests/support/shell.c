/* Runs shell commands for tests, and collects their output. */
#include "support/shell.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static char folder[64];

void open_scratch(void) {
    snprintf(folder, sizeof folder, "/tmp/bosk-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    setenv("T", folder, 1);
}

void close_scratch(void) {
    ck_assert_int_eq(shell("rm -r \"$T\"")->code, 0);
}

const char *scratch_path(const char *name) {
    static char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void write_scratch(const char *name, const char *text) {
    FILE *file = fopen(scratch_path(name), "wb");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

const struct outcome *shell(const char *command) {
    static struct outcome outcome;
    char line[4096];
    snprintf(line, sizeof line, "PATH='%s':$PATH; { %s; } 2>&1", PROGRAMS, command);
    FILE *pipe = popen(line, "r");
    ck_assert_ptr_nonnull(pipe);
    outcome.output[fread(outcome.output, 1, sizeof outcome.output - 1, pipe)] = '\0';
    int status = pclose(pipe);
    outcome.code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return &outcome;
}
