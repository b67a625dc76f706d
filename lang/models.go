package lang

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/sdk/golang"
	"github.com/mcpaudit/mcpaudit/lang/sdk/handwritten"
	"github.com/mcpaudit/mcpaudit/lang/sdk/python"
	"github.com/mcpaudit/mcpaudit/lang/sdk/typescript"
)

// newRegistry gives a machine the models of every SDK family.
func newRegistry(m *eval.Machine, pkg *project.Package) *sdk.Registry {
	r := sdk.New(m, pkg.Dependencies, pkg.Files)
	python.Add(r)
	typescript.Add(r)
	golang.Add(r)
	handwritten.Add(r)
	return r
}

// taughtFor returns the rows of the policies that govern a package: by its folder, or by all the files that start it.
func taughtFor(tree *model.Tree, pkg *project.Package) []model.LibraryRow {
	return slices.DeleteFunc(slices.Clone(tree.Taught), func(row model.LibraryRow) bool {
		outside := func(name string) bool { return row.Dir != "." && !strings.HasPrefix(name+"/", row.Dir+"/") }
		return outside(pkg.Dir) && slices.ContainsFunc(slices.Concat(pkg.Entries, pkg.Sources), outside)
	})
}
