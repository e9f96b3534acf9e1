// The lines, words and numbers of a text, alike under any locale.
#ifndef IMCL_OPS_LUT_WORDS_H
#define IMCL_OPS_LUT_WORDS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct imcl_text {
    const char *next, *end;
} imcl_text;

// Takes a line off the text, without its LF, CR LF or CR. The text is not empty.
imcl_text imcl_take_line(imcl_text *text);
// Takes a word off the line. It is empty at the line's end, or at a comment.
imcl_text imcl_take_word(imcl_text *line);

static inline size_t imcl_text_length(imcl_text text) {
    return (size_t)(text.end - text.next);
}

// In any letter case. `name` is in capitals.
bool imcl_word_is(imcl_text word, const char *name);

// A decimal number with a point or a comma, and perhaps an exponent, that is finite in f32.
bool imcl_word_to_number(imcl_text word, double *number);

typedef struct imcl_quote {
    char text[40];
} imcl_quote;

// The start of a word, fit for a message.
imcl_quote imcl_quote_word(imcl_text word);

#endif
