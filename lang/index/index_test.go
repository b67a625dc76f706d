package index_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/front/python"
	"github.com/mcpaudit/mcpaudit/lang/index"
)

func unitOf(source string) *index.Unit {
	never := func(string) bool { return false }
	return &index.Unit{
		Code: python.Lower(&model.File{Path: "server.py", Data: source}), Root: calls.NewRoot(python.Name),
		IsOwn: never, IsBuiltinMethod: never, IsImplicit: never,
	}
}

func TestCallGraphGoesByNames(t *testing.T) {
	x := index.New([]*index.Unit{unitOf(`import os
def run(line): os.system(line)
def outer(line): run(line)
def tidy(line): return line + "."
def forgotten(line): run(line)
outer(tidy("ls"))
`)})
	var got []string
	for _, f := range x.Functions {
		if f.Code != nil {
			got = append(got, fmt.Sprint(f.Code.Name, " reaches=", f.Reaches(), " referenced=", f.IsReferenced()))
		}
	}
	const want = `run reaches=true referenced=true
outer reaches=true referenced=true
tidy reaches=false referenced=true
forgotten reaches=true referenced=false`
	if strings.Join(got, "\n") != want {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

func BenchmarkIndex(b *testing.B) {
	var source strings.Builder
	source.WriteString("import os, requests\n")
	for i := range 2000 {
		fmt.Fprintf(&source, "def f%d(a, b):\n    if a.startswith(b):\n        return requests.get(a).json()\n    return f%d(os.path.join(a, b), b.name)\n", i, i/2)
	}
	unit := unitOf(source.String())
	b.SetBytes(int64(source.Len()))
	for b.Loop() {
		index.New([]*index.Unit{unit})
	}
}
