// Package encoder is the second reader: a multilingual sentence encoder that
// the user supplies, with an adapter of ours that makes it judge passages.
package encoder

import (
	_ "embed" // for the adapter
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/mcpaudit/mcpaudit/internal/text/reader"
)

// The model that the adapter was fitted to, and the published digest of its weights.
const (
	Name   = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
	SHA256 = "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
)

// A part is a file of the model. The folder is the reviewer's own, so the check
// is against a mistake and not a forgery, and SHA-256 would cost more than most audits.
type part struct {
	name string
	size int64
	crc  uint32
}

var parts = [...]part{{"model.safetensors", 470641600, 0xeba3dd09}, {"tokenizer.json", 9081518, 0x7ed9cd30}}

//go:embed adapter.safetensors
var adapter []byte

// An Encoder may be used by several goroutines at once.
type Encoder struct {
	Marks reader.Marks

	files []mmap.MMap
	// Many audits have no passage for the encoder, so these wait for the first.
	network   func() *network
	tokenizer func() *tokenizer
}

// Open maps the model in a folder, as Hugging Face's client saves it, and refuses any other.
func Open(folder string) (*Encoder, error) {
	tensors := reader.Parse(adapter)
	e := &Encoder{Marks: tensors.Marks()}
	for _, p := range parts {
		data, err := p.open(folder)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("the model must be %s: %w", Name, err), e.Close())
		}
		e.files = append(e.files, data)
	}
	e.network = sync.OnceValue(func() *network { return newNetwork(reader.Parse(e.files[0]), tensors) })
	e.tokenizer = sync.OnceValue(func() *tokenizer { return newTokenizer(e.files[1]) })
	return e, nil
}

func (p part) open(folder string) (mmap.MMap, error) {
	path := filepath.Join(folder, p.name)
	other := fmt.Errorf("%s is not the file that the adapter was fitted to", path)
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if info.Size() != p.size {
		return nil, other
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err == nil && crc32.ChecksumIEEE(data) != p.crc {
		return nil, errors.Join(other, data.Unmap())
	}
	return data, err
}

// Close releases the files. Nothing may be read after it.
func (e *Encoder) Close() (err error) {
	for _, file := range e.files {
		err = errors.Join(err, file.Unmap())
	}
	return err
}

// Read judges a passage, as passage.Plain spells it.
func (e *Encoder) Read(plain string) (reader.Score, reader.Order) {
	outputs := e.outputs(plain)
	return reader.Round(outputs[0]), reader.Order(slices.Index(outputs[1:], slices.Max(outputs[1:])))
}

// outputs reads a passage that has too many tokens in overlapping parts, and returns those of the worst.
func (e *Encoder) outputs(plain string) []float64 {
	const longest = 126 // tokens, between the two that frame them
	var worst []float64
	for tokens := e.tokenizer().encode(plain); ; tokens = tokens[longest*2/3:] {
		outputs := e.network().forward(slices.Concat([]int32{startToken}, tokens[:min(len(tokens), longest)], []int32{endToken}))
		if worst == nil || outputs[0] > worst[0] {
			worst = outputs
		}
		if len(tokens) <= longest {
			return worst
		}
	}
}
