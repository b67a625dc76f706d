#include "arena.h"

#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "treesitter.h"

enum {
  BLOCK_BYTES = 2 << 20,
  SPARE_BLOCKS = 16,
  // Sizes up to SMALL_BYTES are rounded to words, larger ones to powers of two.
  SMALL_BYTES = 512,
  WORD = 8,
};

struct Block {
  Block *next;
  uint64_t size;
};

// A Header stands before each allocation.
typedef struct {
  uint64_t size_class;
} Header;

static __thread Arena *current;

static inline uint64_t class_of(size_t size) {
  if (size <= SMALL_BYTES) return size ? (size + WORD - 1) / WORD : 1;
  return SMALL_BYTES / WORD + 64 - __builtin_clzll(size - 1);
}

static inline size_t size_of(uint64_t size_class) {
  if (size_class <= SMALL_BYTES / WORD) return size_class * WORD;
  return (size_t)1 << (size_class - SMALL_BYTES / WORD);
}

// new_block asks for a huge page once a parse has proved large: it costs less than a fault for each small one.
static Block *new_block(size_t size, bool large_parse) {
  void *block = NULL;
#ifdef MADV_HUGEPAGE
  if (large_parse && size == BLOCK_BYTES && posix_memalign(&block, BLOCK_BYTES, size) == 0) madvise(block, size, MADV_HUGEPAGE);
#endif
  if (!block && !(block = malloc(size))) abort();  // as tree-sitter's own allocator does
  return block;
}

static char *add_block(Arena *arena, size_t size) {
  Block *block = arena->spare;
  if (block && size == BLOCK_BYTES) {
    arena->spare = block->next;
  } else {
    block = new_block(size, arena->used != NULL);
  }
  *block = (Block){arena->used, size};
  arena->used = block;
  return (char *)(block + 1);
}

static inline char *carve(Arena *arena, size_t size) {
  arena->bytes += size;
  if (size > BLOCK_BYTES / 4) return add_block(arena, sizeof(Block) + size);
  if ((size_t)(arena->end - arena->next) < size) {
    arena->next = add_block(arena, BLOCK_BYTES);
    arena->end = arena->next + BLOCK_BYTES - sizeof(Block);
  }
  arena->next += size;
  return arena->next - size;
}

void *arena_alloc(size_t size) {
  Arena *arena = current;
  if (!arena) return malloc(size);
  arena->allocations++;
  arena->turnover += size;
  uint64_t size_class = class_of(size);
  void **reused = arena->freed[size_class];
  if (reused) {
    arena->freed[size_class] = *reused;
    return reused;
  }
  Header *header = (Header *)carve(arena, sizeof(Header) + size_of(size_class));
  header->size_class = size_class;
  return header + 1;
}

static void arena_free(void *memory) {
  Arena *arena = current;
  if (!arena) {
    free(memory);
  } else if (memory) {
    void **list = &arena->freed[((Header *)memory - 1)->size_class];
    *(void **)memory = *list;
    *list = memory;
  }
}

static void *arena_calloc(size_t count, size_t size) {
  if (!current) return calloc(count, size);
  return memset(arena_alloc(count * size), 0, count * size);
}

static void *arena_realloc(void *memory, size_t size) {
  if (!current) return realloc(memory, size);
  if (!memory) return arena_alloc(size);
  size_t old_size = size_of(((Header *)memory - 1)->size_class);
  if (size <= old_size) return memory;
  void *larger = memcpy(arena_alloc(size), memory, old_size);
  arena_free(memory);
  return larger;
}

void arena_install(void) { ts_set_allocator(arena_alloc, arena_calloc, arena_realloc, arena_free); }

Arena *arena_new(void) {
  Arena *arena = calloc(1, sizeof(Arena));
  if (!arena) abort();
  return arena;
}

void arena_use(Arena *arena) { current = arena; }

void arena_reset(Arena *arena) {
  Block *spare = arena->spare;
  int spares = 0;
  for (Block *block = spare; block; block = block->next) spares++;
  for (Block *block = arena->used, *next; block; block = next) {
    next = block->next;
    if (block->size == BLOCK_BYTES && spares++ < SPARE_BLOCKS) {
      block->next = spare;
      spare = block;
    } else {
      free(block);
    }
  }
  *arena = (Arena){.spare = spare};
}
