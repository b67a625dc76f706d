// Package python lowers Python source into the IR.
package python

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/lower"
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Name is the language's name in the tables.
const Name ir.Language = "python"

// Lower parses a file and lowers its top level. Functions are lowered on first use.
func Lower(file *model.File) *ir.Module {
	if strings.HasSuffix(file.Path, ".pth") {
		file = codeOfPathFile(file)
	}
	tree := syntax.Parse(file, syntax.Python)
	return lower.Module(tree, Name, lowerer{scope: ir.NewScope()}.statements(nil, tree.Root()))
}

// IsRunInPathFile reports whether Python runs a line of a .pth file whenever it starts.
func IsRunInPathFile(line string) bool {
	return strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "import\t")
}

// codeOfPathFile blanks the lines that name folders, and keeps every offset.
func codeOfPathFile(file *model.File) *model.File {
	var code strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(file.Data, "\r", "\n")) {
		if !IsRunInPathFile(line) {
			line = strings.Repeat(" ", len(line)-1) + "\n"
		}
		code.WriteString(line)
	}
	return &model.File{Path: file.Path, Data: code.String()}
}

// A lowerer is the context of the code being lowered. It is passed by value.
type lowerer struct {
	scope *ir.Scope
	// inLoop is set where a variable may change after a function has captured it.
	inLoop bool
}

func (l lowerer) in(scope *ir.Scope) lowerer {
	l.scope = scope
	return l
}

func (l lowerer) variable(n syntax.Node) *ir.Name { return l.scope.Resolve(identifier(n), n.Pos()) }

// identifier returns a name as Python reads it: "ｅｖａｌ" is "eval".
func identifier(n syntax.Node) string { return norm.NFKC.String(n.Text()) }

// builtinName names a function that the syntax at n calls implicitly.
func builtinName(name string, n syntax.Node) *ir.Name {
	return &ir.Name{Pos: n.Pos(), Name: name, Slot: ir.Global}
}
