package irtest

import (
	"math/rand/v2"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Damaged checks the IR of samples in which runs of bytes were cut out or
// replaced by other runs. The damage is the same on every run.
func Damaged(t *testing.T, lower func(*model.File) *ir.Module) {
	t.Helper()
	const rounds, maxRun = 150, 24
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // repeatable on purpose
	run := func(text string) (start, end int) {
		start = random.IntN(len(text) + 1)
		return start, min(start+random.IntN(maxRun), len(text))
	}
	for _, sample := range Samples(t) {
		for range rounds {
			text := sample.Data
			for range 1 + random.IntN(3) {
				start, end := run(text)
				from, to := run(sample.Data)
				text = text[:start] + sample.Data[from:to] + text[end:]
			}
			if err := Check(lower(&model.File{Path: sample.Path, Data: text}), nil); err != nil {
				t.Fatalf("%v in:\n%s", err, text)
			}
		}
	}
}

// Fuzz checks the IR of any input, starting from the samples.
func Fuzz(f *testing.F, lower func(*model.File) *ir.Module) {
	f.Helper()
	for _, sample := range Samples(f) {
		f.Add(sample.Path, sample.Data)
	}
	f.Fuzz(func(t *testing.T, path, data string) {
		if err := Check(lower(&model.File{Path: path, Data: data}), nil); err != nil {
			t.Fatal(err)
		}
	})
}

// Benchmark measures parsing and lowering the top level of the samples.
func Benchmark(b *testing.B, lower func(*model.File) *ir.Module) {
	b.Helper()
	samples, size := Samples(b), 0
	for _, sample := range samples {
		size += len(sample.Data)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, sample := range samples {
			lower(sample)
		}
	}
}

// Shallow checks that a module made of a long chain has no gaps, has kept at
// least so many strings, and is no deeper than ordinary code.
func Shallow(t *testing.T, module *ir.Module, strings int) {
	t.Helper()
	const maxDepth = 100
	deepest, found := 0, 0
	err := Check(module, func(node ir.Node, depth int) {
		deepest = max(deepest, depth)
		if _, ok := node.(*ir.Str); ok {
			found++
		}
	})
	if err != nil || deepest > maxDepth || found < strings || len(module.Gaps) > 0 {
		t.Errorf("depth %d, %d of %d strings, %d gaps, error %v", deepest, found, strings, len(module.Gaps), err)
	}
}

// Spelling is one way to write a piece of a string literal.
type Spelling struct{ Source, Value string }

// Strings checks that literals put together from the spellings decode to their
// values, and that each piece maps back to its own source.
func Strings(t *testing.T, lower func(*model.File) *ir.Module, quote string, spellings []Spelling) {
	t.Helper()
	const rounds, maxPieces = 200, 8
	random := rand.New(rand.NewPCG(3, 4)) //nolint:gosec // repeatable on purpose
	for range rounds {
		pieces, source := make([]Spelling, random.IntN(maxPieces)), ""
		for i := range pieces {
			pieces[i] = spellings[random.IntN(len(spellings))]
			source += pieces[i].Source
		}
		text := lower(&model.File{Data: quote + source + quote}).Body[0].(*ir.Str).Text
		offset := 0
		for _, piece := range pieces {
			end := min(offset+len(piece.Value), len(text.Value))
			if text.Value[offset:end] != piece.Value || end > offset && text.SpanOf(offset, end).Source() != piece.Source {
				t.Fatalf("%q gives %q, in which %q is lost", source, text.Value, piece.Source)
			}
			offset = end
		}
		if offset != len(text.Value) {
			t.Fatalf("%q gives %q, which is too long", source, text.Value)
		}
	}
}
