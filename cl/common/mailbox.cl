// The words of src/runtime/mailbox.h. They may be in host memory: store to them, and seldom.
#ifndef IMCL_COMMON_MAILBOX_CL
#define IMCL_COMMON_MAILBOX_CL

enum { MAIL_FAULT, MAIL_COUNT };

#endif
