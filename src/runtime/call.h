// The calls that operations are made of.
//
// An attempt is a call that may lack device memory. Once it has asked for too much it only
// measures, so that it can fail at its end with all that it needs. Each operation is one.
#ifndef IMCL_RUNTIME_CALL_H
#define IMCL_RUNTIME_CALL_H

#include "runtime/context.h"

// Begins an operation's call, which imcl_call_end ends. `name` must last.
void imcl_operation_begin(imcl_context *context, const char *name);

typedef enum imcl_attempt_kind {
    IMCL_ATTEMPT_PART, // of the open call, whose host images it shares
    IMCL_ATTEMPT_SLAB, // its host images are written, and their memory freed, when it ends
    IMCL_ATTEMPT_TRIAL // it only measures, and leaves nothing behind
} imcl_attempt_kind;

// Runs `work` as an attempt of its own, within an operation. `needs` may be NULL.
imcl_status imcl_attempt(imcl_context *context, imcl_attempt_kind kind,
                         imcl_status (*work)(const void *job), const void *job, imcl_needs *needs);

// Notes that the open calls use `in_use` bytes of scratch memory, with a new buffer of `bytes`.
void imcl_call_note_use(imcl_context *context, uint64_t in_use, uint64_t bytes);
void imcl_needs_raise(imcl_needs *needs, uint64_t in_use, uint64_t bytes);

// Fails for the lack of what the open operation `needs`.
imcl_status imcl_fail_for_needs(imcl_context *context, const imcl_needs *needs);

#endif
