#include "flatten.h"

enum {
  // The budget is checked between chunks, and re-reading within one is not seen.
  CHUNK_BYTES = 256,
  // A step is the work of lexing one byte. Parsing and error recovery cannot
  // be counted, but take time in proportion to what they allocate.
  STEPS_PER_ALLOCATION = 24,
  ALLOCATED_BYTES_PER_STEP = 6,
};

typedef struct {
  const char *source;
  uint32_t length;
  const Arena *arena;
  Budget budget;
  uint64_t bytes_read;
  uint32_t chunk_start, chunk_end, reached;
  bool cut;
} Reader;

static bool over_budget(const Reader *reader) {
  const Arena *arena = reader->arena;
  uint64_t steps = reader->bytes_read + arena->allocations * STEPS_PER_ALLOCATION + arena->turnover / ALLOCATED_BYTES_PER_STEP;
  return arena->bytes > reader->budget.memory || steps > reader->budget.steps;
}

static const char *read_chunk(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  Reader *reader = payload;
  *length = 0;
  if (offset >= reader->length) return "";
  reader->cut = reader->cut || over_budget(reader);
  if (!reader->cut) {
    reader->chunk_start = offset;
    reader->chunk_end = reader->length - offset > CHUNK_BYTES ? offset + CHUNK_BYTES : reader->length;
    reader->bytes_read += reader->chunk_end - offset;
    if (offset > reader->reached) reader->reached = offset;
  }
  // The last chunk stays readable after a cut: the lexer asks for it again
  // when it ends within a character, and does not expect a refusal then.
  if (offset < reader->chunk_start || offset >= reader->chunk_end) return "";
  *length = reader->chunk_end - offset;
  return reader->source + offset;
}

static TSTree *parse(const TSLanguage *language, Reader *reader) {
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, reader->budget.micros);
  TSInput input = {reader, read_chunk, 0};
  TSTree *tree = ts_parser_parse(parser, NULL, input);
  if (tree) return tree;
  // After a time-out the parser resumes, here only to wrap up what it has.
  reader->cut = true;
  ts_parser_set_timeout_micros(parser, reader->budget.micros / 4);
  tree = ts_parser_parse(parser, NULL, input);
  if (!tree) ts_parser_reset(parser);  // frees the scanner, which is not in the arena
  return tree;
}

// An Open is a node whose children are being stored. Until it is closed, the
// size of its FlatNode is not set.
typedef struct {
  uint32_t index, depth;
  uint8_t traits;
} Open;

typedef struct {
  const Vocabulary *vocabulary;
  TSTreeCursor cursor;
  uint32_t offset, max_depth;
  bool has_errors;
  Flat flat;
  Open *open;  // the innermost; its ancestors lie before it
} Flattener;

// depth_under counts no level for a link of "a + b + …" or of "else if".
static uint32_t depth_under(const Open *parent, uint8_t traits, bool first) {
  bool chained = (first && traits & parent->traits & TRAIT_CHAIN) || traits & TRAIT_ELSE ||
                 (parent->traits & TRAIT_ELSE && traits & TRAIT_IF);
  return parent->depth + !chained;
}

// store adds the cursor's node, and reports whether it went on to a child.
static bool store(Flattener *self) {
  TSNode node = ts_tree_cursor_current_node(&self->cursor);
  uint16_t symbol = ts_node_symbol(node);
  uint8_t kind = KIND_ERROR, traits = TRAIT_KEEPS_TOKENS;
  if (self->has_errors && ts_node_is_missing(node)) {
    kind = KIND_MISSING;
  } else if (symbol < MAX_SYMBOLS) {
    kind = self->vocabulary->kinds[symbol];
    traits = self->vocabulary->traits[symbol];
  }
  if (traits & TRAIT_DROPPED || (traits & TRAIT_TOKEN && !(self->open->traits & TRAIT_KEEPS_TOKENS))) return false;

  uint32_t index = self->flat.count++;
  uint32_t depth = depth_under(self->open, traits, index == self->open->index + 1);
  if (depth > self->max_depth) kind = KIND_TOO_DEEP;
  self->flat.flawed |= kind <= KIND_TOO_DEEP;
  self->flat.nodes[index] = (FlatNode){
      .start = self->offset + ts_node_start_byte(node),
      .end = self->offset + ts_node_end_byte(node),
      .size = 1,
      .kind = kind,
      .field = self->vocabulary->fields[ts_tree_cursor_current_field_id(&self->cursor)],
  };
  bool is_leaf = traits & (TRAIT_LEAF | TRAIT_TOKEN) && !(self->has_errors && ts_node_has_error(node));
  if (is_leaf || kind == KIND_TOO_DEEP || !ts_tree_cursor_goto_first_child(&self->cursor)) return false;
  *++self->open = (Open){index, depth, traits};
  return true;
}

static Flat flatten(const Vocabulary *vocabulary, TSNode root, uint32_t offset, uint32_t max_depth) {
  // Pages that are never written cost nothing, so both arrays have room for the worst.
  size_t most = (size_t)ts_node_descendant_count(root) + 1;
  Open *outermost = arena_alloc(most * sizeof(Open));
  *outermost = (Open){0};
  Flattener self = {
      .vocabulary = vocabulary,
      .cursor = ts_tree_cursor_new(root),
      .offset = offset,
      .max_depth = max_depth,
      .has_errors = ts_node_has_error(root),
      .flat = {.nodes = arena_alloc(most * sizeof(FlatNode))},
      .open = outermost,
  };
  for (;;) {
    if (store(&self)) continue;
    while (!ts_tree_cursor_goto_next_sibling(&self.cursor)) {
      if (self.open == outermost) return self.flat;
      ts_tree_cursor_goto_parent(&self.cursor);
      uint32_t index = (self.open--)->index;
      self.flat.nodes[index].size = self.flat.count - index;
    }
  }
}

Flat parse_flat(Arena *arena, const Vocabulary *vocabulary, const char *source, uint32_t start, uint32_t length, Budget budget) {
  arena_use(arena);
  Reader reader = {.source = source + start, .length = length - start, .arena = arena, .budget = budget};
  TSTree *tree = parse(vocabulary->language, &reader);
  Flat flat = {0};
  if (tree) flat = flatten(vocabulary, ts_tree_root_node(tree), start, budget.depth);
  flat.reached = start + reader.reached;
  flat.cut = reader.cut;
  arena_use(NULL);
  return flat;
}
