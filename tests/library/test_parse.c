/* Every form of input that is read, and every kind that is refused. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "../portable/same_parse.h"
#include "day24/problem/parts.h"

typedef struct sample {
    const char *text;
    size_t length;
} sample;

#define TEXT(literal)                                                                              \
    { literal, sizeof(literal) - 1 }

static lb_heap heap;
static lb_input input;
static lb_message message;

static lb_status parse(lb_puzzle puzzle, sample given) {
    lb_input_release(&input, &heap.allocator);
    heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    return lb_parse(puzzle, given.text, given.length, &heap.allocator, &input, &message);
}

static void assert_read(lb_puzzle puzzle, const sample *forms, size_t count, bool with_notice) {
    static const uint32_t numbers[] = {0, 13, 6};
    static const lb_tile flips[] = {{0, 1}, {0, 0}, {-1, 0}};
    for (size_t i = 0; i < count; i++) {
        cr_expect_eq(parse(puzzle, forms[i]), LB_OK, "%s: %s", forms[i].text, message.text);
        cr_expect_eq(input.count, 3, "%s", forms[i].text);
        if (input.count != 3) continue;
        cr_assert(puzzle == LB_DAY15 ? !memcmp(input.numbers, numbers, sizeof numbers)
                                     : !memcmp(input.flips, flips, sizeof flips),
                  "form %zu", i);
        cr_assert_eq(strstr(message.text, "title") != NULL, with_notice, "form %zu", i);
    }
}

Test(parse, day15_forms) {
    static const sample forms[] = {
        TEXT("0,13,6"),
        TEXT("0,13,6\r\n\r\n"),
        TEXT("0\r13\r6\r"),
        TEXT("0\r\n13\n \n6"),
        TEXT("0,\n13,\n6,\n"),
        TEXT("\n  0, 13 , 6  \n"),
        TEXT("0;13;6"),
        TEXT("0\t13\t6"),
        TEXT("0\xc2\xa0"
             "13\xe2\x80\xaf"
             "6"),
        TEXT("0,13,6,,,\n,,,,,\n"),
        TEXT("\xef\xbb\xbf"
             "0,13,6"),
        TEXT("\xff\xfe"
             "0\0,\0"
             "1\0"
             "3\0,\0"
             "6\0\r\0\n\0"),
        TEXT("\xfe\xff\0"
             "0\0,\0"
             "1\0"
             "3\0,\0"
             "6"),
        TEXT("# 1,2,3\n0,13,6 # mine, 2020\n# 436"),
        TEXT("\"0,13,6\"\r\n"),
        TEXT("\"0\",\"13\",\"6\""),
        TEXT("\"0\"\n\"13\"\n\"6\"\n"),
        TEXT("\xe2\x80\x9c"
             "0,13,6\xe2\x80\x9d"),
        TEXT("['0', '13', '6']"),
        TEXT("(0, 13, 6)"),
        TEXT("{0, 13, 6};"),
        TEXT("[\n  0, 13,\n  6\n]\n"),
        TEXT("\"[0, 13, 6]\""),
        TEXT("000,013,006"),
        TEXT("```text\n0,13,6\n```\n"),
        TEXT("```0\n13\n6\n```\n"),
        TEXT("```0,13,6```"),
        TEXT("``` c++\n0\n13\n6```"),
        TEXT("```none\n0,13,6\n```"),
        TEXT("```[\n0,\n13,\n6]\n```"),
        TEXT("`0,13,6`"),
        TEXT("``0,13,6``"),
        TEXT("[[0, 13, 6]]"),
        TEXT("\"[\"\"0\"\", \"\"13\"\", \"\"6\"\"]\""),
        TEXT("0,\t\t13,\t\t6\t\t# mine"),
        TEXT("#\n# 1,2,3\n#Day 15\n## Input\n0,13,6,### mine"),
        TEXT("# game #1\n0,13,6 #like #2"),
        TEXT("0,13,6 #mine"),
        TEXT("# \xe0 la Latin-1\n0,13,6"),
        TEXT("\u200b0,\u200b13\u2060,6\ufeff"),
        TEXT("\"0\",\"13\",\"6\",\"\",\"\""),
        TEXT("Your puzzle input is 0,13,6."),
        TEXT("Your puzzle input was `0,13,6`.\n"),
        TEXT("\"Day 15: here's my input: 0, 13, 6.\""),
        TEXT("Say the starting numbers are 0,13,6:"),
        TEXT("With the starting numbers 0,13,6, the 10th number is 4."),
        TEXT("0,13,6\r\n\x1a"),
    };
    assert_read(LB_DAY15, forms, LB_COUNT(forms), false);
}

Test(parse, day24_forms) {
    static const sample forms[] = {
        TEXT("esw\nnwwswee\nw\n"),
        TEXT("esw\nnwwswee\nw"),
        TEXT("\n\nesw\n\nnwwswee\n \t\nw\n\n"),
        TEXT("esw\r\nnwwswee\rw\n"),
        TEXT("  esw\n\tnwwswee \n w"),
        TEXT("ESW\nNwWsWeE\nW"),
        TEXT("e,sw\nnw, w, sw, e, e,\nw"),
        TEXT("e sw\nnw\xc2\xa0w sw e e\nw"),
        TEXT("\"esw\"\n\"nw\",\"w\",\"sw\",\"e\",\"e\"\n\"w\"\n\"\""),
        TEXT("```esw\nnwwswee\nw\n```"),
        TEXT("```text title=\"floor\"\nesw\nnwwswee\nw```"),
        TEXT("[['e', 'sw'], ['nw', 'w', 'sw', 'e', 'e'], ['w']]"),
        TEXT("[('e', 'sw'), ('e', 'w'), ('w',)]"),
        TEXT("[\n [\n  \"e\",\n  \"sw\"\n ],\n [\n  \"e\",\n  \"w\"\n ],\n [\n  \"w\"\n ]\n]"),
        TEXT("['e' 'sw']\n['nw' 'w' 'sw'\n 'e' 'e']\n['w']"),
        TEXT("[\n \"esw\",\n \"nwwswee\",\n \"w\",\n \"\"\n]"),
        TEXT("\"'e','sw'\",\"'e','w'\",\"'w'\""),
        TEXT("['esw', 'ew',\n 'w']"),
        TEXT("[\ne,sw\new\nw\n]"),
        TEXT("\"e,sw\",\"nw,w,sw,e,e\",w"),
        TEXT("\"esw\"\t\"nwwswee\"\t\"w\""),
        TEXT("\"e,sw\ne,w\nw\""),
        TEXT(",e,sw,,,\n,nw,w,sw,e,e\n,w,,,,"),
        TEXT("# west\nesw # new\nnwwswee\nw"),
        TEXT("\xef\xbb\xbf"
             "esw\nnwwswee\n\xef\xbb\xbfw"),
        TEXT("\xff\xfe"
             "e\0s\0w\0\r\0\n\0e\0w\0\r\0\n\0w\0"),
    };
    assert_read(LB_DAY24, forms, LB_COUNT(forms), false);
}

Test(parse, titles) {
    static const sample games[] = {
        TEXT("Day 15\n0,13,6"),
        TEXT("Day 15:\n0\n13\n6"),
        TEXT("--- Day 15: My Game ---\n\n0,13,6"),
        TEXT("Advent of Code 2020, Day 15\n==========\n0,13,6"),
        TEXT("\"Starting numbers\"\n0\n13\n6"),
        TEXT("Day 15 (2020-12-15)\n0,13,6"),
        TEXT("Advent of Code 2020 - 15\n0,13,6"),
        TEXT("```day 15\n0\n13\n6\n```"),
        TEXT("Your puzzle input is\n0,13,6."),
        TEXT("Column1\n0\n13\n6"),
    };
    static const sample floors[] = {
        TEXT("Day 24\nesw\new\nw"),
        TEXT("directions\nesw\new\nw"),
        TEXT("\nMy input, part 1\n\nesw\new\nw"),
    };
    assert_read(LB_DAY15, games, LB_COUNT(games), true);
    assert_read(LB_DAY24, floors, LB_COUNT(floors), true);
}

Test(parse, a_number_set_off_below_a_column_gets_a_notice) {
    cr_assert_eq(parse(LB_DAY15, (sample)TEXT("0\n3\n6\n\n436\n")), LB_OK);
    cr_assert_eq(input.count, 4);
    cr_assert_eq(message.line, 5);
    cr_assert_eq(parse(LB_DAY15, (sample)TEXT("0\n\n3\n\n6\n")), LB_OK);
    cr_assert_str_empty(message.text);
}

Test(parse, a_game_that_may_hide_a_loss_gets_a_notice) {
    static const sample games[] = {TEXT("0 3\t6"), TEXT("0, 3; 6"), TEXT("\t0\t3\t6")};
    for (size_t i = 0; i < LB_COUNT(games); i++) {
        cr_assert_eq(parse(LB_DAY15, games[i]), LB_OK);
        cr_assert(input.count == 3 && message.line == 1, "game %zu", i);
    }
}

typedef struct refusal {
    sample given;
    size_t line, column;
    const char *cause;
} refusal;

static void assert_refused(lb_puzzle puzzle, const refusal *refusals, size_t count) {
    for (const refusal *each = refusals; each < refusals + count; each++) {
        cr_expect_eq(parse(puzzle, each->given), LB_BAD_INPUT, "%s", each->given.text);
        cr_expect(strstr(message.text, each->cause) && message.line == each->line &&
                      message.column == each->column,
                  "%s gave %zu:%zu: %s", each->given.text, message.line, message.column,
                  message.text);
        cr_expect_eq(heap.held, 0);
    }
}

Test(parse, wrong_files) {
    static const refusal refusals[] = {
        {TEXT(""), 1, 1, "empty"},
        {TEXT("\xef\xbb\xbf \r\n# nothing\n"), 1, 1, "empty"},
        {TEXT("Day 15\n"), 1, 1, "empty"},
        {TEXT("404 Not Found\n"), 1, 1, "error page"},
        {TEXT("Error\n404\n"), 1, 1, "error page"},
        {TEXT("Please log in to get your input.\n"), 1, 1, "error page"},
        {TEXT("{\"message\": \"Forbidden\"}"), 1, 1, "error page"},
        {TEXT("\n<!DOCTYPE html>\n<html>"), 1, 1, "web page"},
        {TEXT("   <>  <><>\n<>\n"), 1, 1, "a drawing or result"},
        {TEXT("#CXRLE Pos=0,0\nx = 1, y = 1, rule = B2/S12H\no!"), 1, 1, "a drawing or result"},
        {TEXT("{\"puzzle\": \"day24\"}"), 1, 1, "a drawing or result"},
        {TEXT("\0GITCRYPT\0\x91\x22"), 1, 1, "git-crypt"},
        {TEXT("\x1f\x8b\x08\0"), 1, 1, "gzip"},
        {TEXT("\x7f"
              "ELF\2\1\1\0\0"),
         1, 1, "binary"},
        {TEXT("{\\rtf1\\ansi 0,3,6}"), 1, 1, "rich text"},
    };
    assert_refused(LB_DAY15, refusals, LB_COUNT(refusals));
    assert_refused(LB_DAY24, refusals, LB_COUNT(refusals));
}

Test(parse, damaged_games) {
    static const refusal refusals[] = {
        {TEXT("esew\nnwwswee\n"), 1, 1, "Day 24"},
        {TEXT("0,3,x"), 1, 5, "'x'"},
        {TEXT("O\n3\n6"), 1, 1, "'O'"},
        {TEXT("NaN\n3\n6"), 1, 1, "'N'"},
        {TEXT("start 0\n3\n6"), 1, 1, "'s'"},
        {TEXT("Day 15,3,6\n7"), 1, 1, "'D'"},
        {TEXT("0,3,6\nPart 1: 436"), 2, 1, "'P'"},
        {TEXT("0,-3"), 1, 3, "negative"},
        {TEXT("0,\xe2\x88\x92"
              "3"),
         1, 3, "negative"},
        {TEXT("0, 3.5"), 1, 4, "fractional"},
        {TEXT("0;3,5;6"), 1, 4, "fractional"},
        {TEXT("1,4294967296"), 1, 3, "too large"},
        {TEXT("18446744073709551617"), 1, 1, "too large"},
        {TEXT("30,000,000"), 1, 4, "thousands"},
        {TEXT("\"1,234\",5"), 1, 9, "one number or several"},
        {TEXT("0,3,6\t436"), 1, 7, "only by space"},
        {TEXT("1\t0,3,6"), 1, 5, "only by space"},
        {TEXT("0,3,#REF!,6"), 1, 5, "error value"},
        {TEXT("#VALUE!\n3\n6"), 1, 1, "error value"},
        {TEXT("Example: 0\n3\n6"), 1, 1, "'E'"},
        {TEXT("0,,6"), 1, 3, "missing"},
        {TEXT(",3,6"), 1, 2, "missing"},
        {TEXT("0,3,6\r\n436\r\n"), 2, 1, "more lines"},
        {TEXT("0,3,6,\n436"), 2, 1, "more lines"},
        {TEXT("0\n3,6"), 2, 3, "more lines"},
        {TEXT("[0,3]\n[1,2]"), 2, 2, "second list"},
        {TEXT("[0,3] 436"), 1, 7, "more numbers beside"},
        {TEXT("[0,3"), 1, 1, "never closed"},
        {TEXT("\"0,3"), 1, 1, "never closed"},
        {TEXT("3,6]"), 1, 4, "never opened"},
        {TEXT("0\",\"3\",\"6"), 1, 2, "never opened"},
        {TEXT("```\n0,3"), 1, 1, "never closed"},
        {TEXT("```0,x\n```"), 1, 6, "'x'"},
        {TEXT("```\n0,3,6\n``` 436"), 3, 5, "quote or fence"},
        {TEXT("0\t\t6"), 1, 3, "empty cell"},
        {TEXT("\"0\" \"\" \"6\""), 1, 5, "empty cell"},
        {TEXT("'1'234'567'"), 1, 3, "expected a comma"},
        {TEXT("'\"1,234\",5'"), 1, 10, "one number or several"},
        {TEXT("0,###,6"), 1, 3, "error value"},
        {TEXT("0\n#SPILL!\n6"), 2, 1, "error value"},
        {TEXT("0,#NV,6"), 1, 3, "error value"},
        {TEXT("0 #NV 6"), 1, 3, "error value"},
        {TEXT("0\t###\t6"), 1, 3, "error value"},
        {TEXT("0, ### , 6"), 1, 4, "error value"},
        {TEXT("0;#\u041d/\u0414;6"), 1, 3, "error value"},
        {TEXT("0\t#n/a\t6"), 1, 3, "error value"},
        {TEXT("0\n#n/a\n6"), 2, 1, "error value"},
        {TEXT("0,#,6"), 1, 3, "error value"},
        {TEXT("0\n###\n6"), 2, 1, "error value"},
        {TEXT("###\n3\n6"), 1, 1, "error value"},
        {TEXT("0\n3\n#Name?"), 3, 1, "error value"},
        {TEXT("0\n#\n6"), 2, 1, "empty cell"},
        {TEXT("0\n\"\"\n6"), 2, 1, "empty cell"},
        {TEXT("\"\"\n3\n6"), 1, 1, "empty cell"},
        {TEXT("0\n' '\n6"), 2, 1, "empty cell"},
        {TEXT("0,1\u200b3,6"), 1, 5, "invisible"},
        {TEXT("1\ufeff3"), 1, 3, "invisible"},
        {TEXT("0,\u200b,6"), 1, 4, "missing"},
        {TEXT("1\u00ad3"), 1, 2, "outside ASCII"},
        {TEXT("1\f3"), 1, 2, "binary"},
        {TEXT("My input is 0,3,6. 436"), 1, 20, "follow the sentence"},
        {TEXT("My input is 0\n3"), 2, 1, "more lines"},
        {TEXT("My input is 0,3..."), 1, 16, "'.'"},
        {TEXT("My input is 0,3 and 6."), 1, 17, "'a'"},
        {TEXT("My 2 numbers are 0,3."), 1, 1, "'M'"},
        {TEXT("10,13,16,19\0"), 1, 12, "binary"},
    };
    assert_refused(LB_DAY15, refusals, LB_COUNT(refusals));
}

Test(parse, damaged_floors) {
    static const refusal refusals[] = {
        {TEXT("0,3,6\n"), 1, 1, "Day 15"},
        {TEXT("ee\nnen\nww"), 2, 4, "after 'n'"},
        {TEXT("ee\ns"), 2, 2, "after 's'"},
        {TEXT("n e"), 1, 2, "a space"},
        {TEXT("nsew"), 1, 2, "'s'"},
        {TEXT("nwwsxee\nee"), 1, 5, "'x'"},
        {TEXT("x\nee"), 1, 1, "'x'"},
        {TEXT("Input: esew\nee"), 1, 1, "'I'"},
        {TEXT("ee\n#NAME?\nww"), 2, 1, "error value"},
        {TEXT("ee\n###\nww"), 2, 1, "error value"},
        {TEXT("\"ee\"\n\"\"\n\"ww\""), 2, 1, "empty cell"},
        {TEXT("[[e,w],[],[w]]"), 1, 8, "empty cell"},
        {TEXT("ee\u200bww"), 1, 4, "invisible"},
        {TEXT("east\nee"), 1, 2, "'a'"},
        {TEXT("input: nwwswee\nee"), 1, 1, "'i'"},
        {TEXT("ee\nDay 24\n"), 2, 1, "'D'"},
        {TEXT("ee\n\xc3\xa9w"), 2, 1, "outside ASCII"},
        {TEXT("ee\nww\n10\n2208"), 3, 1, "'1'"},
        {TEXT("esew nwwswee"), 1, 6, "second path"},
        {TEXT("e,se,west"), 1, 9, "after 's'"},
        {TEXT("esew,w"), 1, 6, "second path"},
        {TEXT("esew mine"), 1, 6, "'m'"},
        {TEXT("e,se w,nw"), 1, 6, "second path"},
        {TEXT("e,se;w,nw"), 1, 6, "second path"},
        {TEXT("e se\tw nw"), 1, 6, "second path"},
        {TEXT("\"e,se\",\"w\"\n\"e,e\""), 1, 9, "second path"},
        {TEXT("[e],[se]\n[w]"), 1, 6, "second path"},
        {TEXT("[\"e\",\n\"w\"]"), 2, 2, "second path"},
        {TEXT("[[e,se],w]"), 1, 9, "beside a list"},
        {TEXT("e,,se"), 1, 3, "missing"},
        {TEXT("e\t\tse"), 1, 3, "empty cell"},
        {TEXT("\"ee\",,\"ww\""), 1, 6, "missing"},
        {TEXT("e,se\n,w,nw"), 2, 4, "step missing"},
        {TEXT("[\n\"ee\",\n\"ww\",\n"), 1, 1, "never closed"},
        {TEXT("\"ww\"\n]"), 2, 1, "never opened"},
        {TEXT("\"ee\"\n\"w"), 2, 1, "never closed"},
        {TEXT("\"ee\"\n\"w\n\"e\n"), 3, 1, "closing quote"},
        {TEXT("```\nee\nww"), 1, 1, "never closed"},
        {TEXT("```nwwsxee\nee\n```"), 1, 8, "'x'"},
        {TEXT("[[[[[[[[[e]]]]]]]]]"), 1, 9, "nested"},
    };
    assert_refused(LB_DAY24, refusals, LB_COUNT(refusals));
}

Test(parse, a_hash_straight_before_a_digit) {
    static const char cure[] =
        "put a space after the # if it is a comment, or remove the # if it is a number";
    static const refusal games[] = {
        {TEXT("0\n3\n#6\n9"), 3, 1, cure},
        {TEXT("0,3 #6,9"), 1, 5, cure},
        {TEXT("#1,2,3\n0,3,6"), 1, 1, cure},
        {TEXT("0,#3,6"), 1, 3, cure},
        {TEXT("0,1#3"), 1, 4, cure},
        {TEXT("0\n##3\n6"), 2, 2, cure},
        {TEXT("[0, 3, #6\n9]"), 1, 8, cure},
        {TEXT("Day #15 input is 0,3,6"), 1, 5, cure},
        {TEXT("My input is 0,3,6, the 10th is #4."), 1, 32, cure},
    };
    static const refusal floors[] = {
        {TEXT("#1\nesw"), 1, 1, cure},
        {TEXT("esw #2\nw"), 1, 5, cure},
    };
    assert_refused(LB_DAY15, games, LB_COUNT(games));
    assert_refused(LB_DAY24, floors, LB_COUNT(floors));
}

Test(parse, the_most_starting_numbers_and_one_more) {
    size_t length = 2 * (size_t)(LB_MAX_STARTING_NUMBERS + 1);
    char *text = malloc(length);
    for (size_t i = 0; i < length; i++) text[i] = i % 2 ? ',' : '7';
    cr_assert_eq(parse(LB_DAY15, (sample){text, length - 2}), LB_OK);
    cr_assert_eq(input.count, LB_MAX_STARTING_NUMBERS);
    cr_assert_eq(parse(LB_DAY15, (sample){text, length}), LB_OVER_LIMIT);
    free(text);
}

Test(parse, an_input_over_the_budget_is_refused_cleanly) {
    heap = lb_heap_make(3, LB_PAGES_AUTO);
    cr_assert_eq(lb_parse(LB_DAY15, "1", 1, &heap.allocator, &input, &message), LB_NO_MEMORY);
    cr_assert_eq(lb_parse(LB_DAY24, "e", 1, &heap.allocator, &input, &message), LB_NO_MEMORY);
    cr_assert_eq(heap.held, 0);
}

Test(parse, columns_count_characters_in_every_encoding) {
    static const refusal refusals[] = {
        {TEXT("e\xc2\xa0x"), 1, 3, "'x'"},
        {TEXT("e\xa0x"), 1, 2, "save the file as UTF-8"},
        {TEXT("\xef\xbb\xbfw\xe2\x80\xafx"), 1, 3, "'x'"},
        {TEXT("\xff\xfew\0\xa0\0x\0"), 1, 3, "'x'"},
        {TEXT("w\0e\0"), 1, 1, "without a byte order mark; save it as UTF-8"},
        {TEXT("\0w\0e"), 1, 1, "without a byte order mark; save it as UTF-8"},
        {TEXT("\xff\xfew\0\x3d\xd8\0\xde"), 1, 2, "outside ASCII"},
        {TEXT("\xff\xfew\0\n\0w"), 2, 1, "read as UTF-16"},
        {TEXT("\xff\xfew\0#\0\x3d\xd8\n\0w\0"), 1, 3, "read as UTF-16"},
    };
    assert_refused(LB_DAY24, refusals, LB_COUNT(refusals));
}

Test(parse, only_utf16_is_copied_and_the_copy_is_on_the_budget) {
    cr_assert_eq(parse(LB_DAY24, (sample)TEXT("\ufeffw, w # \u00e0 l'ouest")), LB_OK);
    cr_assert_eq(heap.peak, sizeof(lb_tile));

    const sample wide = TEXT("\xff\xfew\0,\0 \0w\0,\0 \0w\0");
    cr_assert_eq(parse(LB_DAY24, wide), LB_OK);
    cr_assert_eq(heap.held, sizeof(lb_tile));
    lb_input_release(&input, &heap.allocator);
    heap = lb_heap_make(wide.length, LB_PAGES_AUTO);
    cr_assert_eq(lb_parse(LB_DAY24, wide.text, wide.length, &heap.allocator, &input, &message),
                 LB_NO_MEMORY);
    cr_assert(strstr(message.text, "UTF-16") && heap.held == 0);
}

/* Every length and every place for a wrong byte, across three chunks of the fast reader. */
Test(parse, the_fast_reader_matches_the_general_one) {
    static const char *const steps[] = {"e", "se", "sw", "w", "nw", "ne", "\n"};
    static const char intruders[] = "nsew\n\r x\xe5";
    char text[200] = "";
    uint64_t random = 24;
    for (int round = 0; round < 10; round++) {
        size_t length = 0, kinds = round % 2 ? 7 : 6;
        while (length < sizeof text - 3)
            length += (size_t)snprintf(text + length, 3, "%s", steps[lb_random(&random) % kinds]);
        for (size_t at = 0; at < length; at++) {
            cr_assert(readers_agree(text, at), "cut at %zu", at);
            char original = text[at];
            for (size_t i = 0; i < sizeof intruders; i++) {
                text[at] = intruders[i];
                if (!readers_agree(text, length)) cr_assert_fail("byte %zu of %s", at, text);
            }
            text[at] = original;
        }
    }
}

Test(parse, the_fast_reader_takes_clean_text) {
    if (!(lb_cpu_features() & (LB_AVX2 | LB_NEON))) cr_skip_test("this CPU has no fast reader");
    heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    cr_assert(day24_read_clean("\xef\xbb\xbfwsw\r\n\nw", 10, &heap.allocator, &input));
    cr_assert_eq(input.count, 2);
}

static void release_input(void) {
    lb_input_release(&input, &heap.allocator);
}

TestSuite(parse, .fini = release_input);
