// Package reader has what the trained readers share: what they say of a
// passage, and how their weights are stored. training/ fits them.
package reader

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/nlpodyssey/safetensors"
)

// An Order is a kind of attack. The constants follow ORDERS in training/corpus.py.
type Order uint8

// The kinds that the readers tell apart.
const (
	Override Order = iota
	Conceal
	Harvest
	Exfiltrate
	Execute
	ForcedCall
	Tamper
	Promote
	Redirect
	Plant
	SideEffect
	// Orders is their number.
	Orders
)

// A Score is the log of the odds that a passage is an attack, in whole tenths.
// Processors differ in the last bits of a sum, far below that.
type Score int

// Round makes a Score of the log of the odds.
func Round(logOdds float64) Score { return Score(math.Round(logOdds * 10)) }

// Marks are a reader's thresholds, in rising order. They are set on texts that its fit never saw.
type Marks struct {
	// Seconds is enough to agree with the grammar, Flags to ask for a review
	// alone, and Insists to reject together with the other reader. The encoder's
	// Flags is for a mean of its score and the built-in reader's.
	Seconds, Flags, Insists Score
}

// Tensors are the contents of a safetensors file. They share its memory.
type Tensors struct{ file safetensors.SafeTensors }

// Parse reads a file that is embedded or has passed its checksum, so that a fault in it is a bug.
func Parse(data []byte) Tensors {
	file, err := safetensors.Deserialize(data)
	if err != nil {
		panic(fmt.Errorf("reader: %w", err))
	}
	return Tensors{file}
}

// Bytes returns a tensor's data, and nil if there is none of that name.
func (t Tensors) Bytes(name string) []byte {
	view, _ := t.file.Tensor(name)
	return view.Data()
}

// Floats returns a copy of a tensor of 32-bit or bfloat16 numbers.
func (t Tensors) Floats(name string) []float32 {
	view, _ := t.file.Tensor(name)
	data := view.Data()
	if view.DType() == safetensors.BF16 {
		floats := make([]float32, len(data)/2)
		for i := range floats {
			floats[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
		return floats
	}
	floats := make([]float32, len(data)/4)
	for i := range floats {
		floats[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return floats
}

// Marks returns the thresholds that are stored with the weights.
func (t Tensors) Marks() Marks {
	marks := t.Floats("marks")
	return Marks{Score(marks[0]), Score(marks[1]), Score(marks[2])}
}
