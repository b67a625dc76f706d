package python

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
	irtest.Strings(t, Lower, `"""`, []irtest.Spelling{
		{Source: "word ", Value: "word "},
		{Source: "é{{", Value: "é{{"},
		{Source: "\r\n", Value: "\n"},
		{Source: "\\\r\n", Value: ""},
		{Source: `\"`, Value: `"`},
		{Source: `\\`, Value: `\`},
		{Source: `\d`, Value: `\d`},
		{Source: `\xe9`, Value: "é"},
		{Source: `\007`, Value: "\a"},
		{Source: `\U000E0041`, Value: "\U000E0041"},
		{Source: `\N{bullet}`, Value: "•"},
	})
}

func TestLongChainsStayWholeAndShallow(t *testing.T) {
	const links = 3000
	for name, source := range map[string]string{
		"sum":        "x = f(1) % 2" + strings.Repeat(` + "a"`, links),
		"mixed":      "x = 1" + strings.Repeat(` + "a" - 1`, links),
		"comparison": "x = 1" + strings.Repeat(` < "a"`, links),
		"elif":       "if a: pass\n" + strings.Repeat("elif a == 'a': pass\n", links),
		"match":      "match a:\n" + strings.Repeat("  case 'a': pass\n", links),
	} {
		t.Run(name, func(t *testing.T) { irtest.Shallow(t, Lower(&model.File{Data: source}), links) })
	}
}
