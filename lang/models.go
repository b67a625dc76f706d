package lang

import (
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/sdk/handwritten"
	"github.com/mcpaudit/mcpaudit/lang/sdk/python"
	"github.com/mcpaudit/mcpaudit/lang/sdk/typescript"
)

// newRegistry gives a machine the models of every SDK family.
func newRegistry(m *eval.Machine, dependencies map[string]string) *sdk.Registry {
	r := sdk.New(m, dependencies)
	python.Add(r)
	typescript.Add(r)
	handwritten.Add(r)
	return r
}
