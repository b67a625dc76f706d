package python

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// addExtensions reads what each extension of a server contributes.
func (f *family) addExtensions(s *sdk.Server, extensions *Value, span model.Span) {
	items, _ := f.M.Items(extensions)
	for _, item := range items {
		for _, extension := range item.Present().Choices() {
			switch {
			case extension.Is(value.Record):
				f.addExtension(s, extension, span)
			case !extension.IsLibrary() || !slices.Contains(sdk.Listed("sdk-modules"), extension.Name.Module):
				f.Incomplete(span, "the server is given an extension whose source was not found")
			}
		}
	}
}

func (f *family) addExtension(s *sdk.Server, extension *Value, span model.Span) {
	bindings := func(method string) (all []*Value) {
		if fn := f.M.SpecialMethod(extension, method, span); fn != nil {
			all, _ = f.M.Items(f.M.Call(fn, value.Args{}, span))
		}
		return all
	}
	for _, binding := range bindings("tools") {
		f.RegisterValue(sdk.Tool, s, binding, nil, span)
	}
	for _, binding := range bindings("resources") {
		f.RegisterValue(sdk.Resource, s, argument(binding, 0, "resource").Or(value.Any), nil, span)
	}
	for _, binding := range bindings("methods") {
		method, _ := argument(binding, 0, "method").Str()
		f.AddRoute(s, method, argument(binding, 2, "handler"), f.Request, span)
	}
	f.AddRequestHook(sdk.ServerMiddleware, f.M.NewList(span, bindings("middleware_layers")...), span)
}

// argument returns one that a library's record was made with, or nil.
func argument(record *Value, position int, name string) *Value {
	if !record.IsLibrary() || record.Made == nil {
		return nil
	}
	return record.Made.Args.Either(position, name)
}

// transformed returns a schema as the ArgTransform of each parameter leaves it, and the new names by the old.
func (f *family) transformed(c *wire.Converter, schema *model.Value, transforms *Value) (*model.Value, map[string]string) {
	if transforms == nil {
		return schema, nil
	}
	if !transforms.Is(value.Dict) || transforms.Obj.Rest.V != nil {
		f.Incomplete(c.Span, "the parameters of this tool are changed in a way that is only known at run time")
		return schema, nil
	}
	properties, required, renamed := c.Object(), c.Array(), map[string]string{}
	for _, member := range schema.Get("properties").Fields() {
		change := c.JSON(f.M.Attribute(transforms, member.Key.Value), 0)
		if hidden, _ := change.Get("hide").AsBool(); hidden {
			continue
		}
		isRequired := wire.IsRequired(schema, member.Key.Value) && change.Get("default") == nil
		if name := change.Get("name"); name.Is(model.String) {
			renamed[member.Key.Value], member.Key = name.Str(), name.Text
		}
		for _, keyword := range [...]string{"description", "default", "examples"} {
			member.Value = c.With(member.Value, keyword, change.Get(keyword))
		}
		if properties.Members = append(properties.Members, member); isRequired {
			required.Items = append(required.Items, c.Str(member.Key.Value))
		}
	}
	return c.With(c.With(schema, "properties", properties), "required", required), renamed
}
