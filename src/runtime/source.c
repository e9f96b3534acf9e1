// Resolves #include lines from the embedded files. Drivers' own include paths need files on disk,
// and their caches miss changes to them.
#include "runtime/source.h"
#include "runtime/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// With no `text`, it only measures.
typedef struct writer {
    char *text;
    size_t length;
} writer;

static void put(writer *out, const char *text, size_t length) {
    if (out->text)
        memcpy(out->text + out->length, text, length);
    out->length += length;
}

static void put_position(writer *out, int line, const char *file) {
    char directive[256];
    put(out, directive,
        (size_t)snprintf(directive, sizeof directive, "#line %d \"%s\"\n", line, file));
}

// Steps over blanks and `word`; NULL if something else is there.
static const char *skip(const char *text, const char *word) {
    if (!text)
        return NULL;
    text += strspn(text, " \t");
    return strncmp(text, word, strlen(word)) ? NULL : text + strlen(word);
}

// Any other #include is left to the compiler.
static const imcl_embedded_file *included_by(const char *line) {
    const char *rest = skip(skip(line, "#"), "include");
    for (const imcl_embedded_file *file = imcl_embedded_files; rest && file->name; file++)
        if (skip(skip(skip(rest, "\""), file->name), "\"") ||
            skip(skip(skip(rest, "<"), file->name), ">"))
            return file;
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): the embedded files include each other without cycles
static void expand(writer *out, const char *name, const char *text) {
    put_position(out, 1, name);
    for (int line = 1; *text; line++) {
        const size_t length = strcspn(text, "\n");
        const imcl_embedded_file *file = included_by(text);
        if (file) {
            expand(out, file->name, (const char *)file->text);
            put_position(out, line + 1, name);
        } else {
            put(out, text, length);
            put(out, "\n", 1);
        }
        text += length + (text[length] == '\n');
    }
}

imcl_status imcl_source_expand(const char *source, char **expanded) {
    writer out = {0};
    expand(&out, "source", source);
    const size_t bytes = out.length + 1;
    out = (writer){.text = calloc(bytes, 1)};
    if (!out.text)
        return IMCL_FAIL_HOST_MEMORY(bytes);
    expand(&out, "source", source);
    *expanded = out.text;
    return IMCL_OK;
}

// The word anywhere else counts too, since a directive has many spellings.
bool imcl_source_is_whole(const char *source) {
    for (const char *word = source; (word = strstr(word, "include")); word++) {
        const char *line = word;
        while (line > source && line[-1] != '\n')
            line--;
        if (!included_by(line))
            return false;
    }
    return true;
}
