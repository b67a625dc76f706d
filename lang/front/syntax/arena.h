// An arena holds everything that tree-sitter allocates during one parse, so
// that the parser and its tree are dropped at once, without being walked.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { ARENA_CLASSES = 128 };

typedef struct Block Block;

typedef struct {
  Block *used, *spare;
  char *next, *end;
  void *freed[ARENA_CLASSES];
  // These count what this parse asked for, and so are the same on every run.
  uint64_t bytes;  // held
  uint64_t allocations;
  uint64_t turnover;  // bytes, freed ones included
} Arena;

// arena_install routes tree-sitter's allocations through the calling thread's
// arena. A thread without one gets malloc, so other users are unaffected.
void arena_install(void);
Arena *arena_new(void);
// arena_use sets the calling thread's arena, or with NULL clears it.
void arena_use(Arena *arena);
void *arena_alloc(size_t size);
// arena_reset drops all allocations, and keeps a few blocks for the next parse.
void arena_reset(Arena *arena);
