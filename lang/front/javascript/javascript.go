// Package javascript lowers JavaScript and TypeScript source into the IR.
package javascript

import (
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Name is the language's name in the tables. It stands for TypeScript too.
const Name ir.Language = "javascript"

// Lower parses a file, in the dialect that its extension names, and lowers its
// top level. Functions are lowered on first use.
func Lower(file *model.File) *ir.Module {
	grammar := grammarOf(file.Path)
	tree := syntax.Parse(file, grammar)
	l := lowerer{scope: ir.NewScope(), sloppy: grammar == syntax.JavaScript && !isStrict(tree.Root())}
	return lower.Module(tree, Name, l.module(tree.Root()))
}

func grammarOf(name string) syntax.Grammar {
	switch strings.ToLower(path.Ext(name)) {
	case ".ts", ".mts", ".cts":
		return syntax.TypeScript
	case ".tsx":
		return syntax.TSX
	}
	return syntax.JavaScript
}

func isStrict(root syntax.Node) bool {
	return root.Find(syntax.ImportStatement).Exists() || root.Find(syntax.ExportStatement).Exists() ||
		strings.Trim(root.First().Text(), `"';`) == "use strict"
}

// A lowerer is the context of the code being lowered. It is passed by value.
type lowerer struct {
	scope *ir.Scope
	// inLoop is set where the code may run more than once in the current frame.
	inLoop bool
	// sloppy is set for a script, where a function declared in a block is seen outside it.
	sloppy bool
}

// inFrame returns the context of a new frame.
func (l lowerer) inFrame() lowerer {
	l.scope, l.inLoop = l.scope.Frame(), false
	return l
}

func (l lowerer) variable(n syntax.Node) *ir.Name { return l.scope.Resolve(identifier(n), n.Pos()) }

func (l lowerer) declare(name syntax.Node) { l.scope.Declare(identifier(name)) }

func global(name string, pos ir.Pos) *ir.Name { return &ir.Name{Pos: pos, Name: name, Slot: ir.Global} }

func undefined(pos ir.Pos) *ir.None { return &ir.None{Pos: pos, Undefined: true} }
