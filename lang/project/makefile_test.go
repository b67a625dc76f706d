package project

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func FuzzMakefile(f *testing.F) {
	f.Add("A := $(shell date)\r\nB != id\n.PHONY: a\na b:: c $(A); echo \\\n\t1\n\t@-echo 2\n%.o: %.c # c\n\tcc $<\nc: a", "a")
	f.Fuzz(func(t *testing.T, text, goals string) {
		rules, always := parseMakefile(&model.File{Data: text})
		for _, command := range append(always, recipesFor(rules, strings.Fields(goals))...) {
			if command.Span.Source() != command.Value {
				t.Errorf("%q is placed at %q", command.Value, command.Span.Source())
			}
		}
	})
}
