// Package eval is the bounded abstract interpreter that serves discovery, taint
// tracking and the recording of effects alike.
//
// It runs the IR much as a real interpreter would, but takes both arms of a
// test that source does not decide. Writes are logged on a trail, so that one
// arm can be undone before the next and the two merged afterwards.
//
// It names no language and no library. A [Language] says what the first does, a
// [Library] what a call outside the tree does, and the [Models] what an MCP SDK does.
package eval

import (
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Value is the picture of a run-time value.
type Value = value.Value
