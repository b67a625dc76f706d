package heuristics

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// wellFormed checks one subschema against what all drafts agree on.
func (c checker) wellFormed(node schema.Node) {
	if isWrong(node.Schema, model.Object) && !node.Schema.Is(model.Bool) && node.Parent != nil {
		c.report("heuristics/invalid-schema", node.Schema.Span, "%q holds %s where a schema belongs", node.Keyword, kindName(node.Schema.Kind))
	}
	c.repeatedKeys(node.Schema, func(key string) string { return key })
	c.repeatedKeys(node.Schema.Get("properties"), func(key string) string { return key })
	for _, member := range node.Schema.Fields() {
		keyword, value := member.Key.Value, member.Value
		if kind := kindOf(keyword); kind != model.Unknown && isWrong(value, kind) {
			c.report("heuristics/invalid-schema", value.Span, "%q is %s, and must be %s", keyword, kindName(value.Kind), kindName(kind))
			continue
		}
		switch keyword {
		case "type":
			c.typeNames(value)
		case "$ref", "$dynamicRef":
			c.reference(value)
		}
	}
	c.required(node)
	c.bounds(node.Schema)
}

// kindOf returns the type that a keyword's value must have, or Unknown where drafts differ.
func kindOf(keyword string) model.ValueKind {
	switch keyword {
	case "title", "description", "pattern", "format", "$ref", "$id", "$schema", "$comment":
		return model.String
	case "minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return model.Number
	case "required", "enum", "examples":
		return model.Array
	case "uniqueItems", "readOnly", "writeOnly", "deprecated":
		return model.Bool
	}
	switch schema.ShapeOf(keyword) {
	case schema.SchemaList:
		return model.Array
	case schema.SchemaMap:
		return model.Object
	}
	return model.Unknown
}

func (c checker) typeNames(value *model.Value) {
	names := []*model.Value{value}
	if value.Is(model.Array) {
		names = value.Items
	}
	for _, name := range names {
		known := slices.Contains([]string{"string", "number", "integer", "boolean", "object", "array", "null"}, name.Str())
		if !known && schema.Determined(name) {
			c.report("heuristics/invalid-schema", name.Span, "%q is not a JSON Schema type", name.Text.Value)
		}
	}
}

func (c checker) bounds(node *model.Value) {
	for _, pair := range [][2]string{{"minimum", "maximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"}} {
		low, high := node.Get(pair[0]), node.Get(pair[1])
		if low.Is(model.Number) && high.Is(model.Number) && number(low) > number(high) {
			c.report("heuristics/invalid-schema", low.Span, "%q is above %q, so no value fits", pair[0], pair[1])
		}
	}
}

func number(value *model.Value) float64 {
	parsed, _ := strconv.ParseFloat(value.Text.Value, 64) // out of range gives an infinity
	return parsed
}

func (c checker) reference(value *model.Value) {
	target := constant(value)
	document, pointer, _ := strings.Cut(target, "#")
	switch {
	case document != "":
		if c.definesID(document) {
			return
		}
		c.report("heuristics/remote-ref", value.Span, "the schema refers to %q, outside itself", target)
	case strings.HasPrefix(pointer, "/") && dangles(c.tool.InputSchema, pointer) && dangles(c.tool.Definition.Get("outputSchema"), pointer):
		c.report("heuristics/invalid-schema", value.Span, "%q refers to nothing", target)
	}
}

// widest is in members. Searching a wider object for each reference would be quadratic.
const widest = 512

// definesID reports whether the input schema bundles the document that a reference names.
func (c checker) definesID(document string) bool {
	root := c.tool.InputSchema
	if len(root.Fields()) > widest {
		return false
	}
	bundled := root.Get("$defs").Fields()
	return root.Get("$id").Str() == document || slices.ContainsFunc(bundled[:min(len(bundled), widest)], func(member model.Member) bool {
		return len(member.Value.Fields()) <= widest && member.Value.Get("$id").Str() == document
	})
}

// dangles reports whether a JSON pointer is known to lead nowhere in root.
func dangles(root *model.Value, pointer string) bool {
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	for step := range strings.SplitSeq(pointer[1:], "/") {
		if root == nil || root.Kind == model.Unknown || root.Open || len(root.Members) > widest {
			break
		}
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(root.Items) {
			root = root.Items[i]
		} else {
			root = root.Get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		}
	}
	return root == nil
}

// required reports names that must be given and are not described. In a branch
// of a combinator, or beside one, the property may be declared elsewhere.
func (c checker) required(node schema.Node) {
	names, properties := node.Schema.Get("required").Elements(), node.Schema.Get("properties")
	if len(names) == 0 || node.Schema.Open || node.Parent != nil && (properties == nil || !node.IsProperty() && node.Keyword != "items") {
		return
	}
	if properties != nil && (properties.Kind != model.Object || properties.Open) {
		return
	}
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf", "patternProperties"} {
		if node.Schema.Get(keyword) != nil {
			return
		}
	}
	declared := map[string]bool{}
	for _, member := range properties.Fields() {
		if member.Key.HasHoles() {
			return
		}
		declared[member.Key.Value] = true
	}
	for _, name := range names {
		if text := constant(name); text != "" && !declared[text] {
			c.report("heuristics/required-without-property", name.Span, "%q is required, but is not among the properties", text)
		}
	}
}

func (c checker) untyped(node schema.Node) {
	if !node.IsProperty() || !node.Schema.Is(model.Object) || node.Schema.Open {
		return
	}
	for _, keyword := range []string{"type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf", "properties", "items", "not"} {
		if node.Schema.Get(keyword) != nil {
			return
		}
	}
	c.report("heuristics/untyped-parameter", node.Name.Span, "parameter %q takes a value of any type", node.Name.Value)
}
