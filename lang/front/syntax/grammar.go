package syntax

// #include "flatten.h"
import "C"

import (
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	// The grammars are linked in by these imports, and called from C.
	_ "github.com/smacker/go-tree-sitter/javascript"
	_ "github.com/smacker/go-tree-sitter/python"
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"
	_ "github.com/smacker/go-tree-sitter/typescript/typescript"
)

// A Grammar is a language that can be parsed.
type Grammar uint8

// The grammars. JavaScript includes JSX.
const (
	Python Grammar = iota
	JavaScript
	TypeScript
	TSX
)

// A trait says how a symbol is flattened. They are described in flatten.h.
type trait uint8

const (
	dropped     trait = C.TRAIT_DROPPED
	token       trait = C.TRAIT_TOKEN
	keepsTokens trait = C.TRAIT_KEEPS_TOKENS
	leaf        trait = C.TRAIT_LEAF
	chain       trait = C.TRAIT_CHAIN
	elseLink    trait = C.TRAIT_ELSE
	ifLink      trait = C.TRAIT_IF
)

var vocabularies [TSX + 1]struct {
	once  sync.Once
	words C.Vocabulary
}

func (g Grammar) language() *C.TSLanguage {
	switch g {
	case Python:
		return C.tree_sitter_python()
	case JavaScript:
		return C.tree_sitter_javascript()
	case TypeScript:
		return C.tree_sitter_typescript()
	default:
		return C.tree_sitter_tsx()
	}
}

func (g Grammar) vocabulary() *C.Vocabulary {
	entry := &vocabularies[g]
	entry.once.Do(func() {
		entry.words.language = g.language()
		g.translateSymbols(&entry.words)
		for field, name := range fieldNames[1:] {
			id := C.ts_language_field_id_for_name(entry.words.language, cString(name), C.uint32_t(len(name)))
			if id != 0 {
				entry.words.fields[id] = C.uint8_t(field + 1)
			}
		}
	})
	return &entry.words
}

func (g Grammar) translateSymbols(vocabulary *C.Vocabulary) {
	language := sitter.NewLanguage(unsafe.Pointer(vocabulary.language))
	for id := range sitter.Symbol(language.SymbolCount()) {
		kind, traits := Token, token
		if language.SymbolType(id) == sitter.SymbolTypeRegular {
			kind, traits = g.kindOf(language.SymbolName(id))
		}
		vocabulary.kinds[id], vocabulary.traits[id] = C.uint8_t(kind), C.uint8_t(traits)
	}
}

func (g Grammar) kindOf(name string) (Kind, trait) {
	kind, known := kindsByName()[name]
	switch {
	case !known:
		return Other, 0
	case kind == Absent:
		return Other, dropped
	case kind == Namespace && g == Python: // both are called "module"
		return Root, 0
	case kind == String && g != Python:
		return String, leaf
	}
	return kind, symbols[kind].traits
}

// kindsByName has Absent for the dropped symbols.
var kindsByName = sync.OnceValue(func() map[string]Kind {
	kinds := make(map[string]Kind, 2*len(symbols))
	for name := range strings.FieldsSeq(droppedSymbols) {
		kinds[name] = Absent
	}
	for kind, symbol := range symbols {
		for name := range strings.FieldsSeq(symbol.names) {
			kinds[name] = Kind(kind)
		}
	}
	return kinds
})

// cString lends the bytes of s to C for one call. They do not end in a zero.
func cString(s string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(s))) }
