// Package syntax parses Python, JavaScript and TypeScript into flat trees. It
// is the only importer of tree-sitter, and bounds what a hostile file can cost.
package syntax

import (
	"iter"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// A Tree is a parsed file. It is immutable, and so safe for concurrent use.
type Tree struct {
	File *model.File
	// Gaps are the syntax errors and the limits that were met, a few at most.
	Gaps []model.Gap
	// records is in preorder. The first is the absent node, the second the root.
	records []record
}

// A record holds no pointers, so the garbage collector does not scan a tree.
type record struct {
	pos   ir.Pos
	size  int32 // records in the subtree, this one included
	kind  Kind
	field Field
}

// Len returns the number of nodes.
func (t *Tree) Len() int { return len(t.records) }

// Root returns the node whose children are the file's statements.
func (t *Tree) Root() Node { return Node{t, 1} }

// A Node is a place in a Tree. A child that is not there is a node of the kind
// Absent, which has no text and no children, so lookups can be chained.
type Node struct {
	tree  *Tree
	index int32
}

func (n Node) record() *record { return &n.tree.records[n.index] }

// Kind returns what the node is.
func (n Node) Kind() Kind { return n.record().kind }

// Field returns the part that the node plays in its parent.
func (n Node) Field() Field { return n.record().field }

// Exists reports whether the node is there.
func (n Node) Exists() bool { return n.index != 0 }

// Pos returns the node's place in the file.
func (n Node) Pos() ir.Pos { return n.record().pos }

// Span returns Pos together with the file.
func (n Node) Span() model.Span {
	pos := n.Pos()
	return model.Span{File: n.tree.File, Start: int(pos.Start), End: int(pos.End)}
}

// Text returns the node's source.
func (n Node) Text() string {
	pos := n.Pos()
	return n.tree.File.Data[pos.Start:pos.End]
}

// All yields the children, with the tokens that the node's kind keeps.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		records := n.tree.records
		for i, end := n.index+1, n.index+records[n.index].size; i < end; i += records[i].size {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Children yields the children that are not tokens.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		records := n.tree.records
		for i, end := n.index+1, n.index+records[n.index].size; i < end; i += records[i].size {
			if kind := records[i].kind; kind != Token && kind != Missing && !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Count returns the number of Children.
func (n Node) Count() int {
	count := 0
	for range n.Children() {
		count++
	}
	return count
}

// Nth returns one of the Children, counting from zero and passing over errors.
func (n Node) Nth(position int) Node {
	for child := range n.Children() {
		if child.Kind() != Error {
			if position == 0 {
				return child
			}
			position--
		}
	}
	return Node{tree: n.tree}
}

// First is Nth(0).
func (n Node) First() Node { return n.Nth(0) }

// Child returns the first child in a field.
func (n Node) Child(field Field) Node {
	for child := range n.All() {
		if child.Field() == field {
			return child
		}
	}
	return Node{tree: n.tree}
}

// Find returns the first child of a kind.
func (n Node) Find(kind Kind) Node {
	for child := range n.All() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{tree: n.tree}
}

// FindAll returns the children of a kind.
func (n Node) FindAll(kind Kind) (found []Node) {
	for child := range n.All() {
		if child.Kind() == kind {
			found = append(found, child)
		}
	}
	return found
}

// HasToken reports whether a keyword or operator is among the children.
func (n Node) HasToken(text string) bool {
	for child := range n.All() {
		if child.Kind() == Token && child.Text() == text {
			return true
		}
	}
	return false
}

// Walk visits the descendants in order, without recursion. It passes over the
// inside of a node for which visit returns false.
func (n Node) Walk(visit func(Node) bool) {
	records := n.tree.records
	for i, end := n.index+1, n.index+records[n.index].size; i < end; {
		if visit(Node{n.tree, i}) {
			i++
		} else {
			i += records[i].size
		}
	}
}
