// Picks a device from the list by index, kind or name.
#include "runtime/device.h"
#include "runtime/error.h"

#include <stdlib.h>
#include <string.h>

// Not tolower, whose answer depends on the locale.
static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool starts_with(const char *text, const char *part) {
    while (*part && lower_case(*text) == lower_case(*part))
        text++, part++;
    return !*part;
}

static bool contains(const char *text, const char *part) {
    for (; *text; text++)
        if (starts_with(text, part))
            return true;
    return false;
}

bool imcl_device_is_named(const imcl_device_info *info, const char *part) {
    return contains(info->name, part) || contains(info->platform, part);
}

static bool matches(const imcl_device_list *list, size_t index, const char *selector) {
    static const struct {
        const char *word;
        imcl_device_kind first, last;
    } kinds[] = {
        {"", IMCL_DEVICE_DISCRETE_GPU, IMCL_DEVICE_ACCELERATOR},
        {"gpu", IMCL_DEVICE_DISCRETE_GPU, IMCL_DEVICE_INTEGRATED_GPU},
        {"discrete", IMCL_DEVICE_DISCRETE_GPU, IMCL_DEVICE_DISCRETE_GPU},
        {"discrete gpu", IMCL_DEVICE_DISCRETE_GPU, IMCL_DEVICE_DISCRETE_GPU},
        {"integrated", IMCL_DEVICE_INTEGRATED_GPU, IMCL_DEVICE_INTEGRATED_GPU},
        {"integrated gpu", IMCL_DEVICE_INTEGRATED_GPU, IMCL_DEVICE_INTEGRATED_GPU},
        {"cpu", IMCL_DEVICE_CPU, IMCL_DEVICE_CPU},
        {"accelerator", IMCL_DEVICE_ACCELERATOR, IMCL_DEVICE_ACCELERATOR},
        {"emulator", IMCL_DEVICE_EMULATOR, IMCL_DEVICE_EMULATOR},
    };
    const imcl_device_info *device = &list->devices[index];
    const size_t length = strlen(selector);
    for (size_t i = 0; i < IMCL_COUNT(kinds); i++)
        if (length == strlen(kinds[i].word) && starts_with(selector, kinds[i].word))
            return device->kind >= kinds[i].first && device->kind <= kinds[i].last;
    // A longer number is a model, such as 4090.
    if (length <= 2 && strspn(selector, "0123456789") == length)
        return strtoul(selector, NULL, 10) == index;
    return imcl_device_is_named(device, selector);
}

static imcl_status refuse(const imcl_device_list *list, const char *selector) {
    if (*selector)
        imcl_error_set("no device matches \"%s\"; the devices are", selector);
    else
        imcl_error_set("an emulator is used only when asked for by name; the devices are");
    for (size_t i = 0; i < list->count; i++)
        imcl_error_append("%s %zu: %s (%s)", i ? "," : "", i, list->devices[i].name,
                          imcl_device_kind_name(list->devices[i].kind));
    return IMCL_ERROR_NO_DEVICE;
}

imcl_status imcl_device_list_select(const imcl_device_list *list, const char *selector,
                                    size_t *index) {
    IMCL_REQUIRE("select device", list);
    IMCL_REQUIRE("select device", index);
    if (!selector || !*selector)
        selector = getenv("IMCL_DEVICE");
    if (!selector)
        selector = "";

    size_t best = list->count;
    for (size_t i = 0; i < list->count; i++)
        if (matches(list, i, selector) &&
            (best == list->count || list->devices[i].kind < list->devices[best].kind))
            best = i;
    if (best == list->count)
        return refuse(list, selector);
    *index = best;
    return IMCL_OK;
}
