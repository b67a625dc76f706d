package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Some frameworks find their tools by convention: by a base class, or by a folder.

// readClasses takes the subclasses that a framework instantiates by itself.
func (f *family) readClasses(phase eval.Phase) {
	for i := 0; i < len(f.M.Classes); i++ { //nolint:intrange // the list grows meanwhile
		class := f.M.Classes[i].Value()
		for _, base := range eval.ForeignBases(class) {
			if !f.IsMCP(base.Name) {
				continue
			}
			module := eval.ModuleOf(class)
			if k, _, ok := sdk.MethodOf("get" + base.Name.Last); ok && slices.Contains(sdk.Listed("found-classes"), base.Name.Last) {
				f.M.Do(module, class.Obj.Span, phase, func() { f.readClass(class, base, k) })
			} else if init := class.Obj.Get("init"); init.Is(value.Function) && !f.M.Entered(init.Obj) {
				f.M.Enter(init.Obj, phase)
			}
		}
	}
}

func (f *family) readClass(class, base *Value, k sdk.Kind) {
	d := f.NewDefinition(k, nil, class.Obj.Span)
	f.ReadObject(d, f.M.Example(class))
	// A class with no name is a base for the others.
	if d.Name != nil {
		d.Server, d.AlwaysArguments, d.Span = f.ServerOf(base, &value.Site{Name: base.Name, Span: d.Span}), true, class.Obj.Span
		f.Add(d)
	}
}

// readModules takes the files of xmcp's folders, each of which exports one definition.
func (f *family) readModules(phase eval.Phase) {
	for _, module := range f.M.Modules {
		folder := "/" + path.Dir(module.Place.File) + "/"
		for k, name := range [...]string{sdk.Tool: "/tools/", sdk.Prompt: "/prompts/", sdk.Resource: "/resources/"} {
			if exports := module.Value(); strings.Contains(folder, name) && exports.Kind == value.Ref && exports.Obj.Get("default") != nil {
				f.M.Do(module, exports.Obj.Span, phase, func() { f.readModule(module, sdk.Kind(k)) })
			}
		}
	}
}

func (f *family) readModule(module *eval.Module, k sdk.Kind) {
	exports := module.Value()
	fn := f.M.Attribute(exports, "default")
	if !fn.Is(value.Function) {
		return
	}
	d := f.NewDefinition(k, nil, fn.Obj.Span)
	if exports.Obj.Get("metadata") != nil {
		f.ReadObject(d, f.M.Attribute(exports, "metadata").Or(value.Any))
	}
	if d.Schema = nil; exports.Obj.Get("schema") != nil {
		d.Schema = f.M.Attribute(exports, "schema")
	}
	base := path.Base(module.Place.File)
	d.Name = d.Name.Or(value.OfString(strings.TrimSuffix(base, path.Ext(base)), fn.Obj.Span))
	d.Function, d.AlwaysArguments = fn, true
	d.Server = f.ServerOf(nil, &value.Site{Name: f.M.Library("xmcp").Name, Span: d.Span})
	f.Add(d)
}
