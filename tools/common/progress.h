// One line on a terminal that says what a long run is doing. Any thread may call these.
#ifndef TOOLS_COMMON_PROGRESS_H
#define TOOLS_COMMON_PROGRESS_H

// Without this call the others do nothing. The line appears once the run has taken a second.
void progress_start(void);

// Such as "reading", "scan.nii". With a `total` of 0 it shows `done` as a count, unless that is 0.
void progress_set(const char *action, const char *subject, double done, double total);

// Until the next progress_set. Call it before printing.
void progress_clear(void);

#endif
