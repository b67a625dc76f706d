package format

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// unwrapTool takes a tool out of the {"type": "function", "function": …} of model APIs.
func unwrapTool(value *model.Value) *model.Value {
	if inner := value.Get("function"); inner.Is(model.Object) && get(value, "name") == nil {
		return inner
	}
	return value
}

// hasSchema reports whether a value is beyond doubt a tool.
func hasSchema(value *model.Value) bool {
	value = unwrapTool(value)
	return get(value, "inputSchema") != nil && get(value, "name", "description").Is(model.String) ||
		get(value, "name").Is(model.String) && get(value, "parameters").Get("type").Str() == "object"
}

// resemblesTool reports whether a value has a name and a description, and no key that is foreign to tools.
func resemblesTool(value *model.Value) bool {
	value = unwrapTool(value)
	return isDescribed(value) && !slices.ContainsFunc(value.Fields(), func(member model.Member) bool {
		return !isOneOf(member.Key.Value, "name", "title", "description", "parameters", "arguments", "annotations", "outputSchema", "icons", "_meta")
	})
}

// isDescribed reports whether a value has a name, and a description or parameters.
func isDescribed(value *model.Value) bool {
	value = unwrapTool(value)
	return get(value, "name").Is(model.String) && get(value, "description", "parameters") != nil
}

// readTools reads the objects of a list, and the bare names that manifests have.
func readTools(list []*model.Value) []*model.Tool {
	var tools []*model.Tool
	for _, value := range list {
		if value.Is(model.String) {
			value = object(value.Span, field("name", value))
		}
		if value.Is(model.Object) {
			tools = append(tools, readTool(unwrapTool(value)))
		}
	}
	return tools
}

func readTool(value *model.Value) *model.Tool {
	definition := withInputSchema(value)
	tool := &model.Tool{
		Name:        get(value, "name").AsText(),
		Title:       get(value, "title").AsText(),
		Description: get(value, "description").AsText(),
		Definition:  definition,
		InputSchema: definition.Get("inputSchema"),
		Span:        value.Span,
	}
	if !tool.Name.Span.IsZero() {
		tool.Span = tool.Name.Span
	}
	return tool
}

// withInputSchema respells other formats' parameters as tools/list would carry them.
func withInputSchema(tool *model.Value) *model.Value {
	spelled := get(tool, "inputSchema", "input_schema", "parameters", "arguments")
	if tool.Get("inputSchema") != nil || !spelled.Is(model.Object) && !spelled.Is(model.Array) {
		return tool
	}
	respelled := object(tool.Span, slices.Clone(tool.Members)...)
	for i, member := range respelled.Members {
		if member.Value == spelled {
			respelled.Members[i] = model.Member{Key: word("inputSchema", member.Key.Span), Value: asSchema(spelled)}
		}
	}
	return respelled
}

// asSchema accepts JSON Schema, a bare map of properties, or Docker's list of arguments.
func asSchema(parameters *model.Value) *model.Value {
	if parameters.Get("properties").Is(model.Object) || parameters.Get("type").Str() == "object" || parameters.Get("$ref") != nil {
		return parameters
	}
	at := parameters.Span
	properties, required := object(at), &model.Value{Kind: model.Array, Span: at}
	for _, member := range parameters.Members {
		properties.Members = append(properties.Members, model.Member{Key: member.Key, Value: asProperty(member.Value)})
	}
	for _, argument := range parameters.Items {
		name, property := argument, object(argument.Span)
		if !argument.Is(model.String) {
			name, property = get(argument, "name"), argumentProperty(argument)
		}
		properties.Members = append(properties.Members, model.Member{Key: word(name.Str(), argument.Span), Value: property})
		if !name.Is(model.String) {
			continue
		}
		properties.Members[len(properties.Members)-1].Key = name.Text
		if isRequired, stated := argument.Get("required").AsBool(); isRequired || !stated && !isTrue(argument.Get("optional")) {
			required.Items = append(required.Items, name)
		}
	}
	schema := object(at, field("type", stringValue(word("object", at))), field("properties", properties))
	if len(required.Items) > 0 {
		schema.Members = append(schema.Members, field("required", required))
	}
	return schema
}

// asProperty reads the "string" of {"path": "string"} as a type, and other words as a description.
func asProperty(value *model.Value) *model.Value {
	switch value.Str() {
	case "":
		return value
	case "string", "number", "integer", "boolean", "array", "object":
		return object(value.Span, field("type", value))
	}
	return object(value.Span, field("description", value))
}

func argumentProperty(argument *model.Value) *model.Value {
	property, name := object(argument.Span), get(argument, "name")
	for _, member := range argument.Fields() {
		key := member.Key.Value
		if key == "desc" {
			member.Key = word("description", member.Key.Span)
		}
		if member.Value != name && (key != "optional" && key != "required" || !member.Value.Is(model.Bool)) {
			property.Members = append(property.Members, member)
		}
	}
	return property
}

// readItems reads prompts, resources or resource templates.
func readItems(list []*model.Value) []*model.Item {
	var items []*model.Item
	for _, value := range list {
		if !value.Is(model.Object) {
			continue
		}
		item := &model.Item{
			Name:        get(value, "name").AsText(),
			Description: get(value, "description").AsText(),
			URI:         get(value, "uri", "uriTemplate").AsText(),
			Definition:  value,
			Span:        value.Span,
		}
		if !item.Name.Span.IsZero() {
			item.Span = item.Name.Span
		}
		items = append(items, item)
	}
	return items
}
