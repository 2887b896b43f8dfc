/* Running the project's programs as a user would, from the top of the repository. */
#ifndef SHELL_H
#define SHELL_H

struct outcome {
    int code;
    char output[1 << 18]; /* The output and the error stream, together. */
};

/* Runs a command with the programs on the PATH, and $T an empty folder. The outcome is valid until
 * the next call. */
const struct outcome *shell(const char *command);

#define EXPECT_RUN(command, expected_code, part) \
    do { \
        const struct outcome *outcome = shell(command); \
        ASSERT_CONTAINS(outcome->output, part); \
        ck_assert_int_eq(outcome->code, expected_code); \
    } while (0)

/* Writes a file in $T. */
void write_scratch(const char *name, const char *text);
const char *scratch_path(const char *name);

void open_scratch(void);
void close_scratch(void);

#endif
