// Package golang lowers Go source into the IR. It reads one file at a time and
// checks no types, so it needs neither the go command nor any dependency. What
// depends on a type is left to the primitives of package semantics.
package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// maxDepth bounds the nesting of statements, expressions and types.
const maxDepth = 400

// Lower parses a file and lowers all of it, whatever its build tags.
func Lower(file *model.File) *ir.Module {
	// Go's own tree is not counted. This is its weight in nodes of the other languages.
	const bytesPerNode = 6
	module := &ir.Module{File: file, Language: semantics.Name, Nodes: len(file.Data) / bytesPerNode}
	syntax, err := parser.ParseFile(token.NewFileSet(), "", file.Data, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
	l := lowerer{source: &source{module: module, imports: map[string]string{}}, scope: ir.NewScope(), function: &function{}}
	if flaws, ok := errors.AsType[scanner.ErrorList](err); ok {
		first := slices.MinFunc(flaws, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
		l.gap(model.GapParseError, ir.Pos{Start: int32(min(first.Pos.Offset, len(file.Data))), End: int32(len(file.Data))}, "a syntax error may hide code")
	}
	module.Body = l.file(syntax)
	return module
}

// A source is the file being lowered.
type source struct {
	module *ir.Module
	// imports maps the name by which the file knows a package to its path.
	imports map[string]string
}

// A lowerer is the context of the code being lowered. It is passed by value.
type lowerer struct {
	*source
	scope    *ir.Scope
	function *function
	// types are the type parameters, and the types that are declared in functions.
	types *localType
	// changed holds the names of the variables of a declaration that are changed in place.
	changed map[string]change
	// failed names a variable that a test around the code has shown not to be nil, or is nil.
	failed *string
	// leave is what a break without a label leaves, or nil for a loop.
	leave *exit
	// item stands for an element of the collection of the nearest range loop, or is nil.
	item  *rangedItem
	iota  int
	depth int
}

// deeper returns the context one level in, and false where that is too deep.
func (l lowerer) deeper(n ast.Node) (lowerer, bool) {
	if l.depth++; l.depth > maxDepth {
		l.gap(model.GapLimit, l.pos(n), "the code is nested too deeply to follow")
	}
	return l, l.depth <= maxDepth
}

// gap keeps the first line of the first gap of each reason, which is enough to send a reviewer to the file.
func (s *source) gap(kind model.GapKind, pos ir.Pos, reason string) {
	if slices.ContainsFunc(s.module.Gaps, func(gap model.Gap) bool { return gap.Reason == reason }) {
		return
	}
	span := s.span(pos)
	if end := strings.IndexAny(span.Source(), "\r\n"); end >= 0 {
		span.End = span.Start + end
	}
	s.module.Gaps = append(s.module.Gaps, model.NewGap(kind, span, reason))
}

func (s *source) pos(n ast.Node) ir.Pos { return s.between(n.Pos(), n.End()) }

// between keeps within the file, which the nodes of broken source do not.
func (s *source) between(from, to token.Pos) ir.Pos {
	size := len(s.module.File.Data)
	start := min(max(int(from)-1, 0), size)
	return ir.Pos{Start: int32(start), End: int32(min(max(int(to)-1, start), size))}
}

func (s *source) span(pos ir.Pos) model.Span {
	return model.Span{File: s.module.File, Start: int(pos.Start), End: int(pos.End)}
}

func (s *source) text(n ast.Node) string { return s.span(s.pos(n)).Source() }

// before returns the empty place at the start of another, for a node that stands for no source.
func before(pos ir.Pos) ir.Pos { return ir.Pos{Start: pos.Start, End: pos.Start} }

func (l lowerer) inBlock() lowerer {
	l.scope = l.scope.Block()
	return l
}

func (l lowerer) declare(name *ast.Ident) *ir.Name {
	l.scope.Declare(name.Name)
	return l.scope.Resolve(name.Name, l.pos(name))
}

func (l lowerer) isLocal(name string) bool { return l.scope.Resolve(name, ir.Pos{}).Slot != ir.Global }

// temporary declares a variable for the lowering's own use.
func (l lowerer) temporary(purpose string, pos ir.Pos) *ir.Name {
	name := lower.Unspellable(purpose, pos)
	l.scope.Declare(name)
	return l.scope.Resolve(name, before(pos))
}

func primitive(pos ir.Pos, name string, meaning eval.Primitive, operands ...ir.Node) *ir.Primitive {
	return &ir.Primitive{Pos: pos, Name: name, Operands: operands, Meaning: meaning}
}

// passing is a primitive whose value stands for its first operand, and has its place.
func passing(name string, meaning eval.Primitive, operands ...ir.Node) ir.Node {
	return &ir.Primitive{Pos: operands[0].Range(), Name: name, Operands: operands, Passes: true, Meaning: meaning}
}

func assign(pos ir.Pos, target, value ir.Node) ir.Node {
	return lower.Assign(&ir.Assign{Pos: pos, Target: target, Value: value})
}

// contains reports whether any node in a piece of syntax passes a test.
func contains(root ast.Node, test func(ast.Node) bool) bool {
	for n := range ast.Preorder(root) {
		if test(n) {
			return true
		}
	}
	return false
}

func is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

// nameOf returns the identifier that an expression is, or "".
func nameOf(e ast.Expr) string {
	if name, ok := ast.Unparen(e).(*ast.Ident); ok {
		return name.Name
	}
	return ""
}

func isNode[T ir.Node](n ir.Node) bool {
	_, ok := n.(T)
	return ok
}
