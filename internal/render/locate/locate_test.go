package locate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func texts() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{"a", " ", "\t", "\n", "\r\n", "\r", "é", "🌱", strings.Repeat("é ", 300), strings.Repeat("x\n", 60)})
	return rapid.Map(rapid.SliceOfN(piece, 0, 30), func(pieces []string) string { return strings.Join(pieces, "") })
}

func offsetIn(t *rapid.T, text string, least int) int {
	offset := rapid.IntRange(least, len(text)).Draw(t, "offset")
	for offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return offset
}

func TestPositionAgreesWithCounting(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := texts().Draw(t, "text")
		offset := offsetIn(t, text, 0)
		lines := strings.Split(text[:offset], "\n")
		want := Position{len(lines), utf8.RuneCountInString(lines[len(lines)-1]) + 1}
		if got := NewIndex(text).Position(offset); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestExcerptIsABoundedPartOfItsLine(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := texts().Draw(t, "text")
		start := offsetIn(t, text, 0)
		lines := strings.Split(text, "\n")
		for _, line := range NewIndex(text).Excerpt(start, offsetIn(t, text, start), func(from, to int) string { return text[from:to] }) {
			shown := strings.ReplaceAll(line.Before+line.Marked+line.After, ellipsis, "")
			if !strings.Contains(lines[line.Number-1], shown) || !utf8.ValidString(shown) || len(shown) > maxMarked+2*maxContext {
				t.Fatalf("line %d is shown as %q", line.Number, shown)
			}
		}
	})
}

func TestExcerpt(t *testing.T) {
	for marked, want := range map[string][]Line{
		"a\r\nb «c» d\r\ne": {{2, "b ", "c", " d"}},
		"a «b\r\n\r\nc» d":  {{1, "a ", "b", ""}, {2, "", "", ""}, {3, "", "c", " d"}},
		"«a\n»b":            {{1, "", "a", ""}},
		strings.Repeat("a", 500) + "«b»" + strings.Repeat("c", 500): {{1, "…" + strings.Repeat("a", maxContext), "b", strings.Repeat("c", maxContext) + "…"}},
	} {
		start, end := strings.Index(marked, "«"), strings.Index(marked, "»")-len("«")
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		if diff := cmp.Diff(want, NewIndex(text).Excerpt(start, end, func(from, to int) string { return text[from:to] })); diff != "" {
			t.Errorf("%.20q: %s", marked, diff)
		}
	}
}

// The rolling hash must equal the plain definition, which hashes each line's window afresh.
func TestLineHashesAgreeWithTheDefinition(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := texts().Draw(t, "text")
		units := utf16.Encode([]rune(strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "").Replace(text)))
		padded := append(append(units, endOfFile), make([]uint16, hashWindow)...)
		want, seen := map[int]string{}, map[uint64]int{}
		var lines []int
		for start := range len(units) + 1 {
			if start > 0 && units[start-1] != '\n' {
				continue
			}
			var sum uint64
			for _, unit := range padded[start : start+hashWindow] {
				sum = sum*hashBase + uint64(unit)
			}
			seen[sum]++
			lines = append(lines, len(lines)+1)
			want[len(lines)] = fmt.Sprintf("%x:%d", sum, seen[sum])
		}
		if diff := cmp.Diff(want, LineHashes(text, lines)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestRepositoryPath(t *testing.T) {
	top := t.TempDir()
	for _, folder := range []string{"home/.git", "home/work/module/.git", "other/.git", "other/src", "loose"} {
		if err := os.MkdirAll(filepath.Join(top, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(top, "home/work"))
	var repository Repository
	for shown, want := range map[string]string{
		"a.py":                 "work/a.py",
		"module/a.py":          "work/module/a.py",
		"p.tgz!/package/a.js":  "work/p.tgz",
		"../../other/src/a.py": "src/a.py",
		"../../loose/a.py":     "../../loose/a.py",
		"-":                    "-",
	} {
		if got := repository.Path(shown); got != want {
			t.Errorf("%s: got %s, want %s", shown, got, want)
		}
	}
}

func BenchmarkPositionsOnOneLongLine(b *testing.B) {
	text := strings.Repeat("é = f(x);", 150_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		index := NewIndex(text)
		for offset := 0; offset < len(text); offset += 1000 {
			index.Position(offset)
		}
	}
}
