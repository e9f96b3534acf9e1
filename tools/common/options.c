#include "common/options.h"
#include "common/report.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 32, FIRST_CODE = 256, VERSION_CODE = FIRST_CODE + MAX_OPTIONS };

static void print_help(const char *usage, const cli_option *options) {
    printf("%s\nOptions:\n", usage);
    for (; options->name; options++) {
        char form[64];
        snprintf(form, sizeof form, "%c%c%c --%s %s", options->letter ? '-' : ' ',
                 options->letter ? options->letter : ' ', options->letter ? ',' : ' ',
                 options->name, options->value_name ? options->value_name : "");
        printf("  %-23s %s\n", form, options->help);
    }
    printf("  %-24s%s\n  %-24s%s\n", "-h, --help", "print this help", "    --version",
           "print the version");
}

static int code_of(const cli_option *options, int index) {
    return options[index].letter ? options[index].letter : FIRST_CODE + index;
}

static _Noreturn void refuse(int code, const char *argument, const cli_option *options) {
    bool is_known = optopt == 'h' || optopt >= FIRST_CODE;
    for (; options->name; options++)
        is_known = is_known || (optopt && optopt == options->letter);
    if (code == ':')
        report("%s needs a value", argument);
    else if (optopt > 0 && !is_known)
        report("unknown option -%c; see --help", optopt);
    else
        report("%s %s; see --help", optopt ? "no value belongs in" : "unknown option", argument);
    exit(EXIT_USAGE);
}

static void exit_on_built_in(int code, const char *argument, const char *usage,
                             const cli_option *options) {
    if (code == ':' || code == '?')
        refuse(code, argument, options);
    else if (code == 'h')
        print_help(usage, options);
    else if (code == VERSION_CODE)
        printf("%s " IMCL_VERSION "\n", program_name);
    else
        return;
    exit(exit_code(true));
}

static void take(const cli_option *option, bool *is_given) {
    if (*is_given && option->value_name) {
        report("--%s is given twice", option->name);
        exit(EXIT_USAGE);
    }
    *is_given = true;
    *option->value = option->value_name ? optarg : "";
}

int parse_options(int argc, char **argv, const char *usage, const cli_option *options) {
    struct option names[MAX_OPTIONS + 3] = {{"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, VERSION_CODE}};
    char letters[2 * MAX_OPTIONS + 3] = ":h";
    int count = 0;
    for (; options[count].name && count < MAX_OPTIONS; count++) {
        const cli_option *option = &options[count];
        names[count + 2] =
            (struct option){option->name, option->value_name ? required_argument : no_argument,
                            NULL, code_of(options, count)};
        letters[strlen(letters)] = option->letter;
        if (option->letter && option->value_name)
            letters[strlen(letters)] = ':';
    }

    bool is_given[MAX_OPTIONS] = {false};
    for (int code = 0; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        exit_on_built_in(code, argv[optind - 1], usage, options);
        for (int i = 0; i < count; i++)
            if (code == code_of(options, i))
                take(&options[i], &is_given[i]);
    }
    return optind;
}

int parse_numbers(const char *text, char separator, double *numbers, int most) {
    for (int count = 0; count < most;) {
        char *end = NULL;
        numbers[count] = strtod(text, &end);
        if (memchr(text, separator, (size_t)(end - text)))
            return 0; // "0x5" is not hexadecimal here
        if (end == text || !isfinite(numbers[count++]))
            return 0;
        end += strspn(end, " \t");
        if (*end == '\0')
            return count;
        if (*end != separator)
            return 0;
        text = end + 1;
    }
    return 0;
}

bool parse_count(const char *option, const char *text, double least, uint64_t *count) {
    double number = 0;
    if (!text)
        return true;
    if (!parse_numbers(text, ',', &number, 1) || number < least || number != floor(number))
        return FAIL("--%s needs a whole number from %.0f up, not \"%s\"", option, least, text);
    *count = (uint64_t)fmin(number, 0x1p62);
    return true;
}
