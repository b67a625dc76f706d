// Package schema reads a tool's JSON Schema as data. It follows no reference,
// so a hostile schema can neither loop nor reach outside its document.
package schema

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Node is a schema or one of its subschemas.
type Node struct {
	Schema *model.Value
	// Keyword holds it in Parent: "properties", "items". It is "" for the root.
	Keyword string
	Parent  *model.Value
	// Name is the nearest property name at or above it.
	Name model.Text
}

// IsProperty reports whether the node is the schema of the property Name.
func (n Node) IsProperty() bool { return n.Keyword == "properties" }

// Shape is how a keyword holds subschemas.
type Shape uint8

// The shapes of a keyword's value.
const (
	NoSchemas Shape = iota
	OneSchema
	SchemaList
	SchemaMap
)

// ShapeOf says how a keyword holds subschemas. Before draft 2020-12, "items"
// could also be a list.
func ShapeOf(keyword string) Shape {
	switch keyword {
	case "items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
		"unevaluatedProperties", "propertyNames", "not", "if", "then", "else":
		return OneSchema
	case "anyOf", "oneOf", "allOf", "prefixItems":
		return SchemaList
	case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
		return SchemaMap
	}
	return NoSchemas
}

// Walk visits root and its subschemas, parents first.
func Walk(root *model.Value, visit func(Node)) {
	if root != nil {
		walk(Node{Schema: root}, visit)
	}
}

func walk(node Node, visit func(Node)) {
	visit(node)
	for _, member := range node.Schema.Fields() {
		child := Node{Schema: member.Value, Keyword: member.Key.Value, Parent: node.Schema, Name: node.Name}
		switch shape := ShapeOf(child.Keyword); {
		case shape == NoSchemas || member.Value == nil:
		case shape == SchemaMap:
			for _, entry := range member.Value.Fields() {
				child.Schema = entry.Value
				if child.IsProperty() {
					child.Name = entry.Key
				}
				walk(child, visit)
			}
		case member.Value.Is(model.Array):
			for _, child.Schema = range member.Value.Items {
				walk(child, visit)
			}
		case shape == OneSchema:
			walk(child, visit)
		}
	}
}

// Alternatives returns the branches of a union, or else the schema itself.
func Alternatives(schema *model.Value) []*model.Value {
	branches := slices.Concat(schema.Get("anyOf").Elements(), schema.Get("oneOf").Elements())
	if len(branches) == 0 || schema.Get("type") != nil {
		return []*model.Value{schema}
	}
	return branches
}

// Types returns the JSON types that a schema names, through one union. It is
// empty where the schema, or a branch of it, names none.
func Types(schema *model.Value) []string {
	var types []string
	for _, branch := range Alternatives(schema) {
		named := branch.Get("type")
		names := named.Elements()
		if len(names) == 0 {
			names = []*model.Value{named}
		}
		for _, name := range names {
			if name.Str() == "" || name.Text.HasHoles() {
				return nil
			}
			types = append(types, name.Str())
		}
	}
	return types
}

// TakesFreeText reports whether a schema is known to admit strings, or lists
// of strings, that none of the keywords restricts.
func TakesFreeText(schema *model.Value, keywords ...string) bool {
	if !isFree(schema, keywords) {
		return false
	}
	return slices.ContainsFunc(Alternatives(schema), func(branch *model.Value) bool {
		types := Types(branch)
		if slices.Contains(types, "array") {
			return TakesFreeText(branch.Get("items"), keywords...)
		}
		return isFree(branch, keywords) && (len(types) == 0 || slices.Contains(types, "string"))
	})
}

func isFree(schema *model.Value, keywords []string) bool {
	return schema.Is(model.Object) && !slices.ContainsFunc(schema.Members, func(member model.Member) bool {
		key := member.Key.Value
		return key == "enum" || key == "const" || key == "$ref" || key == "allOf" || key == "properties" || slices.Contains(keywords, key)
	})
}

// Determined reports whether source leaves no part of the value unknown.
func Determined(value *model.Value) bool {
	if value == nil || value.Kind == model.Unknown || value.Open || value.Text.HasHoles() {
		return false
	}
	for _, member := range value.Members {
		if member.Key.HasHoles() || !Determined(member.Value) {
			return false
		}
	}
	return !slices.ContainsFunc(value.Items, func(item *model.Value) bool { return !Determined(item) })
}
