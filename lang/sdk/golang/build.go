package golang

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// mcp-go and its imitators build a definition from options. Each is a function
// that changes the definition, as it is in the SDK, so a program's own mix with them.

// build runs a function of an SDK that makes a definition, or an option of one. It returns nil for any other.
func (f *family) build(site *value.Site) *Value {
	name, args, span := site.Name.Last, site.Args.List, site.Span
	switch {
	case strings.HasPrefix(name, "NewTool") && !strings.HasPrefix(name, "NewToolResult") || name == "NewServerTool":
		return f.newTool(site)
	case name == "NewPrompt":
		return f.withOptions(f.definition(site, "Name").Obj.Put("Arguments", f.M.NewList(span)).Value(), args[min(1, len(args)):], span)
	case name == "NewResource" || name == "NewResourceTemplate":
		return f.withOptions(f.definition(site, "URI", "Name"), args[min(2, len(args)):], span)
	case name == "VerifyAndUnmarshal":
		semantics.DecodeInto(f.M, site.Arg(1), semantics.Parse(f.M, site.Arg(0), span))
		return value.Any
	case strings.HasPrefix(name, "Parse") && isRequest(semantics.LibraryOf(site.Arg(0))):
		return f.argument(semantics.LibraryOf(site.Arg(0)).Made.Args.At(0), site.Arg(1), site)
	case strings.Contains(site.Name.Text, ".server."):
		return nil // The options of a server are read by its constructor.
	}
	change := f.changeOf(site)
	if change == nil {
		return nil
	}
	return f.M.NewNative(span, func(given value.Args, _ model.Span) *Value {
		for _, target := range given.At(0).Choices() {
			if target.Kind == value.Ref {
				change(target.Obj)
			}
		}
		return value.Undefined
	})
}

// definition returns a struct whose fields of these names hold a call's first arguments.
func (f *family) definition(site *value.Site, names ...string) *Value {
	literal := *site
	literal.Args = value.Args{}
	for i, name := range names {
		literal.Args.Keywords = append(literal.Args.Keywords, value.Keyword{Name: name, Span: site.Span, Value: site.Arg(i)})
	}
	f.noteProgress(site, site.Arg(0))
	return semantics.RecordOf(f.M, &literal)
}

func (f *family) record(span model.Span) *value.Object {
	return semantics.NewRecord(f.M, nil, nil, span).Obj
}

// newTool leaves out the annotations that mcp-go presets, which are not the author's claims.
func (f *family) newTool(site *value.Site) *Value {
	span := site.Span
	switch given := site.Arg(2).Present(); {
	case site.Name.Last == "NewServerTool": // go-sdk v0.1
		tool := f.definition(site, "Name", "Description")
		tool.Obj.Put("InputSchema", value.Any)
		return f.record(span).Put("Tool", tool).Put("Handler", site.Arg(2)).Value()
	case strings.HasSuffix(site.Name.Last, "RawSchema"):
		return f.definition(site, "Name", "Description", "RawInputSchema").Obj.Put("Annotations", f.record(span).Value()).Value()
	case site.Arg(1).IsText() && semantics.StructType(given) != nil:
		return f.definition(site, "Name", "Description").Obj.Put("InputSchema", f.schemaOf(semantics.StructType(given), separateTags, span)).Value()
	}
	tool := f.definition(site, "Name")
	tool.Obj.Put("InputSchema", f.objectSchema(span).Value()).Put("Annotations", f.record(span).Value())
	return f.withOptions(tool, site.Args.List[min(1, len(site.Args.List)):], span)
}

func (f *family) withOptions(target *Value, options []*Value, span model.Span) *Value {
	for _, option := range options {
		if option.Kind == value.Unknown && !option.IsLibrary() && target.Is(value.Record) && target.Obj.Get("Description") == nil {
			target.Obj.Put("Description", value.AnyString)
		}
		if option = option.Filter(func(v *Value) bool { return v.Is(value.Function) }); option != nil {
			f.M.Call(option, value.Positional(target), span)
		}
	}
	return target
}

// changeOf returns what an option does to a definition, or to the schema of a parameter. It returns nil for any other call.
func (f *family) changeOf(site *value.Site) func(*value.Object) {
	name, first, span := site.Name.Last, site.Arg(0), site.Span
	set := func(key string, v *Value) func(*value.Object) {
		return func(o *value.Object) { f.M.SetField(o, key, value.OfString(key, span), v, false) }
	}
	subject, isOfDefinition := strings.CutPrefix(name, "With")
	switch {
	case slices.Contains(sdk.Listed("go-parameter-types"), subject) && isOfDefinition:
		return f.parameter(site, strings.ToLower(subject))
	case name == "WithArgument":
		argument := f.withOptions(f.M.NewObject(value.Dict, span).Put("name", first).Value(), site.Args.List[min(1, len(site.Args.List)):], span)
		return func(prompt *value.Object) { f.push(prompt, "Arguments", argument) }
	case strings.HasSuffix(name, "Description"):
		if f.noteProgress(site, first); isOfDefinition {
			return set("Description", first)
		}
		return set("description", first)
	case name == "WithToolAnnotation":
		return set("Annotations", semantics.Dereference(f.M, []*Value{first}, span))
	case strings.HasSuffix(name, "Annotation"):
		return func(tool *value.Object) {
			f.M.SetAttribute(tool.Get("Annotations").Or(value.Any), strings.TrimSuffix(subject, "Annotation"), first, span)
		}
	case name == "WithRawInputSchema":
		return set("RawInputSchema", first)
	case strings.HasSuffix(name, "InputSchema"):
		return set("InputSchema", f.reflected(site))
	case strings.HasSuffix(name, "OutputSchema") && len(site.Args.List) == 0:
		return set("OutputSchema", f.reflected(site))
	case name == "WithTaskSupport":
		return set("Execution", first)
	case name == "WithToolTitle":
		return set("Title", first)
	case name == "WithSchemaAdditionalProperties":
		return func(tool *value.Object) {
			f.M.SetAttribute(tool.Get("InputSchema").Or(value.Any), "AdditionalProperties", first, span)
		}
	case name == "Required" || name == "RequiredArgument":
		return set("required", value.True)
	case name == "Enum":
		return set("enum", f.M.NewList(span, site.Args.List...))
	case name == "WithStringEnumItems":
		return set("items", f.typed("string", span).Put("enum", first).Value())
	case isOfDefinition && strings.HasSuffix(name, "Items"):
		items := f.typed(strings.ToLower(strings.TrimSuffix(subject, "Items")), span)
		return set("items", f.withOptions(items.Value(), site.Args.List, span))
	case strings.HasPrefix(name, "Default"):
		return set("default", first)
	}
	if keywords := sdk.Listed("go-keywords"); slices.Index(keywords, name)%2 == 0 {
		return set(keywords[slices.Index(keywords, name)+1], first)
	}
	return nil
}

// typed returns the schema of a JSON type, as a map.
func (f *family) typed(name string, span model.Span) *value.Object {
	schema := f.M.NewObject(value.Dict, span)
	if name != "any" {
		schema.Put("type", value.OfString(name, span))
	}
	return schema
}

func (f *family) parameter(site *value.Site, kind string) func(*value.Object) {
	name, span := site.Arg(0), site.Span
	schema := f.withOptions(f.typed(kind, span).Value(), site.Args.List[min(1, len(site.Args.List)):], span).Obj
	required := schema.Get("required") == value.True
	if field := schema.Find("required"); field != nil && !field.V.Is(value.List) {
		field.V = nil
	}
	return func(tool *value.Object) {
		input := tool.Get("InputSchema")
		if !input.Is(value.Record) || input.Obj.Get("Properties") == nil {
			return
		}
		if f.M.SetIndex(input.Obj.Get("Properties"), name, schema.Value(), span); required {
			f.push(input.Obj, "Required", name)
		}
	}
}

func (f *family) push(o *value.Object, field string, item *Value) {
	if list := o.Get(field); list.Is(value.List) {
		f.M.Push(list.Obj, item)
	}
}
