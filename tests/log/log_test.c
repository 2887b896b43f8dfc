/* What the log keeps when the host is slow to take its messages. */
#include "support/world.h"

enum {
    ROOM = 65536
};

static void spawn_many(const char *notation, int count) {
    OK(try_load(notation));
    while (count-- > 0)
        spawn();
}

/* Takes messages while they hold a text, and returns how many did. `*next` gets the one after. */
static int count_messages(const char *part, const char **next) {
    int count = 0;
    while (strstr(*next = next_message(), part))
        count++;
    return count;
}

WORLD_TEST(lines_push_out_no_fault) {
    const char *next;
    spawn_many("log{message:'chat'}", 1024);
    frames(65);
    grow("{loops:1} error{message:'boom'}");
    frames(1);
    ck_assert_int_eq(count_messages("chat", &next), ROOM);
    ASSERT_CONTAINS(next, "boom");
    ck_assert_str_eq(next_message(), "the log was full, and dropped 2048 later messages");
    ck_assert_str_eq(next_message(), "");
}

WORLD_TEST(a_frame_keeps_all_its_faults_and_a_dropped_one_is_reported_again) {
    const char *next;
    spawn_many("{loops:1} error{message:'crowd'}", ROOM + 6);
    frames(1);
    grow("error{message:'late'}");
    frames(1);
    ck_assert_int_eq(count_messages("crowd", &next), ROOM + 6);
    ck_assert_str_eq(next, "the log was full, and dropped 1 later message");
    frames(2);
    ck_assert_int_eq(count_messages("late", &next), 1);
}

WORLD_TEST(messages_that_are_taken_make_room) {
    const char *next;
    spawn_many("log{message:'chat'}", 1024);
    frames(2);
    for (int frame = 0; frame < 70; frame++) {
        for (int i = 0; i < 1024; i++)
            if (strcmp(next_message(), "chat") != 0)
                ck_abort_msg("frame %d lacks message %d", frame, i);
        frames(1);
    }
    ck_assert_int_eq(count_messages("chat", &next), 2048);
    ck_assert_str_eq(next, "");
}

WORLD_SUITE(log_log, lines_push_out_no_fault,
            a_frame_keeps_all_its_faults_and_a_dropped_one_is_reported_again,
            messages_that_are_taken_make_room)
