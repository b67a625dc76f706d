package golang

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A tagStyle is how a library reads the tags of a struct that it makes a schema of.
type tagStyle uint8

const (
	// wholeTags is google/jsonschema-go: the jsonschema tag is the description, and what is not omitempty is required.
	wholeTags tagStyle = iota
	// commaTags is invopop/jsonschema: jsonschema:"required,description=…,enum=a".
	commaTags
	// requiringTags is the same as metoro-io sets it up: only what a tag says is required.
	requiringTags
	// separateTags is ThinkInAIXYZ: description:"…" required:"true" enum:"a,b".
	separateTags
)

// schemaCall runs a call of a schema library. It returns nil for any other.
func (f *family) schemaCall(site *value.Site) *Value {
	switch name := site.Name; {
	case !name.Resolved() || !strings.Contains(name.Text, ".jsonschema."):
	case name.Last == "Schema" && !name.Instance:
		f.noteProgress(site, site.Args.Keyword("Description"))
		return semantics.RecordOf(f.M, site)
	case name.Last == "For":
		return f.reflected(site)
	case name.Last == "Reflect" && semantics.StructType(site.Arg(0)) != nil:
		return f.schemaOf(semantics.StructType(site.Arg(0)), commaTags, site.Span)
	}
	return nil
}

// reflected returns the schema of a call's type argument, which is unknown for a type parameter.
func (f *family) reflected(site *value.Site) *Value {
	style := wholeTags
	if isOf(site.Name, mcpGo) && !f.reaches(mcpGo, "v0.46.0") {
		style = commaTags
	}
	if made := site.Callee.Made; made != nil && made.Subscript {
		t := semantics.TypeIn(made.Args.At(0))
		if under, _ := semantics.Underlying(f.M, t); under.Kind != semantics.Opaque {
			return f.schemaOf(t, style, site.Span)
		}
	}
	return value.Any
}

func (f *family) objectSchema(span model.Span) *value.Object {
	return f.record(span).Put("Type", value.OfString("object", span)).Put("Properties", f.M.NewObject(value.Dict, span).Value()).Put("Required", f.M.NewList(span))
}

// A reflector makes the schema of one type.
type reflector struct {
	*family
	style tagStyle
	// open holds the types being converted, which may refer to themselves.
	open []*semantics.Type
}

func (f *family) schemaOf(t *semantics.Type, style tagStyle, span model.Span) *Value {
	return (&reflector{family: f, style: style}).schema(t, span).Value()
}

var jsonTypes = map[semantics.Kind]string{
	semantics.Text: "string", semantics.Bytes: "string", semantics.Character: "integer", semantics.Integer: "integer", semantics.Number: "number",
	semantics.Bool: "boolean", semantics.Slice: "array", semantics.Map: "object", semantics.Struct: "object",
}

func (r *reflector) schema(t *semantics.Type, span model.Span) *value.Object {
	const maxDepth = 64
	schema := r.record(span)
	t, library := semantics.Underlying(r.M, t)
	if name := jsonTypes[t.Kind]; name != "" {
		schema.Put("Type", value.OfString(name, span))
	} else if library == "time.Time" {
		schema.Put("Type", value.OfString("string", span))
	}
	if len(r.open) > maxDepth {
		r.Reader.CutShort(span)
	}
	if slices.Contains(r.open, t) || len(r.open) > maxDepth || !r.M.Spend(1) {
		return schema
	}
	r.open = append(r.open, t)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	switch t.Kind {
	case semantics.Slice:
		schema.Put("Items", r.schema(t.Elem, span).Value())
	case semantics.Map:
		schema.Put("AdditionalProperties", r.schema(t.Elem, span).Value())
	case semantics.Struct:
		if schema = r.objectSchema(span); r.style == wholeTags {
			schema.Put("AdditionalProperties", value.False)
		}
		for _, field := range t.Fields {
			r.addField(schema, field)
		}
	default:
	}
	return schema
}

func (r *reflector) addField(object *value.Object, declared semantics.Field) {
	field, isEncoded := declared.JSON()
	if !isEncoded {
		return
	}
	schema := r.schema(field.Type, field.Span)
	if field.Key.Value == "" {
		r.M.CopyFields(object.Get("Properties").Obj, schema.Get("Properties").Or(value.Any))
		r.M.Extend(object.Get("Required").Obj, schema.Get("Required").Or(value.Null))
		return
	}
	key := value.OfText(field.Key)
	if r.M.SetKey(object.Get("Properties").Obj, key, schema.Value()); r.readTags(schema, field) {
		r.push(object, "Required", key)
	}
}

// readTags adds what a field's tags say to its schema, and reports whether it is required.
func (r *reflector) readTags(schema *value.Object, field semantics.JSONField) (required bool) {
	required = !field.Optional
	var choices []*Value
	switch tag, tagged := field.Lookup("jsonschema"); {
	case r.style == separateTags:
		if text, found := field.Lookup("description"); found {
			schema.Put("Description", value.OfText(text))
		}
		if text, found := field.Lookup("required"); found {
			required = text.Value == "true"
		}
		if text, found := field.Lookup("enum"); found {
			for _, word := range commaSeparated(text) {
				choices = append(choices, value.OfText(word))
			}
		}
	case r.style != wholeTags || strings.HasPrefix(tag.Value, "enum="):
		required = required && r.style != requiringTags
		for _, word := range commaSeparated(tag) {
			switch key, rest, _ := strings.Cut(word.Value, "="); key {
			case "required":
				required = true
			case "description", "title", "pattern":
				schema.Put(strings.ToUpper(key[:1])+key[1:], value.OfText(word.Slice(len(word.Value)-len(rest), len(word.Value))))
			case "enum":
				choices = append(choices, value.OfString(rest, field.Span))
			}
		}
	case tagged:
		schema.Put("Description", value.OfText(tag))
	}
	if text, found := field.Lookup("jsonschema_description"); found {
		schema.Put("Description", value.OfText(text))
	}
	if choices != nil {
		schema.Put("Enum", r.M.NewList(field.Span, choices...))
	}
	return required
}

// commaSeparated splits a tag at the commas that no backslash escapes.
func commaSeparated(tag model.Text) (words []model.Text) {
	start := 0
	for i := range len(tag.Value) + 1 {
		if i == len(tag.Value) || tag.Value[i] == ',' && (i == 0 || tag.Value[i-1] != '\\') {
			word := tag.Slice(start, i)
			if strings.Contains(word.Value, `\,`) {
				word = model.Text{Value: strings.ReplaceAll(word.Value, `\,`, ","), Span: word.Span}
			}
			words, start = append(words, word), i+1
		}
	}
	return words
}
