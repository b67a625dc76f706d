package guard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Subschema returns the schema of a field or of the items, or nil.
func Subschema(schema *model.Value, key string) *model.Value {
	if schema == nil {
		return nil
	}
	options := nonNull(schema)
	if len(options) > 1 {
		return eitherOf(options, key)
	} else if len(options) == 1 {
		schema = options[0]
	}
	if _, err := strconv.Atoi(key); err == nil || key == "[]" {
		if items := schema.Get("items"); items != nil {
			return items
		}
		return schema.Get("additionalProperties")
	}
	return schema.Get("properties", key)
}

// eitherOf is subschema for alternatives. An object that does not name a field is taken to drop it.
func eitherOf(options []*model.Value, key string) *model.Value {
	either := &model.Value{Kind: model.Array}
	for _, option := range options {
		if part := Subschema(option, key); part != nil {
			either.Items = append(either.Items, part)
		} else if kind := option.Get("type").Str(); option.Get("properties") == nil && (kind == "" || kind == "object" || key == "[]" && kind != "boolean") {
			return nil
		}
	}
	if len(either.Items) == 0 {
		return nil
	}
	return &model.Value{Kind: model.Object, Members: []model.Member{{Key: model.Text{Value: "anyOf"}, Value: either}}}
}

// nonNull returns the alternatives of a schema that are not null.
func nonNull(schema *model.Value) []*model.Value {
	options := schema.Get("anyOf").Elements()
	if options == nil {
		return []*model.Value{schema}
	}
	return slices.DeleteFunc(slices.Clone(options), func(option *model.Value) bool { return option.Get("type").Str() == "null" })
}

// HintOf returns the type that a schema, which may be nil, gives its values.
func HintOf(schema *model.Value) value.Hint {
	options := nonNull(schema)
	if len(options) != 1 {
		return value.Anything
	}
	switch options[0].Get("type").Str() {
	case "string":
		return value.AString
	case "integer", "number":
		return value.ANumber
	}
	return value.Anything
}

// Enforced returns what passing a schema proves of a value.
func (c Patterns) Enforced(schema *model.Value) value.Assurance {
	if options := schema.Get("anyOf"); options != nil {
		met := value.Harmless
		for _, option := range options.Items {
			met = met.Meet(c.Enforced(option))
		}
		return met
	}
	if schema.Get("enum") != nil || schema.Get("const") != nil {
		return value.Harmless
	}
	switch schema.Get("type").Str() {
	case "boolean", "null":
		return value.Harmless
	case "integer", "number":
		if schema.Get("maximum") != nil || schema.Get("exclusiveMaximum") != nil {
			return value.Harmless
		}
		return Numeric
	}
	if slices.Contains(strings.Fields("uuid date date-time time duration"), schema.Get("format").Str()) {
		return value.Harmless
	}
	if source := schema.Get("pattern").AsText(); source.Value != "" && !source.HasHoles() {
		return c.Get(source.Value, "").matched(Anywhere, source.Span)
	}
	return value.Assurance{}
}
