// The two forms of the report. The calls come in the order of this struct.
#ifndef TOOLS_CL_BENCH_PRINTER_H
#define TOOLS_CL_BENCH_PRINTER_H

#include "ceilings.h"
#include "measure.h"

typedef struct printer {
    void (*device)(const imcl_device_info *device);
    void (*ceiling)(size_t index, const ceiling *kind, double rate);
    void (*before_cases)(void);
    void (*result)(size_t index, const char *name, const measurement *measured, double copy_rate);
    void (*end)(void);
} printer;

extern const printer table_printer, json_printer;

#endif
