package golang

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ir/irtest"
)

func TestGolden(t *testing.T)        { irtest.Golden(t, Lower) }
func TestDamagedSource(t *testing.T) { irtest.Damaged(t, Lower) }
func FuzzLower(f *testing.F)         { irtest.Fuzz(f, Lower) }
func BenchmarkLower(b *testing.B)    { irtest.Benchmark(b, Lower) }

// lowerLiteral gives a module whose one statement is a string, which is no file of Go by itself.
func lowerLiteral(file *model.File) *ir.Module {
	module := Lower(&model.File{Data: "package p\nconst c = " + file.Data})
	_ = irtest.Check(module, func(node ir.Node, _ int) { // TestDamagedSource checks the IR.
		if _, isString := node.(*ir.Str); isString {
			module = &ir.Module{Body: []ir.Node{node}}
		}
	})
	return module
}

func TestStringsMapToTheirSource(t *testing.T) {
	irtest.Strings(t, lowerLiteral, `"`, []irtest.Spelling{
		{Source: "word ", Value: "word "},
		{Source: "é%s", Value: "é%s"},
		{Source: `\"`, Value: `"`},
		{Source: `\\`, Value: `\`},
		{Source: `\n`, Value: "\n"},
		{Source: `\x41`, Value: "A"},
		{Source: `\007`, Value: "\a"},
		{Source: `\u00e9`, Value: "é"},
		{Source: `\U000E0041`, Value: "\U000E0041"},
	})
	irtest.Strings(t, lowerLiteral, "`", []irtest.Spelling{{Source: `\n"`, Value: `\n"`}, {Source: "\n", Value: "\n"}, {Source: "\r", Value: ""}})
}

func TestLongChainsStayWholeAndShallow(t *testing.T) {
	const links = 3000
	for name, source := range map[string]string{
		"sum":     "x = f(1)" + strings.Repeat(` + "a"`, links),
		"else if": "if a {}" + strings.Repeat(` else if a == "a" {}`, links),
		"switch":  "switch a {\n" + strings.Repeat("case \"a\":\n", links) + "}",
	} {
		t.Run(name, func(t *testing.T) {
			irtest.Shallow(t, Lower(&model.File{Data: "package p\nfunc f() {\n" + source + "\n}"}), links)
		})
	}
}

func TestDeepNestingIsAGap(t *testing.T) {
	module := Lower(&model.File{Data: "package p\nvar x = " + strings.Repeat("f(", 2*maxDepth) + strings.Repeat(")", 2*maxDepth)})
	if len(module.Gaps) != 1 || module.Gaps[0].Kind != model.GapLimit {
		t.Errorf("the gaps are %v", module.Gaps)
	}
}
