package model

// ValueKind is the JSON type of a Value.
type ValueKind uint8

// The kinds of Value.
const (
	// Unknown is a part of a definition that source does not determine.
	Unknown ValueKind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// A Value is a node of a JSON, YAML or TOML document, or of a definition that
// was worked out from source. All methods accept a nil receiver.
type Value struct {
	Kind ValueKind
	Span Span
	// Text is a string's content, a number in JSON syntax, "true" or "false".
	Text  Text
	Items []*Value
	// Members are in document order, with their case and their repeats:
	// clients differ in which repeat they obey, so every one is audited.
	Members []Member
	// Open marks an array or object from source that may hold more than is listed.
	Open bool
}

// A Member is one key of an object.
type Member struct {
	Key   Text
	Value *Value
}

// Get follows keys down through objects, and returns nil where one is missing.
// Of repeated keys the last wins, as in JavaScript and Python clients.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		var found *Value
		for _, member := range v.Fields() {
			if member.Key.Value == key {
				found = member.Value
			}
		}
		v = found
	}
	return v
}

// Is reports whether the value exists and is of the kind.
func (v *Value) Is(kind ValueKind) bool { return v != nil && v.Kind == kind }

// Fields returns an object's members.
func (v *Value) Fields() []Member {
	if v == nil {
		return nil
	}
	return v.Members
}

// Elements returns an array's items.
func (v *Value) Elements() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// AsText returns a string's content, and the zero Text for any other value.
func (v *Value) AsText() Text {
	if !v.Is(String) {
		return Text{}
	}
	return v.Text
}

// Str returns a string's content, and "" for any other value.
func (v *Value) Str() string { return v.AsText().Value }

// AsBool returns a boolean's value, and whether it is a boolean.
func (v *Value) AsBool() (value, ok bool) {
	if !v.Is(Bool) {
		return false, false
	}
	return v.Text.Value == "true", true
}
