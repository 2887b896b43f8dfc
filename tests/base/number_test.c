/* Reading and printing numbers, and quoting text in messages. */
#include "base/number.h"
#include "base/text.h"
#include "support/shell.h"
#include "support/suite.h"

#include <locale.h>
#include <stdlib.h>

static bosk_value parse(const char *text) {
    bosk_value value = bosk_null();
    return bosk_parse_number(text, strlen(text), &value) ? value : bosk_null();
}

START_TEST(numerals_are_integers_where_they_can_be) {
    ck_assert_int_eq(parse(" -9223372036854775808 ").integer, INT64_MIN);
    ck_assert_int_eq(parse("0x1F").integer, 31);
    ck_assert_double_eq(parse("9223372036854775808").number, 0x1p63);
    ck_assert_double_eq(parse("+1.25e2").number, 125);
    ck_assert_double_eq(parse("1E-2").number, 0.01);
    ck_assert_double_eq(parse("-.5").number, -0.5);
    ck_assert_double_eq(parse("1.").number, 1);
    ck_assert_double_eq(parse("1.e2").number, 100);
    const char *const wrong[] = {"",   "-",     "1,5", ".",   ".e1", "1..",
                                 "1e", "1e999", "0x",  "nan", "1 2"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ck_assert_msg(parse(wrong[i]).type == BOSK_NULL, "%s", wrong[i]);
}

START_TEST(printed_numbers_read_back_exactly) {
    ck_assert(strcmp(bosk_print_number(0.1).bytes, "0.1") == 0);
    ck_assert(strcmp(bosk_print_float(0.1F).bytes, "0.1") == 0);
    uint64_t random = 1;
    for (int i = 0; i < 1000; i++) {
        double number = (next_fraction(&random) - 0.5) * 1e-3;
        ck_assert_double_eq(parse(bosk_print_number(number).bytes).number, number);
    }
}

START_TEST(a_decimal_comma_in_the_locale_changes_nothing) {
    ck_assert_int_eq(shell("localedef -i de_DE -f UTF-8 \"$T/de\"")->code, 0);
    setenv("LOCPATH", scratch_path(""), 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "de"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert_double_eq(parse("1.5").number, 1.5);
    ck_assert(strcmp(bosk_print_number(-2.5e-9).bytes, "-2.5e-09") == 0);
    ck_assert(strcmp(bosk_print_number(1.5).bytes, "1.5") == 0);
    setlocale(LC_NUMERIC, "C");
}

START_TEST(long_and_unruly_text_stays_valid_in_messages) {
    char name[301] = {0};
    for (int i = 0; i < 100; i++)
        memcpy(name + 3 * (size_t)i, "守", sizeof "守");
    struct text text = {0};
    for (int i = 0; i < 20; i++)
        bosk_append(&text, "%s", QUOTE(name));
    ASSERT_CONTAINS(text.bytes, "守...\"");
    ck_assert_uint_eq(bosk_valid_utf8(text.bytes, text.length), strlen(text.bytes));
    struct quoted quoted = bosk_quote("a\x1b[2J\n");
    ck_assert_str_eq(quoted.bytes, "\"a?[2J?\"");
}

REPEATED_SUITE(base_number, 1, open_scratch, close_scratch, numerals_are_integers_where_they_can_be,
               printed_numbers_read_back_exactly, a_decimal_comma_in_the_locale_changes_nothing,
               long_and_unruly_text_stays_valid_in_messages)
