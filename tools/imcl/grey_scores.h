#ifndef TOOLS_IMCL_GREY_SCORES_H
#define TOOLS_IMCL_GREY_SCORES_H

#include "job.h"

typedef struct grey_scores {
    double rms, largest; // of the difference
    double correlation;  // Pearson's, or NaN if an image is constant
} grey_scores;

// Of the job's input and another image of its size. It opens the device.
bool score_greys(verb_job *job, const char *path, const volume *second, grey_scores *scores);

#endif
