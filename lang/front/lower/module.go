package lower

import (
	"github.com/mcpaudit/mcpaudit/lang/front/syntax"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Module wraps up a lowered file. An error or a cut can spill a function's
// statements into the top level, where a return must not end the module.
func Module(tree *syntax.Tree, language ir.Language, body []ir.Node) *ir.Module {
	if len(tree.Gaps) > 0 {
		for i, statement := range body {
			body[i] = withoutJump(statement)
		}
	}
	return &ir.Module{File: tree.File, Language: language, Body: body, Gaps: tree.Gaps, Nodes: tree.Len()}
}

func withoutJump(statement ir.Node) ir.Node {
	var value ir.Node
	switch jump := statement.(type) {
	case *ir.Return:
		value = jump.X
	case *ir.Throw:
		value = jump.X
	case *ir.Break, *ir.Continue:
	default:
		return statement
	}
	if value == nil {
		return &ir.Unknown{Pos: statement.Range()}
	}
	return value
}
