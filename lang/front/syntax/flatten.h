// Parsing within a budget, and flattening the tree into an array.
#pragma once

#include "arena.h"
#include "treesitter.h"

// A FlatNode has the layout of the Go type record.
typedef struct {
  int32_t start, end;
  int32_t size;  // nodes in the subtree, itself included
  uint8_t kind, field;
} FlatNode;

// The traits of a grammar's symbol.
enum {
  TRAIT_DROPPED = 1,       // never stored
  TRAIT_TOKEN = 2,         // stored only under a parent that keeps tokens
  TRAIT_KEEPS_TOKENS = 4,  // its operators or keywords carry meaning
  TRAIT_LEAF = 8,          // its children are stored only if there is an error
  TRAIT_CHAIN = 16,        // nests on the left, and is lowered without recursion
  TRAIT_ELSE = 32,         // leads on to the next "if" of a chain
  TRAIT_IF = 64,
};

// The kinds that flattening itself gives.
enum { KIND_ERROR = 1, KIND_MISSING, KIND_TOO_DEEP };

enum { MAX_SYMBOLS = 512, MAX_FIELDS = 64 };

// A Vocabulary translates one grammar's symbols and fields.
typedef struct {
  const TSLanguage *language;
  uint8_t kinds[MAX_SYMBOLS], traits[MAX_SYMBOLS], fields[MAX_FIELDS];
} Vocabulary;

// A Budget bounds one parse. Past it, the parser is told that the input ended.
typedef struct {
  uint64_t memory;  // bytes
  uint64_t steps;   // each about the work of lexing one byte
  uint64_t micros;
  uint32_t depth;
} Budget;

typedef struct {
  FlatNode *nodes;  // in the arena, in preorder
  uint32_t count;
  uint32_t reached;  // the start of the furthest chunk that was read
  bool cut;          // the budget ran out
  bool flawed;       // there is a node of one of flattening's own kinds
} Flat;

// parse_flat parses source[start:length]. Positions count from source.
Flat parse_flat(Arena *arena, const Vocabulary *vocabulary, const char *source, uint32_t start, uint32_t length, Budget budget);
