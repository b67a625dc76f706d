package syntax

// #include "flatten.h"
import "C"

import (
	"sync"
	"time"
	"unsafe"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// The limits on one file. All but the time-out count work, so they cut a file
// at the same place on every run.
const (
	// maxDepth is in levels of the tree; a chain of operators or of "else if" is one.
	maxDepth = 600
	// The parser's memory grows with the number of tokens, so it caps those too.
	memoryPerByte = 300
	minMemory     = 4 << 20
	maxMemory     = 320 << 20
	// A step is the work of lexing one byte. Honest code takes up to 35 per byte.
	stepsPerByte = 128
	minSteps     = 4 << 20
	maxSteps     = 256 << 20
	timeout      = 15 * time.Second
	// maxResumptions is how often parsing starts afresh behind a cut, each time
	// with a fraction of the budget.
	maxResumptions  = 3
	resumedFraction = 8

	// maxMendedBytes is the size up to which a file with errors is parsed a second time.
	maxMendedBytes = 1 << 20

	// maxMemoryInFlight bounds the sum of the budgets of concurrent parses.
	maxMemoryInFlight = 768 << 20
)

// Parse never fails: what it cannot read is in the tree's Gaps.
func Parse(file *model.File, grammar Grammar) *Tree {
	size := int64(len(file.Data))
	return parseWithin(budget{
		memory:  min(minMemory+memoryPerByte*size, maxMemory),
		steps:   min(minSteps+stepsPerByte*size, maxSteps),
		timeout: timeout,
	}, file, grammar)
}

// A budget is what one parse may use.
type budget struct {
	memory, steps int64
	timeout       time.Duration
}

func parseWithin(limit budget, file *model.File, grammar Grammar) *Tree {
	source := prepare(file.Data, grammar)
	tree := parseSource(limit, file, source, grammar)
	if failure, failed := tree.firstError(); failed && len(source) <= maxMendedBytes {
		if mended := mend(source, grammar); mended != source {
			second := parseSource(limit, file, mended, grammar)
			if len(second.Gaps) == 0 {
				second.addGap(model.GapHarmlessParseError, failure, "the parser does not know this syntax, and read it as an equivalent")
			}
			if second.soundUpTo() > min(tree.soundUpTo(), len(source)) {
				tree = second
			}
		}
	}
	return tree
}

func parseSource(limit budget, file *model.File, source string, grammar Grammar) *Tree {
	arena := arenas.acquire(limit.memory)
	defer arenas.release(arena, limit.memory)

	tree := &Tree{File: file, records: []record{{size: 1}, {kind: Root, pos: ir.Pos{End: int32(len(source))}}}}
	flawed := false
	for start, round, share := 0, 0, int64(1); start < len(source); round, share = round+1, resumedFraction {
		flat := C.parse_flat(arena, grammar.vocabulary(), cString(source), C.uint32_t(start), C.uint32_t(len(source)), C.Budget{
			memory: C.uint64_t(limit.memory / share),
			steps:  C.uint64_t(limit.steps / share),
			micros: C.uint64_t(limit.timeout.Microseconds() / share),
			depth:  maxDepth,
		})
		parsed := tree.adopt(unsafe.Slice((*record)(unsafe.Pointer(flat.nodes)), flat.count))
		C.arena_reset(arena)
		flawed = flawed || bool(flat.flawed)
		if !flat.cut {
			break
		}
		tree.addGap(model.GapLimit, model.Span{File: file, Start: parsed, End: parsed},
			"the file is too costly to parse in full, so code from about here on was skipped")
		if round == maxResumptions {
			break
		}
		start = nextTopLevelLine(source, max(parsed, int(flat.reached), start+1))
	}
	tree.records[1].size = int32(len(tree.records) - 1)
	if flawed {
		tree.reportFlaws(grammar)
	}
	return tree
}

// adopt copies a parsed tree's statements under the root, and returns the offset at which they end.
func (t *Tree) adopt(parsed []record) (end int) {
	if len(parsed) == 0 {
		return 0
	}
	end = int(parsed[0].pos.End)
	if parsed[0].kind == Root {
		parsed = parsed[1:]
	}
	t.records = append(t.records, parsed...)
	return end
}

// nextTopLevelLine finds the next line that begins with a word or a decorator. from is above zero.
func nextTopLevelLine(source string, from int) int {
	for i := from; i < len(source); i++ {
		if c := source[i]; source[i-1] == '\n' && (c == '@' || 'a' <= c|0x20 && c|0x20 <= 'z') {
			return i
		}
	}
	return len(source)
}

// An arenaPool lends out arenas, and makes a parse wait while others hold too much memory.
type arenaPool struct {
	mutex    sync.Mutex
	released *sync.Cond
	inFlight int64
	idle     []*C.Arena
}

var arenas arenaPool

func (p *arenaPool) acquire(memory int64) *C.Arena {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.released == nil {
		p.released = sync.NewCond(&p.mutex)
		C.arena_install()
	}
	for p.inFlight+memory > maxMemoryInFlight {
		p.released.Wait()
	}
	p.inFlight += memory
	if len(p.idle) == 0 {
		return C.arena_new()
	}
	arena := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return arena
}

func (p *arenaPool) release(arena *C.Arena, memory int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.inFlight -= memory
	p.idle = append(p.idle, arena)
	p.released.Broadcast()
}
