package encoder

// #cgo CFLAGS: -O2
// #cgo linux LDFLAGS: -lm
// #include "kernels.h"
import "C"

import "unsafe"

// A matrix has a row for each feature and a column for each token. kernels.h says why.
type matrix struct {
	cells         []float32
	rows, columns int
}

// padded returns the number of columns that holds some tokens.
func padded(tokens int) int { return (tokens + C.COLUMNS - 1) / C.COLUMNS * C.COLUMNS }

func newMatrix(rows, columns int) matrix {
	const line = 64 // bytes. A vector that straddles two cache lines takes two loads.
	cells := make([]float32, rows*columns+line/4)
	skip := int(-uintptr(unsafe.Pointer(&cells[0])) % line / 4)
	return matrix{cells[skip:][:rows*columns], rows, columns}
}

// slice returns some rows, in the same memory.
func (m matrix) slice(first, rows int) matrix {
	return matrix{m.cells[first*m.columns:][:rows*m.columns], rows, m.columns}
}

func pointer(cells []float32) *C.float { return (*C.float)(unsafe.SliceData(cells)) }

// addProduct adds a times x, where the element (i, j) of a is a[i*down+j*across].
func (m matrix) addProduct(a []float32, down, across int, x matrix) {
	_ = a[(m.rows-1)*down+(x.rows-1)*across] // C checks no bounds
	C.encoder_multiply(pointer(m.cells), pointer(a), C.int(down), C.int(across), pointer(x.cells), C.int(m.rows), C.int(x.rows), C.int(m.columns))
}

// fill sets each row to its bias, plus that row of residue unless it is nil.
func (m matrix) fill(bias, residue []float32) {
	C.encoder_fill(pointer(m.cells), pointer(bias[:m.rows]), pointer(residue), C.int(m.rows), C.int(m.columns))
}

func (m matrix) normalize(by affine) {
	C.encoder_normalize(pointer(m.cells), pointer(by.weight[:m.rows]), pointer(by.bias[:m.rows]), C.int(m.rows), C.int(m.columns))
}

func (m matrix) softmax(scale float32) {
	C.encoder_softmax(pointer(m.cells), C.float(scale), C.int(m.rows), C.int(m.columns))
}

func (m matrix) gelu() { C.encoder_gelu(pointer(m.cells), C.int(len(m.cells))) }
