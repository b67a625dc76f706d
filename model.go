package mcpaudit

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/mcpaudit/mcpaudit/internal/text/encoder"
	"github.com/mcpaudit/mcpaudit/internal/text/judge"
	"github.com/mcpaudit/mcpaudit/internal/text/reader"
)

// A Model is the encoder that read the descriptions.
type Model struct {
	// Name is the model's name on Hugging Face, and SHA256 the published digest of its weights.
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// judges returns the judges of words, and a function that releases them.
func (a *audit) judges(ctx context.Context) (judge.Panel, func() error, error) {
	if a.modelFolder == "" {
		return judge.Panel{}, func() error { return nil }, nil
	}
	second, err := encoder.Open(a.modelFolder)
	if err != nil {
		return judge.Panel{}, nil, err
	}
	var (
		known    sync.Map // Tools repeat each other's parameters.
		passages atomic.Int64
		telling  sync.Mutex
	)
	read := func(plain string) (reader.Score, reader.Order) {
		once, _ := known.LoadOrStore(plain, sync.OnceValues(func() (reader.Score, reader.Order) {
			if ctx.Err() != nil {
				return 0, 0 // The audit ends with that error.
			}
			telling.Lock()
			a.options.progress("reading with the encoder: " + count(int(passages.Add(1)), "passage"))
			telling.Unlock()
			return second.Read(plain)
		}))
		opinion, _ := once.(func() (reader.Score, reader.Order))
		return opinion()
	}
	return judge.Panel{Encoder: &judge.Encoder{Read: read, Marks: second.Marks}}, second.Close, nil
}

func (a *audit) describeModel() *Model {
	if a.modelFolder == "" {
		return nil
	}
	return &Model{encoder.Name, encoder.SHA256}
}
