package golang

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/needles"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Constructed implements sdk.Observer. A struct of the program's own may have the shape of a tool in JSON.
func (f *family) Constructed(instance *Value) {
	if f.M.InHandler() {
		return
	}
	if description := instance.Obj.Get("Description").Or(instance.Obj.Get("description")); description != nil && description != value.Empty {
		if description.Kind == value.Literal {
			f.Object(f.M.NewObject(value.Dict, model.Span{}).Put("description", description))
		}
		if semantics.HasKey(semantics.StructType(instance), "inputSchema") {
			listed := semantics.Encode(f.M, instance).Obj
			listed.Put("inputSchema", semantics.Parse(f.M, listed.Get("inputSchema").Or(value.Any), listed.Span))
			f.Object(listed)
		}
	}
}

// findHandwritten finds a server that uses no SDK. Its dispatcher is the function that names tools/call, or a constant for it.
func (f *family) findHandwritten(phase eval.Phase) {
	if f.IsServer() {
		return
	}
	lists := f.mentions("tools/list")
	if len(lists) == 0 {
		return
	}
	index := f.NewFunctionIndex()
	for _, mark := range f.marks([]string{"inputSchema", "InputSchema"}) {
		for fn := index.Waiting(mark); fn != nil; fn = index.Waiting(mark) {
			f.M.Enter(fn, phase)
		}
	}
	for _, mark := range f.mentions("tools/call") {
		// A client names the method too, but only a server compares with it.
		before, _ := mark.Around(len("case protocol."))
		if fn := index.Around(mark); fn != nil && (strings.Contains(before, "case ") || strings.Contains(before, "== ")) {
			s := f.AddServer(lists[0])
			f.M.Do(eval.ModuleOf(fn.Value()), fn.Span, phase, func() { f.AddRoute(s, "tools/call", f.M.Callable(fn), f.message, fn.Span).Assumed = true })
			return
		}
	}
	if f.HasShaped() {
		f.AddServer(lists[0])
	}
}

// mentions returns where Go source spells out a method of the protocol, or names a constant that does.
func (f *family) mentions(method string) []model.Span {
	texts := []string{`"` + method + `"`}
	for _, module := range f.M.Modules {
		for i := 0; module.Code.Language == semantics.Name && i < len(module.Globals.Fields); i++ {
			if field := module.Globals.Fields[i]; field.V != nil && field.V.Kind == value.Literal && field.V.Text.Value == method && !slices.Contains(texts, field.Name) {
				texts = append(texts, field.Name)
			}
		}
	}
	return f.marks(texts)
}

func (f *family) marks(texts []string) (found []model.Span) {
	wanted := needles.New(texts...)
	for _, module := range f.M.Modules {
		if module.Code.Language == semantics.Name {
			found = append(found, f.Marks(module.Code.File, wanted)...)
		}
	}
	return found
}

// message returns the arguments for a hand-written dispatcher, going by the types of its parameters. One that reads the message itself decodes the same.
func (f *family) message(rt *sdk.Route, given *Value) value.Args {
	params, method := semantics.Encode(f.M, given), value.OfString("tools/call", rt.Span)
	whole := f.M.NewObject(value.Dict, rt.Span).Put("id", value.OfNumber(1)).Put("jsonrpc", value.OfString("2.0", rt.Span)).Put("method", method).Put("params", params).Value()
	f.M.SetRequest(whole)
	args := value.Args{More: value.Any}
	for _, p := range f.M.Signature(rt.Function) {
		t, library := semantics.Underlying(f.M, semantics.TypeIn(p.Type))
		v := value.Any
		switch {
		case p.Name == "method":
			v = method
		case p.Name == "params":
			v = params
		case t.Kind == semantics.Struct && semantics.HasKey(t, "method"), t.Kind == semantics.Map, t.Kind == semantics.Bytes, library == "encoding.json.RawMessage":
			v = whole
		}
		args.List = append(args.List, v)
	}
	return args
}
