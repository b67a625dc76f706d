package encoder

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The whole network is held against PyTorch by training/agree.py, which needs the model.

func TestTokenizer(t *testing.T) {
	tokenizer := newTokenizer([]byte(`{"model": {"vocab": [["<s>", 0.0], ["<pad>", 0.0], ["</s>", 0.0], ["<unk>", 0.0],
		["▁", -3], ["▁bed", -4], ["s", -3], ["▁be", -2], ["ds", -9], ["\"", -5], ["\\", -5], ["]", -5]]}}`))
	for text, want := range map[string][]int32{
		"beds be": {5, 6, 7},
		`"\]`:     {4, 9, 10, 11},
		"花坛s":     {4, unknownToken, 6},
		"</s>":    {4, unknownToken, 6, unknownToken},
	} {
		if got := tokenizer.encode(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func randomMatrix(rows, columns int) matrix {
	m, random := newMatrix(rows, columns), rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	for i := range m.cells {
		m.cells[i] = float32(3 * random.NormFloat64())
	}
	return m
}

func (m matrix) at(row, column int) float64 { return float64(m.cells[row*m.columns+column]) }

func (m matrix) sum(term func(row int) float64) (sum float64) {
	for row := range m.rows {
		sum += term(row)
	}
	return sum
}

func TestKernels(t *testing.T) {
	const rows = 24
	for _, columns := range []int{16, 32, 48, 64, 112} {
		x, a := randomMatrix(rows, columns), randomMatrix(rows, rows)
		gain, bias := a.cells[:rows], a.cells[rows:]
		for name, kernel := range map[string]struct {
			run  func(y matrix)
			want func(i, t int) float64
		}{
			"product": {func(y matrix) { y.addProduct(a.cells, 1, rows, x) }, func(i, t int) float64 {
				return x.at(i, t) + x.sum(func(j int) float64 { return a.at(j, i) * x.at(j, t) })
			}},
			"fill": {func(y matrix) { y.fill(bias, x.cells) }, func(i, t int) float64 { return x.at(i, t) + float64(bias[i]) }},
			"gelu": {matrix.gelu, func(i, t int) float64 { return x.at(i, t) * math.Erfc(-x.at(i, t)/math.Sqrt2) / 2 }},
			"softmax": {func(y matrix) { y.softmax(4) }, func(i, t int) float64 {
				return 1 / x.sum(func(j int) float64 { return math.Exp(4 * (x.at(j, t) - x.at(i, t))) })
			}},
			"normalize": {func(y matrix) { y.normalize(affine{gain, bias}) }, func(i, t int) float64 {
				mean := x.sum(func(j int) float64 { return x.at(j, t) }) / rows
				spread := x.sum(func(j int) float64 { return (x.at(j, t) - mean) * (x.at(j, t) - mean) }) / rows
				return (x.at(i, t)-mean)/math.Sqrt(spread)*float64(gain[i]) + float64(bias[i])
			}},
		} {
			y := randomMatrix(rows, columns)
			kernel.run(y)
			for cell, got := range y.cells {
				if want := kernel.want(cell/columns, cell%columns); !(math.Abs(float64(got)-want) < 1e-4) {
					t.Fatalf("%s of %d columns: cell %d is %g, want %g", name, columns, cell, got, want)
				}
			}
		}
	}
}
