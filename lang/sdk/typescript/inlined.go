package typescript

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/schema/zod"
	"github.com/mcpaudit/mcpaudit/lang/value"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A bundler copies the SDK and zod into the server and renames them, but it
// must keep the names of methods and the strings. Those give them away.

var inlinedClasses = sync.OnceValue(func() []table.Row { return table.Rows("engine/inlined.txt") })

// Class implements sdk.Observer.
func (f *family) Class(class *Value) *Value {
	const fewestMethods = 2
	if len(class.Obj.Fields) < fewestMethods {
		return nil
	}
	for _, row := range inlinedClasses() {
		module, name, methods := row.Words[0], row.Words[1], row.Words[2:]
		if !slices.ContainsFunc(methods, func(method string) bool { return class.Obj.Get(method) == nil }) && isBundled(class.Obj.Span) {
			f.Inlined = append(f.Inlined, class.Obj.Span)
			return f.M.Attribute(f.M.Library(module), name)
		}
	}
	return nil
}

// isBundled reports whether code lies in a file large enough to hold a library.
func isBundled(span model.Span) bool {
	const smallestLibrary = 8000
	return len(span.File.Data) > smallestLibrary
}

// makesAxios reports whether a function is the one that axios makes itself with, from its defaults.
func makesAxios(function model.Span) bool {
	const longest = 1200 // bytes, with its comments
	return function.End-function.Start < longest && strings.Contains(function.Source(), ".prototype.request") && strings.Contains(function.Source(), "allOwnKeys")
}

// Invoke implements sdk.Observer.
func (f *family) Invoke(callee *Value, args value.Args, span model.Span) *Value {
	first := args.At(0)
	if first == nil {
		return nil
	}
	switch {
	case first.Kind == value.Literal && len(args.List) > 1 && args.List[1].Is(value.Function):
		// zod 4 makes each of its classes by a call with the class's name.
		if name := strings.TrimPrefix(first.Text.Value, "$"); strings.HasPrefix(name, "Zod") && isBundled(span) {
			return f.M.Attribute(f.M.Library("zod"), name)
		}
	case first.Is(value.Record) && callee.Is(value.Function) && isBundled(callee.Obj.Span) && makesAxios(callee.Obj.Span):
		return f.M.Library("axios")
	case first.Is(value.Record) && callee.Is(value.Class):
		// zod 3 passes each class its own name.
		if name, _ := first.Obj.Get("typeName").Present().Str(); strings.HasPrefix(name, "Zod") && isBundled(span) {
			return f.M.Call(f.M.Attribute(f.M.Library("zod"), name), args, span)
		}
	case zod.IsSchema(first) && callee.Is(value.Function) && isBundled(callee.Obj.Span):
		if source := callee.Obj.Span.Source(); strings.Contains(source, "json-schema.org/draft") || strings.Contains(source, "processors") && strings.Contains(source, "_idmap") {
			return f.zod.Converted(first, args.At(1), span)
		}
	}
	return nil
}
