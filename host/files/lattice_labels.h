/* Telling a text lattice's colours from the title, header row and index column around them. */
#ifndef CANDY_FILES_LATTICE_LABELS_H
#define CANDY_FILES_LATTICE_LABELS_H

#include "files/lattice_cells.h"
#include "files/lattice_formats.h"

typedef struct candy_labels {
    candy_line first_row; /* of colours */
    bool index;           /* each row begins with its number */
    const char *doubt;    /* for a message about the first row or column: "" or "; if ..." */
} candy_labels;

candy_status candy_labels_find(const char *text, const candy_pattern_request *request,
                               candy_labels *labels, candy_error *error);

#endif
