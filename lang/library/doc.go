// Package library says what code outside the audited tree does. It puts the rows
// of rules/tables/calls to work: their effects and sinks, the transforms that
// compute a result, and what a library does with a callback.
package library

import (
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Value is the picture of a run-time value.
type Value = value.Value
