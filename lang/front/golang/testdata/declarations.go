package garden

import (
	_ "embed"
	str "strings"

	"example.com/go-soil/v2"
)

const (
	north = iota
	south
)

//go:embed plan.txt
var plan string

var depth, ok = soil.Depth("clay")

type bed[T any] struct {
	soil.Layer
	Name  string `json:"name"`
	Seeds []T
}

func init() { depth++ }

func (b *bed[T]) label(words ...string) (text string, err error) {
	text = str.Join(words, `\`) + "\u00e9"
	return
}

func logged(next func(int, string) error) func(int, string) error {
	return func(id int, name string) error { return next(id, name) }
}
