package lock

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// A Form says how to write a value.
type Form struct {
	// Sorted puts keys in order. Repeated keys stay, in their own order.
	Sorted bool
	// Hide, unless nil, returns a string without its secrets. The name is that of its key or parameter.
	Hide func(name, value string) string
}

// JSON returns a value as compact JSON, without the parts that source does not determine.
func (f Form) JSON(value *model.Value) json.RawMessage { return f.appendValue(nil, "", value) }

// appendValue is given the name that may mark a string as a credential.
func (f Form) appendValue(out []byte, name string, value *model.Value) []byte {
	switch {
	case value.Is(model.Object):
		return f.appendObject(out, name, value.Members)
	case value.Is(model.Array):
		out = append(out, '[')
		for _, item := range value.Items {
			if isKnown(item) {
				out = f.appendValue(appendComma(out), name, item)
			}
		}
		return append(out, ']')
	case value.Is(model.Bool), value.Is(model.Number) && json.Valid([]byte(value.Text.Value)):
		return append(out, value.Text.Value...)
	case value.Is(model.String), value.Is(model.Number):
		return f.appendString(out, name, value.Text.Value)
	}
	return append(out, "null"...)
}

func (f Form) appendObject(out []byte, name string, members []model.Member) []byte {
	if f.Sorted {
		members = slices.Clone(members)
		slices.SortStableFunc(members, func(a, b model.Member) int { return strings.Compare(a.Key.Value, b.Key.Value) })
	}
	out = append(out, '{')
	for _, member := range members {
		if !isKnown(member.Value) {
			continue
		}
		key := member.Key.Value
		out = append(f.appendString(appendComma(out), "", key), ':')
		if key == "default" || key == "const" || key == "examples" || key == "enum" {
			key = name // these are values of the parameter itself
		}
		out = f.appendValue(out, key, member.Value)
	}
	return append(out, '}')
}

func (f Form) appendString(out []byte, name, text string) []byte {
	if f.Hide != nil {
		text = f.Hide(name, text)
	}
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r < ' ':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = append(out, string(r)...)
		}
	}
	return append(out, '"')
}

func isKnown(value *model.Value) bool { return value != nil && value.Kind != model.Unknown }

func appendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

// Indent returns a document as indented JSON in which every invisible
// character is an escape, so that a reviewer sees all that it says.
func Indent(document any) ([]byte, error) {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	return escape.JSON(plain.Bytes()), nil
}
