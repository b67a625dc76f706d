// Package ledger records what evaluation finds: effects, sinks, checks and gaps.
// It is the only place where the engine admits something, and it turns values
// into the model that the analyzers read.
package ledger

import (
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Value is the picture of a run-time value.
type Value = value.Value
