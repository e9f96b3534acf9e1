#ifndef TOOLS_COMMON_CACHE_H
#define TOOLS_COMMON_CACHE_H

// Where the tools keep compiled programs: IMCL_CACHE, or else "imcl" in the XDG cache folder. It is
// NULL for nowhere.
const char *cache_folder(void);

#endif
