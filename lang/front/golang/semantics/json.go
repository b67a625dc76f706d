package semantics

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Lookup returns the value of a key in a field's tag, with its place in the source.
func (f Field) Lookup(key string) (text model.Text, found bool) {
	for rest := f.Tag.Value; ; {
		name, tail, _ := strings.Cut(strings.TrimLeft(rest, " "), ":")
		quoted, err := strconv.QuotedPrefix(tail)
		if err != nil {
			return model.Text{}, false
		}
		if rest = tail[len(quoted):]; name != key {
			continue
		}
		end := len(f.Tag.Value) - len(rest)
		text = f.Tag.Slice(end-len(quoted)+1, end-1)
		if plain, _ := strconv.Unquote(quoted); plain != text.Value {
			text = model.Text{Value: plain, Span: text.Span}
		}
		return text, true
	}
}

// A JSONField is a field as encoding/json sees it.
type JSONField struct {
	Field
	// Key is its name in JSON, and is empty for an embedded struct, whose fields stand in its place.
	Key      model.Text
	Optional bool
}

// JSON returns how a field is encoded, and whether it is.
func (f Field) JSON() (JSONField, bool) {
	tag, _ := f.Lookup("json")
	name, options, _ := strings.Cut(tag.Value, ",")
	field := JSONField{Field: f, Optional: strings.Contains(options, "omitempty") || strings.Contains(options, "omitzero")}
	switch {
	case name != "":
		field.Key = tag.Slice(0, len(name))
	case !f.Embedded:
		field.Key = model.Text{Value: f.Name, Span: f.Span}
	}
	return field, tag.Value != "-" && (f.Embedded || token.IsExported(f.Name))
}

// Parse returns what a JSON text holds. The raw arguments of a tool stand for their own content.
func Parse(m *eval.Machine, text *Value, span model.Span) *Value {
	// Code puts "{}" in the place of arguments that are absent.
	text = text.Filter(value.HoldsArgument).Or(text)
	return plain(m, text).Map(func(v *Value) *Value {
		switch {
		case value.IsJSON(v):
			return v.Made.Args.At(0)
		case v.Kind == value.Ref || v.Kind == value.Unknown && v.Hint != value.AString:
			return v
		}
		return m.Call(m.LibraryValue(m.Name("json")), value.Positional(v), span)
	})
}

// decoded returns a new struct with the content of parsed JSON.
func decoded(m *eval.Machine, content *Value, r resolved, isAddressed bool, depth int) *Value {
	v := newStruct(m, r, model.Span{}, func(field Field) *Value {
		return decodedField(m, content, field, depth).Or(value.Any)
	})
	structOf(v).isAddressed = isAddressed
	return v
}

// decodedField returns nil for a field that JSON leaves alone.
func decodedField(m *eval.Machine, content *Value, field Field, depth int) *Value {
	encoded, ok := field.JSON()
	if !ok && !slices.ContainsFunc(content.Taints, func(t *value.Taint) bool { return t.Direct() && t.Source.Origin != nil }) || !m.Spend(1) {
		return nil
	}
	if encoded.Key.Value != "" {
		content = m.Index(content, value.OfText(keyIn(m, content, encoded)), field.Span)
	}
	switch r, isPointer := resolveThrough(m, field.Type); {
	case r.Kind != Struct && (r.library == nil || isPointer):
		return convert(m, content, field.Type, field.Span)
	case r.Kind == Struct && depth < maxNested && (content.Kind != value.Unknown || content.HasArgument() || field.Embedded):
		inner := decoded(m, content, r, isPointer, depth+1)
		if isPointer && content.Kind != value.Ref {
			return value.Join(inner, value.Missing)
		}
		return inner
	}
	return content
}

// keyIn returns a field's key as some content spells it. Decoders ignore case, and mapstructure has a tag of its own.
func keyIn(m *eval.Machine, content *Value, field JSONField) model.Text {
	var keys []string
	if content.Is(value.Dict) {
		for _, held := range content.Obj.Fields {
			keys = append(keys, held.Name)
		}
	} else if slices.ContainsFunc(content.Taints, value.IsAllArguments) {
		keys = m.DeclaredArguments()
	}
	m.Charge(len(keys) / 16)
	tag, _ := field.Lookup("mapstructure")
	other, _, _ := strings.Cut(tag.Value, ",")
	i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, field.Key.Value) || key == other })
	if i < 0 || slices.Contains(keys, field.Key.Value) {
		return field.Key
	}
	return model.Text{Value: keys[i], Span: field.Key.Span}
}

// DecodeInto stores parsed content through a pointer. What a setting replaces is its default.
func DecodeInto(m *eval.Machine, target, content *Value) {
	content = content.Present().Or(value.Any)
	if content.Kind == value.Ref {
		content = Encode(m, content)
	}
	merged := func(old, fresh *Value) *Value {
		if old != nil && old.IsConstant() && old.Kind != value.None && old != value.Empty && value.IsConfigured(fresh) && !fresh.HasArgument() {
			return m.WithFallback(fresh, old)
		}
		return fresh
	}
	for _, p := range target.Choices() {
		switch s, cell := structOf(p), pointerOf(p); {
		case cell != nil && structOf(cell.V) == nil:
			m.WriteCell(cell, merged(cell.V, content))
		case cell != nil:
			DecodeInto(m, cell.V, content)
		case s != nil && s.Type != nil:
			for _, field := range s.Fields {
				if fresh := decodedField(m, content, field, 0); fresh != nil {
					m.SetField(p.Obj, field.Name, nil, merged(p.Obj.Get(field.Name), fresh), target.Kind == value.Union)
				}
			}
		case s != nil:
			m.CopyFields(p.Obj, content)
		}
	}
}

// Encode returns a value as JSON has it: each struct is a dict under the names of its tags.
func Encode(m *eval.Machine, v *Value) *Value {
	return (&encoder{m: m, done: map[*value.Object]*Value{}}).encode(v, 0)
}

type encoder struct {
	m    *eval.Machine
	done map[*value.Object]*Value
}

func (e *encoder) encode(v *Value, depth int) *Value {
	const maxDepth = 300
	return v.Map(func(choice *Value) *Value {
		o := choice.Obj
		switch {
		case choice.Kind != value.Ref || o.Kind > value.List:
			return choice
		case e.done[o] != nil:
			return e.done[o]
		case depth > maxDepth || !e.m.Spend(1):
			return value.Derive(value.Anything, 0, choice)
		case pointerOf(choice) != nil || isBuffer(choice):
			return e.encode(plain(e.m, choice), depth+1)
		}
		fresh := e.m.NewObject(max(o.Kind, value.Dict), o.Span)
		e.done[o], fresh.Inexact, fresh.Sure = fresh.Value(), o.Inexact, o.Sure
		for _, item := range o.Items {
			fresh.Items = append(fresh.Items, e.encode(item, depth+1))
		}
		if rest := e.m.ReadCell(&o.Rest); rest != nil {
			fresh.Rest.V = e.encode(rest, depth+1)
		}
		e.fields(fresh, choice, depth+1)
		return fresh.Value()
	})
}

func (e *encoder) fields(into *value.Object, v *Value, depth int) {
	put := func(key model.Text, held *Value) {
		into.Put(key.Value, e.encode(held, depth)).Find(key.Value).Key = value.OfText(key)
	}
	s := structOf(v)
	if s != nil && s.Type != nil {
		for _, field := range s.Fields {
			encoded, ok := field.JSON()
			switch held := v.Obj.Get(field.Name); {
			case !ok || held == nil || encoded.Optional && isEmpty(held):
			case encoded.Key.Value != "":
				put(encoded.Key, held)
			default:
				e.m.CopyFields(into, e.encode(held, depth))
			}
		}
		return
	}
	for _, field := range v.Obj.Fields {
		key := model.Text{Value: field.Name}
		if field.Key != nil && field.Key.Kind == value.Literal {
			key = *field.Key.Text
		}
		if s != nil {
			key = model.Text{Value: jsonName(field.Name), Span: key.Span}
		}
		if field.V != nil && (s == nil || !field.V.Absent() && (!field.V.Is(value.List) || !isEmpty(field.V))) {
			put(key, e.unraw(field))
		}
	}
	if s == nil {
		into.Bases = slices.Clip(v.Obj.Bases)
	}
}

// unraw returns what a field holds. A schema keeps its default as JSON text.
func (e *encoder) unraw(field *value.Field) *Value {
	if field.Name == "Default" && field.V.Kind == value.Literal {
		return Parse(e.m, field.V, field.V.Text.Span)
	}
	return field.V
}

func isEmpty(v *Value) bool {
	if v.Is(value.List) {
		return len(v.Obj.Items) == 0 && v.Obj.Exact()
	}
	text, isText := v.Str()
	return v.Kind == value.None || v == value.False || v.Kind == value.Number && v.Num == 0 || isText && text == ""
}

// irregularNames are those that the SDKs and the schema libraries do not derive from the field's.
var irregularNames = map[string]string{"Source": "src", "Meta": "_meta", "Types": "type", "Ref": "$ref", "Defs": "$defs", "Schema": "$schema"}

// jsonName returns the name that a library's tag likeliest gives a field: "uriTemplate" for URITemplate.
func jsonName(field string) string {
	if name, listed := irregularNames[field]; listed {
		return name
	}
	capitals := len(field) - len(strings.TrimLeft(field, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if capitals > 1 && capitals < len(field) {
		capitals--
	}
	return strings.ToLower(field[:capitals]) + field[capitals:]
}
