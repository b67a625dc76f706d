package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A FunctionIndex finds the functions that have been made and not yet entered.
type FunctionIndex struct {
	m       *eval.Machine
	inlined func(model.Span) bool
	indexed int
	byFile  map[*model.File][]*value.Object
	// searched counts the bytes read in looking for callers.
	searched int
}

// NewFunctionIndex returns an index that keeps up with evaluation.
func (r *Registry) NewFunctionIndex() *FunctionIndex {
	return &FunctionIndex{m: r.M, inlined: r.isInlined, byFile: map[*model.File][]*value.Object{}}
}

// Waiting returns the innermost known function around a place, if it has not been entered.
func (x *FunctionIndex) Waiting(place model.Span) *value.Object {
	inner := x.Around(place)
	if inner == nil || x.m.Entered(inner) || x.inlined(inner.Span) {
		return nil
	}
	return inner
}

// Around returns the innermost known function around a place, or nil.
func (x *FunctionIndex) Around(place model.Span) *value.Object {
	for ; x.indexed < len(x.m.Functions); x.indexed++ {
		fn := x.m.Functions[x.indexed]
		x.byFile[fn.Span.File] = append(x.byFile[fn.Span.File], fn)
	}
	var inner *value.Object
	x.searched += len(x.byFile[place.File])
	for _, fn := range x.byFile[place.File] {
		if fn.Span.Contains(place) && (inner == nil || inner.Span.Contains(fn.Span)) {
			inner = fn
		}
	}
	return inner
}

// outermostCaller climbs from a function to the waiting ones that mention it.
func (x *FunctionIndex) outermostCaller(fn *value.Object) *value.Object {
	const maxClimb, maxSearched = 6, 1 << 29
	climbed := []*value.Object{fn}
	for len(climbed) <= maxClimb && x.searched < maxSearched {
		caller := x.caller(fn, climbed)
		if caller == nil {
			break
		}
		fn, climbed = caller, append(climbed, caller)
	}
	return fn
}

func (x *FunctionIndex) caller(fn *value.Object, not []*value.Object) *value.Object {
	name, _ := x.m.NameOf(fn.Value()).Str()
	if owner := eval.OwnerOf(fn); owner != nil && (name == "constructor" || name == "__init__") {
		name, _ = x.m.NameOf(owner).Str()
	}
	// A short or common name in another file is likelier to be another thing.
	const distinctive = 7
	for _, module := range x.m.Modules {
		file := module.Code.File
		if name == "" || file != fn.Span.File && len(name) < distinctive {
			continue
		}
		x.searched += len(file.Data)
		for at := range occurrences(file.Data, name) {
			end := at + len(name)
			if at > 0 && isWordByte(file.Data[at-1]) || end < len(file.Data) && isWordByte(file.Data[end]) {
				continue
			}
			if caller := x.Waiting(model.Span{File: file, Start: at, End: end}); caller != nil && !slices.Contains(not, caller) && !x.isNamed(caller, name) {
				return caller
			}
		}
	}
	return nil
}

func (x *FunctionIndex) isNamed(fn *value.Object, name string) bool {
	own, _ := x.m.NameOf(fn.Value()).Str()
	return own == name
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func occurrences(text, part string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(part) {
			i := strings.Index(text[at:], part)
			if at += i; i < 0 || !yield(at) {
				return
			}
		}
	}
}
