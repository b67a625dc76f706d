// Package guard says what a test proves of an argument, and for which sinks that
// is enough. It keeps no state of the program: a test is judged by what it
// compares, and by the view of the argument that it looks at.
package guard

import "github.com/mcpaudit/mcpaudit/lang/value"

// Value is the picture of a run-time value.
type Value = value.Value
