// Package lang works out, from source alone, which servers a tree holds, which
// tools they offer and what each handler does. It never runs the code.
package lang

import (
	"context"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Result is what was understood of one tree.
type Result struct {
	// Servers has one entry for each package that holds a server, sorted by Dir.
	Servers []*model.Server
	// Packages are the folders of all packages, servers or not.
	Packages []string
	// Gaps are those that belong to no server.
	Gaps []model.Gap
	// Read names the source files that were parsed, as in Tree.Files.
	Read    []string
	Skipped []model.Skip
}

// Understand evaluates the source in tree. Its only error is the context's.
func Understand(ctx context.Context, _ *model.Tree) (Result, error) {
	return Result{}, ctx.Err()
}
