// Without strtod and toupper, whose results depend on the program's locale.
#include "ops/lut/words.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

imcl_text imcl_take_line(imcl_text *text) {
    imcl_text line = {text->next, text->next};
    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    text->next = line.end;
    if (text->next < text->end && *text->next == '\r')
        text->next++;
    if (text->next < text->end && *text->next == '\n')
        text->next++;
    return line;
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

imcl_text imcl_take_word(imcl_text *line) {
    while (line->next < line->end && is_blank(*line->next))
        line->next++;
    const char *first = line->next;
    // Microsoft's C writes infinity as 1.#INF, which is no 1 and a comment.
    while (line->next < line->end && !is_blank(*line->next) &&
           (*line->next != '#' || (line->next > first && line->next[-1] == '.')))
        line->next++;
    return (imcl_text){first, line->next};
}

bool imcl_word_is(imcl_text word, const char *name) {
    for (; word.next < word.end && *name; word.next++, name++)
        if (*word.next != *name && !(*name >= 'A' && *name <= 'Z' && *word.next == *name + 32))
            return false;
    return word.next == word.end && !*name;
}

static bool take(imcl_text *word, char one, char other) {
    const bool is_there = word->next < word->end && (*word->next == one || *word->next == other);
    word->next += is_there;
    return is_there;
}

static bool take_minus(imcl_text *word) {
    return take(word, '+', '-') && word->next[-1] == '-';
}

// Appends digits to `*value`, and gives their count. `*lost` are those that did not fit.
static int64_t take_digits(imcl_text *word, int64_t *value, int64_t *lost) {
    const char *first = word->next;
    *lost = 0;
    for (; word->next < word->end && *word->next >= '0' && *word->next <= '9'; word->next++) {
        if (*value < INT64_MAX / 100)
            *value = 10 * *value + (*word->next - '0');
        else
            ++*lost;
    }
    return word->next - first;
}

static double times_power_of_ten(double value, int64_t exponent) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (exponent <= 0 && -exponent < (int64_t)(sizeof powers / sizeof *powers))
        return value / powers[-exponent];
    return value == 0 ? 0 : value * pow(10, (double)exponent);
}

bool imcl_word_to_number(imcl_text word, double *number) {
    const bool is_negative = take_minus(&word);
    int64_t digits = 0, exponent = 0, lost = 0;
    int64_t count = take_digits(&word, &digits, &exponent);
    if (take(&word, '.', ',')) {
        const int64_t decimals = take_digits(&word, &digits, &lost);
        if (!decimals && word.next[-1] == ',')
            return false; // that comma parts two numbers
        count += decimals;
        exponent -= decimals - lost;
    }
    if (take(&word, 'e', 'E')) {
        const bool is_small = take_minus(&word);
        int64_t power = 0;
        if (!take_digits(&word, &power, &lost))
            return false;
        exponent += is_small ? -power : power;
    }
    const double magnitude = times_power_of_ten((double)digits, exponent);
    *number = is_negative ? -magnitude : magnitude;
    return count && word.next == word.end && magnitude <= FLT_MAX;
}

imcl_quote imcl_quote_word(imcl_text word) {
    imcl_quote quote = {""};
    const size_t room = sizeof quote.text - sizeof "...";
    for (size_t i = 0; i < room && word.next < word.end; i++, word.next++) {
        quote.text[i] = *word.next;
        if (*word.next < ' ' || *word.next > '~')
            quote.text[i] = '?';
    }
    if (word.next < word.end)
        memcpy(quote.text + room, "...", sizeof "...");
    return quote;
}
