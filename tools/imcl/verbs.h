// Each verb takes the command line without the verb itself, and returns the exit code.
#ifndef TOOLS_IMCL_VERBS_H
#define TOOLS_IMCL_VERBS_H

int run_close(int argc, char **argv);
int run_compare(int argc, char **argv);
int run_convert(int argc, char **argv);
int run_devices(int argc, char **argv);
int run_dilate(int argc, char **argv);
int run_distance(int argc, char **argv);
int run_erode(int argc, char **argv);
int run_fill(int argc, char **argv);
int run_fuse(int argc, char **argv);
int run_gaussian(int argc, char **argv);
int run_grow(int argc, char **argv);
int run_info(int argc, char **argv);
int run_label(int argc, char **argv);
int run_lut(int argc, char **argv);
int run_maxima(int argc, char **argv);
int run_open(int argc, char **argv);
int run_resample(int argc, char **argv);
int run_segment(int argc, char **argv);
int run_threshold(int argc, char **argv);
int run_watershed(int argc, char **argv);

#endif
