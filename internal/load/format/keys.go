package format

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// sameKey compares keys ignoring case and underscores. Clients written in Go
// fold case, and the registry has spelled its keys in both snake and camel case.
func sameKey(a, b string) bool {
	if strings.Contains(a, "_") || strings.Contains(b, "_") {
		a, b = strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", "")
	}
	return strings.EqualFold(a, b)
}

func isOneOf(key string, keys ...string) bool {
	for _, candidate := range keys {
		if sameKey(key, candidate) {
			return true
		}
	}
	return false
}

// all returns the value of every member that some client could take for one of the keys.
func all(object *model.Value, keys ...string) []*model.Value {
	var values []*model.Value
	for _, member := range object.Fields() {
		if isOneOf(member.Key.Value, keys...) {
			values = append(values, member.Value)
		}
	}
	return values
}

// get returns the value that most clients would use: that of the last exact
// key, or failing that of the last key that is alike.
func get(object *model.Value, keys ...string) *model.Value {
	for _, key := range keys {
		if value := object.Get(key); value != nil {
			return value
		}
	}
	if values := all(object, keys...); len(values) > 0 {
		return values[len(values)-1]
	}
	return nil
}

// elements returns the items of every array under the keys.
func elements(object *model.Value, keys ...string) []*model.Value {
	var items []*model.Value
	for _, array := range all(object, keys...) {
		items = append(items, array.Elements()...)
	}
	return items
}

// members returns the members of every object under the keys.
func members(object *model.Value, keys ...string) []model.Member {
	var found []model.Member
	for _, inner := range all(object, keys...) {
		found = append(found, inner.Fields()...)
	}
	return found
}

// texts returns every string under the keys.
func texts(object *model.Value, keys ...string) []model.Text {
	var found []model.Text
	for _, value := range all(object, keys...) {
		if value.Is(model.String) {
			found = append(found, value.Text)
		}
	}
	return found
}

func isTrue(value *model.Value) bool {
	on, _ := value.AsBool()
	return on
}

func isScalar(value *model.Value) bool {
	return value.Is(model.String) || value.Is(model.Number) || value.Is(model.Bool)
}

// words returns a scalar, or the scalars of an array, as a client passes them to a process.
func words(values ...*model.Value) []model.Text {
	var found []model.Text
	for _, value := range values {
		if isScalar(value) {
			found = append(found, value.Text)
		}
		for _, item := range value.Elements() {
			if isScalar(item) {
				found = append(found, item.Text)
			}
		}
	}
	return found
}

// settings reads maps from name to value, and lists of {name, value} or of "NAME=value".
func settings(object *model.Value, keys ...string) []model.Setting {
	var found []model.Setting
	for _, member := range members(object, keys...) {
		if isScalar(member.Value) {
			found = append(found, model.Setting{Name: member.Key, Value: member.Value.Text})
		}
	}
	for _, item := range elements(object, keys...) {
		if name, _, isPair := strings.Cut(item.Str(), "="); isPair {
			found = append(found, model.Setting{Name: item.Text.Slice(0, len(name)), Value: item.Text.Slice(len(name)+1, len(item.Str()))})
		}
		for _, value := range words(all(item, "value", "default")...) {
			found = append(found, model.Setting{Name: get(item, "name").AsText(), Value: value})
		}
	}
	return found
}

// word returns text that a format implies, placed at what implies it.
func word(text string, at model.Span) model.Text { return model.Text{Value: text, Span: at} }

func object(at model.Span, fields ...model.Member) *model.Value {
	return &model.Value{Kind: model.Object, Span: at, Members: fields}
}

func field(key string, value *model.Value) model.Member {
	return model.Member{Key: word(key, value.Span), Value: value}
}

func stringValue(text model.Text) *model.Value {
	return &model.Value{Kind: model.String, Span: text.Span, Text: text}
}
