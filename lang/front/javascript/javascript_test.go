package javascript

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir/irtest"
)

func TestGolden(t *testing.T)        { irtest.Golden(t, Lower) }
func TestDamagedSource(t *testing.T) { irtest.Damaged(t, Lower) }
func FuzzLower(f *testing.F)         { irtest.Fuzz(f, Lower) }
func BenchmarkLower(b *testing.B)    { irtest.Benchmark(b, Lower) }

func TestStringsMapToTheirSource(t *testing.T) {
	irtest.Strings(t, Lower, "`", []irtest.Spelling{
		{Source: "word ", Value: "word "},
		{Source: "é", Value: "é"},
		{Source: "\r\n", Value: "\n"},
		{Source: "\\\n", Value: ""},
		{Source: "\\`", Value: "`"},
		{Source: `\\`, Value: `\`},
		{Source: `\d`, Value: "d"},
		{Source: `\xe9`, Value: "é"},
		{Source: `\u{E0041}`, Value: "\U000E0041"},
		{Source: `\uDB40\uDC41`, Value: "\U000E0041"},
	})
}

func TestLongChainsStayWholeAndShallow(t *testing.T) {
	const links = 3000
	for name, source := range map[string]string{
		"sum.js":      "x = a * 2" + strings.Repeat(` + "a"`, links),
		"or.ts":       "x = a" + strings.Repeat(` || a === "a"`, links),
		"sequence.js": "x = (1" + strings.Repeat(`, f("a")`, links) + ")",
		"sequence.ts": "1" + strings.Repeat(`, f("a")`, links),
		"else-if.js":  "if (a) {}" + strings.Repeat(` else if (a == "a") {}`, links),
	} {
		t.Run(name, func(t *testing.T) { irtest.Shallow(t, Lower(&model.File{Path: name, Data: source}), links) })
	}
}
