// What is not kept of an image, by its reader or by an output's format.
#ifndef TOOLS_IO_LOSSES_H
#define TOOLS_IO_LOSSES_H

#include "io/output.h"

// Adds to the list of what the file holds beside what is read.
void note_unread(volume *image, const char *what);

enum { LOSSES_BYTES = 512 };
void list_losses(const volume *image, format_holds holds, char list[LOSSES_BYTES]);

#endif
