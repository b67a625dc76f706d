// Package locate turns byte offsets into what a report shows: lines, columns,
// excerpts and GitHub's line hashes.
package locate

import (
	"strings"
	"unicode/utf8"
)

// blockSize is in bytes. A look-up scans at most one block, so that many
// findings on one minified line cost no more than on many short ones.
const blockSize = 512

// A Position is a line and a column in code points, both from 1.
type Position struct {
	Line, Column int
}

// An Index answers position queries on one text. It is not safe for concurrent use.
type Index struct {
	text string
	// blocks[i] is the position of byte i*blockSize. It grows on demand.
	blocks []Position
}

// NewIndex returns an index of text, in which lines end at "\n".
func NewIndex(text string) *Index {
	return &Index{text: text, blocks: []Position{{1, 1}}}
}

// Position returns the position of a byte offset, which it clamps to the text.
func (x *Index) Position(offset int) Position {
	offset = min(max(offset, 0), len(x.text))
	block := offset / blockSize
	for n := len(x.blocks); n <= block; n++ {
		x.blocks = append(x.blocks, x.blocks[n-1].after(x.text[(n-1)*blockSize:n*blockSize]))
	}
	return x.blocks[block].after(x.text[block*blockSize : offset])
}

// after counts the bytes that start a code point, so a run may be cut anywhere.
func (p Position) after(run string) Position {
	if last := strings.LastIndexByte(run, '\n'); last >= 0 {
		p = Position{p.Line + strings.Count(run, "\n"), 1}
		run = run[last+1:]
	}
	for i := range len(run) {
		if utf8.RuneStart(run[i]) {
			p.Column++
		}
	}
	return p
}
