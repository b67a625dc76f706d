// Package javascript lowers JavaScript source into the IR.
package javascript

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/internal/ir"
)

// Lower parses a file and lowers its top level.
func Lower(file *model.File) *ir.Module {
	return &ir.Module{File: file, Language: ir.JavaScript}
}
