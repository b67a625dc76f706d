package ir

import (
	"strconv"
	"testing"
)

func TestResolve(t *testing.T) {
	module := NewScope()
	module.Declare("top")
	function := module.Frame()
	for i := range 2 * maxUnindexed {
		function.Declare("v" + strconv.Itoa(i))
		function.Declare("v0")
	}
	block := function.Block()
	block.Declare("v1")
	class := block.Class()
	class.Declare("v2")
	method := class.Frame()
	method.DeclareGlobal("v3")

	for name, test := range map[string]struct {
		scope       *Scope
		name        string
		depth, slot int32
	}{
		"the module has no slots":     {method, "top", 0, Global},
		"a large scope":               {function, "v20", 0, 20},
		"a block shares its frame":    {block, "v1", 0, 2 * maxUnindexed},
		"beside a block":              {block.Beside(), "v1", 0, 1},
		"a class sees its names":      {class, "v2", 0, 0},
		"a header sees the class":     {class.Header(), "v2", 1, 0},
		"a method passes the class":   {method, "v2", 2, 2},
		"so does a lambda in headers": {class.Header().Frame(), "v2", 3, 2},
		"global holds further in":     {method.Frame(), "v3", 0, Global},
	} {
		if got := test.scope.Resolve(test.name, Pos{}); got.Depth != test.depth || got.Slot != test.slot {
			t.Errorf("%s: depth %d and slot %d, want %d and %d", name, got.Depth, got.Slot, test.depth, test.slot)
		}
	}
}
