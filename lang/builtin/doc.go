// Package builtin holds the methods of strings, collections, patterns and
// functions that the languages have in common. A front end hands calls to it.
package builtin

import "github.com/mcpaudit/mcpaudit/lang/value"

// Value is the picture of a run-time value.
type Value = value.Value
