#include "io/losses.h"
#include "common/report.h"
#include "io/nii_header.h"
#include "io/units.h"

#include <string.h>

static void append(char *list, size_t room, const char *what) {
    const size_t used = strlen(list);
    snprintf(list + used, room - used, "%s%s", used ? ", " : "", what);
}

void note_unread(volume *image, const char *what) {
    append(image->unread, sizeof image->unread, what);
}

void list_losses(const volume *image, format_holds holds, char list[LOSSES_BYTES]) {
    const place *own = &image->place;
    const photo_notes *notes = &image->notes;
    bool has_spacing = false, has_origin = false, has_colours = false;
    // Without a unit or directions, these came from the command line.
    for (int axis = 0; axis < 3 && (own->dimensions || *own->unit); axis++) {
        has_spacing = has_spacing || image->layout.spacing[axis] != 1;
        has_origin = has_origin || own->to_world.m[axis][3] != 0;
    }
    // All but the last chunk, which says that the colours are the usual ones.
    for (int i = 0; i < COLOUR_CHUNKS - 1 && !notes->colour_chunks[COLOUR_CHUNKS - 1].size; i++)
        has_colours = has_colours || (notes->colour_chunks[i].size && !notes->profile.size);
    const format_holds in_space = place_is_turned(own) ? HOLDS_DIRECTIONS : HOLDS_ORIGIN;
    const struct {
        bool is_there;
        format_holds needs;
        const char *name;
    } facts[] = {
        {has_spacing, HOLDS_SPACING, "the spacing"},
        {*own->unit && unit_in_metres(own->unit) == 0, HOLDS_ANY_UNIT, "the unit"},
        {image->times > 1 && image->time_step > 0, HOLDS_SPACING, "the time step"},
        {has_origin, in_space, "the origin"},
        {place_is_turned(own), HOLDS_DIRECTIONS, "the orientation"},
        {own->tiff_orientation != 0, HOLDS_TIFF_ORIENTATION, "that it is shown turned or mirrored"},
        {nii_has_two_places(image), HOLDS_NIFTI_HEADER, "a qform that differs from the sform"},
        {nii_has_intent(image), HOLDS_NIFTI_HEADER, "what NIfTI's intent says the values are"},
        {notes->exif.size || notes->xmp.size, HOLDS_NOTES, "EXIF or XMP"},
        {notes->profile.size > 0, HOLDS_NOTES, "the colour profile"},
        {notes->iptc.size > 0, HOLDS_IPTC, "IPTC"},
        {has_colours, HOLDS_COLOUR_CHUNKS, "PNG's gamma and primaries"},
        {*image->unread != '\0', 0, image->unread},
    };
    *list = '\0';
    for (size_t i = 0; i < COUNT(facts); i++)
        if (facts[i].is_there && !(holds & facts[i].needs))
            append(list, LOSSES_BYTES, facts[i].name);
}
