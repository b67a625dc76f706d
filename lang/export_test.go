package lang

import "testing"

// FixtureTrees returns the sources of every fixture that has code.
var FixtureTrees = fixtureTrees

// SetExhaustive turns summaries off or on, until the test ends.
func SetExhaustive(tb testing.TB, on bool) {
	tb.Helper()
	exhaustive = on
	tb.Cleanup(func() { exhaustive = false })
}

// SetMaxNodes lowers the bound on a package's size, until the test ends.
func SetMaxNodes(tb testing.TB, nodes int) {
	tb.Helper()
	usual := maxNodes
	maxNodes = nodes
	tb.Cleanup(func() { maxNodes = usual })
}
