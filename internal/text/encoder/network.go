package encoder

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/mcpaudit/mcpaudit/internal/text/reader"
)

// The shape of the model, as its config.json gives it.
const (
	depth, width, innerWidth = 12, 384, 1536
	heads, headWidth         = 12, width / heads
)

// A network is a BERT encoder, with our adapter and a head on the mean of its tokens.
type network struct {
	words, positions, segment []float32
	norm                      affine
	layers                    []layer
	head                      affine
}

type layer struct {
	query, key, value, mix, expand, reduce dense
	mixNorm, reduceNorm                    affine
}

type affine struct{ weight, bias []float32 }

// A dense layer adds up times down to its weight, where the adapter has them.
type dense struct {
	affine
	down, up []float32
}

func newNetwork(model, adapter reader.Tensors) *network {
	// The file is little-endian and aligned, like every system that we build for.
	inPlace := func(name string) []float32 {
		data := model.Bytes(name)
		return unsafe.Slice((*float32)(unsafe.Pointer(&data[0])), len(data)/4)
	}
	affineOf := func(name string) affine { return affine{inPlace(name + ".weight"), inPlace(name + ".bias")} }
	denseOf := func(name string) dense {
		return dense{affineOf(name), adapter.Floats(name + ".down"), adapter.Floats(name + ".up")}
	}
	n := &network{
		words: inPlace("embeddings.word_embeddings.weight"), positions: inPlace("embeddings.position_embeddings.weight"),
		segment: inPlace("embeddings.token_type_embeddings.weight"), norm: affineOf("embeddings.LayerNorm"),
		head: affine{adapter.Floats("head.weight"), adapter.Floats("head.bias")},
	}
	for i := range depth {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		n.layers = append(n.layers, layer{
			query: denseOf(at + "attention.self.query"), key: denseOf(at + "attention.self.key"), value: denseOf(at + "attention.self.value"),
			mix: denseOf(at + "attention.output.dense"), mixNorm: affineOf(at + "attention.output.LayerNorm"),
			expand: denseOf(at + "intermediate.dense"), reduce: denseOf(at + "output.dense"), reduceNorm: affineOf(at + "output.LayerNorm"),
		})
	}
	return n
}

// apply sets y to the layer's output for x, plus residue unless that is nil.
func (d *dense) apply(y, x matrix, residue []float32) {
	y.fill(d.bias, residue)
	y.addProduct(d.weight, x.rows, 1, x)
	if rank := len(d.down) / x.rows; rank > 0 {
		narrow := newMatrix(rank, x.columns)
		narrow.addProduct(d.down, x.rows, 1, x)
		y.addProduct(d.up, rank, 1, narrow)
	}
}

// forward returns the log of the odds of an attack, and then a score for each reader.Order.
func (n *network) forward(tokens []int32) []float64 {
	columns := padded(len(tokens))
	states := func() matrix { return newMatrix(width, columns) }
	x, query, key, value, mixed, inner := states(), states(), states(), states(), states(), newMatrix(innerWidth, columns)
	for t, token := range tokens {
		for i := range width {
			x.cells[i*columns+t] = n.words[int(token)*width+i] + n.segment[i] + n.positions[t*width+i]
		}
	}
	x.normalize(n.norm)
	for i := range n.layers {
		l := &n.layers[i]
		l.query.apply(query, x, nil)
		l.key.apply(key, x, nil)
		l.value.apply(value, x, nil)
		attend(query, key, value, len(tokens))
		l.mix.apply(mixed, query, x.cells)
		mixed.normalize(l.mixNorm)
		l.expand.apply(inner, mixed, nil)
		inner.gelu()
		l.reduce.apply(x, inner, mixed.cells)
		x.normalize(l.reduceNorm)
	}
	return n.conclude(x, len(tokens))
}

// attend replaces the queries with what they draw from the first tokens' values.
func attend(query, key, value matrix, tokens int) {
	columns := query.columns
	all := newMatrix(columns, columns)
	for first := 0; first < width; first += headWidth {
		head, shares := query.slice(first, headWidth), all.slice(0, tokens)
		clear(all.cells)
		all.addProduct(key.slice(first, headWidth).cells, 1, columns, head)
		shares.softmax(float32(1 / math.Sqrt(headWidth)))
		clear(head.cells)
		head.addProduct(value.slice(first, headWidth).cells, columns, 1, shares)
	}
}

func (n *network) conclude(x matrix, tokens int) []float64 {
	outputs := make([]float64, len(n.head.bias))
	for o, bias := range n.head.bias {
		outputs[o] = float64(bias)
	}
	for i := range width {
		sum := 0.0
		for _, cell := range x.slice(i, 1).cells[:tokens] {
			sum += float64(cell)
		}
		for o := range outputs {
			outputs[o] += sum / float64(tokens) * float64(n.head.weight[o*width+i])
		}
	}
	return outputs
}
