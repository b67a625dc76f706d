package lang

import (
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/sdk/handwritten"
	"github.com/mcpaudit/mcpaudit/lang/sdk/python"
	"github.com/mcpaudit/mcpaudit/lang/sdk/typescript"
)

// newRegistry gives a machine the models of every SDK family.
func newRegistry(m *eval.Machine, pkg *project.Package) *sdk.Registry {
	r := sdk.New(m, pkg.Dependencies, pkg.Files)
	python.Add(r)
	typescript.Add(r)
	handwritten.Add(r)
	return r
}
