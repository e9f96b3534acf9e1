// See src/runtime/mailbox.h. It may be in host memory: only store to it.
#ifndef IMCL_COMMON_MAILBOX_CL
#define IMCL_COMMON_MAILBOX_CL

enum { MAIL_FAULT = 8192 };

#endif
