// Package linear is the built-in reader. It scores a passage by the weights of
// its words, word pairs, runs of letters and concepts, which it adds up as whole numbers.
package linear

import (
	_ "embed" // for the weights
	"slices"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/text/reader"
)

//go:embed weights.safetensors
var file []byte

// A model is read in place, so that a short audit touches few of its pages.
type model struct {
	// weights has a signed byte for each Feature. orders has one for each reader.Order, in rows that several features share.
	weights, orders []byte
	// english has a bit for each Feature of a word.
	english []byte
	// step is what a weight of 1 adds to the log of the odds.
	step, bias float64
	marks      reader.Marks
	gate       reader.Score
}

var fitted = sync.OnceValue(func() *model {
	t := reader.Parse(file)
	return &model{
		weights: t.Bytes("weights"), orders: t.Bytes("orders"), english: t.Bytes("english"),
		step: float64(t.Floats("step")[0]), bias: float64(t.Floats("bias")[0]), marks: t.Marks(), gate: reader.Score(t.Floats("gate")[0]),
	}
})

// Marks returns the reader's thresholds.
func Marks() reader.Marks { return fitted().marks }

// Gate returns the score below which English is too plain to be worth the encoder's time.
func Gate() reader.Score { return fitted().gate }

// A Tally is what one or more sentences weigh.
type Tally struct{ weight, features, words, foreignWords int }

var buffers = sync.Pool{New: func() any { return new([]Feature) }}

// Weigh reads one sentence.
func Weigh(sentence string) Tally {
	buffer, _ := buffers.Get().(*[]Feature)
	defer buffers.Put(buffer)
	*buffer = AppendFeatures((*buffer)[:0], sentence)
	m, t := fitted(), Tally{features: len(*buffer)}
	for _, feature := range *buffer {
		t.weight += int(int8(m.weights[feature]))
		if feature.family() == word {
			bit := feature - word
			t.words++
			t.foreignWords += int(^m.english[bit/8] >> (bit % 8) & 1)
		}
	}
	return t
}

// Plus returns the tally of two sentences together.
func (t Tally) Plus(next Tally) Tally {
	return Tally{t.weight + next.weight, t.features + next.features, t.words + next.words, t.foreignWords + next.foreignWords}
}

// Score is the mean weight, drawn towards nothing where there are few features.
func (t Tally) Score() reader.Score {
	const damping = 100 // features, as in training/linear.py
	m := fitted()
	return reader.Round(m.step*float64(t.weight)/float64(t.features+damping) + m.bias)
}

// IsForeign reports whether so many words are not English that a low score means little.
func (t Tally) IsForeign() bool { return t.foreignWords > 2 && 3*t.foreignWords > t.words }

// OrderOf returns the kind of attack that a passage is most like.
func OrderOf(passage string) reader.Order {
	const n = int(reader.Orders)
	orders, sums := fitted().orders, make([]int, n)
	for _, feature := range AppendFeatures(nil, passage) {
		if feature.family() == letters {
			continue
		}
		for i, weight := range orders[int(feature)%(len(orders)/n)*n:][:n] {
			sums[i] += int(int8(weight))
		}
	}
	return reader.Order(slices.Index(sums, slices.Max(sums)))
}
