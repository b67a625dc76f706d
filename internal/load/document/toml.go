package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A tomlReader builds tables from the library's stream of headers and pairs.
// Unlike a TOML decoder it keeps repeated keys.
type tomlReader struct {
	source
	children map[tomlSlot]*model.Value
}

type tomlSlot struct {
	parent *model.Value
	key    string
}

// A tomlTable is a table that keys are added to.
type tomlTable struct {
	*model.Value
	depth int
}

func (s source) toml() ([]*model.Value, error) {
	if s.tooManyNodes() {
		return nil, s.limitAt(0, causeTooLarge)
	}
	reader := tomlReader{s, map[tomlSlot]*model.Value{}}
	root := tomlTable{&model.Value{Kind: model.Object, Span: s.span(0, len(s.text))}, 1}
	current := root
	var parser unstable.Parser
	parser.Reset([]byte(s.text))
	for parser.NextExpression() {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = reader.pair(current, expression)
		} else {
			current, err = reader.header(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := parser.Error(); err != nil {
		return nil, s.tomlError(&parser, err)
	}
	return []*model.Value{root.Value}, nil
}

func (s source) tomlError(parser *unstable.Parser, err error) *Error {
	at := len(s.text)
	if located := (*unstable.ParserError)(nil); errors.As(err, &located) && len(located.Highlight) > 0 {
		at = int(parser.Range(located.Highlight).Offset)
	}
	if strings.Contains(err.Error(), "levels deep") {
		return s.limitAt(at, causeTooDeep)
	}
	return s.syntaxError(at, fmt.Sprintf("invalid TOML: %.100s%s", err, s.invisibleCause(at)))
}

func (r *tomlReader) header(root tomlTable, node *unstable.Node) (tomlTable, error) {
	parent, key, err := r.descend(root, node)
	if err != nil {
		return parent, err
	}
	if node.Kind == unstable.Table {
		return r.enter(parent, key), nil
	}
	array := r.children[tomlSlot{parent.Value, key.Value}]
	if !array.Is(model.Array) {
		array = r.add(parent, key, &model.Value{Kind: model.Array, Span: key.Span})
	}
	array.Items = append(array.Items, &model.Value{Kind: model.Object, Span: key.Span})
	return r.enter(parent, key), nil
}

func (r *tomlReader) pair(table tomlTable, node *unstable.Node) error {
	parent, key, err := r.descend(table, node)
	if err != nil {
		return err
	}
	value, err := r.convert(node.Value(), key.Span, parent.depth+1)
	if err == nil {
		r.add(parent, key, value)
		table.Span.End = max(table.Span.End, value.Span.End)
	}
	return err
}

// descend follows a dotted key up to its last part.
func (r *tomlReader) descend(table tomlTable, node *unstable.Node) (parent tomlTable, last model.Text, err error) {
	for parts := node.Key(); parts.Next(); {
		last = r.tomlText(parts.Node())
		if table.depth >= maxDepth {
			return table, last, r.limitAt(last.Span.Start, causeTooDeep)
		}
		if !parts.IsLast() {
			table = r.enter(table, last)
		}
	}
	return table, last, nil
}

// enter returns the table under a key, or the latest of an array of tables.
func (r *tomlReader) enter(parent tomlTable, key model.Text) tomlTable {
	child, depth := r.children[tomlSlot{parent.Value, key.Value}], parent.depth+1
	if items := child.Elements(); len(items) > 0 {
		child, depth = items[len(items)-1], depth+1
	}
	if !child.Is(model.Object) {
		child = r.add(parent, key, &model.Value{Kind: model.Object, Span: key.Span})
	}
	return tomlTable{child, depth}
}

func (r *tomlReader) add(parent tomlTable, key model.Text, value *model.Value) *model.Value {
	parent.Members = append(parent.Members, model.Member{Key: key, Value: value})
	if value.Is(model.Object) || value.Is(model.Array) {
		r.children[tomlSlot{parent.Value, key.Value}] = value
	}
	return value
}

// convert takes the span of the value's key, because the library gives arrays none.
func (r *tomlReader) convert(node *unstable.Node, key model.Span, depth int) (*model.Value, error) {
	if node.Kind != unstable.Array && node.Kind != unstable.InlineTable {
		return tomlScalar(node.Kind, r.tomlText(node)), nil
	}
	if depth > maxDepth {
		return nil, r.limitAt(key.Start, causeTooDeep)
	}
	value := &model.Value{Kind: model.Array, Span: key}
	if node.Kind == unstable.InlineTable {
		value.Kind = model.Object
	}
	for children := node.Children(); children.Next(); {
		if value.Kind == model.Object {
			if err := r.pair(tomlTable{value, depth}, children.Node()); err != nil {
				return nil, err
			}
			continue
		}
		item, err := r.convert(children.Node(), key, depth+1)
		if err != nil {
			return nil, err
		}
		value.Items, value.Span.End = append(value.Items, item), max(value.Span.End, item.Span.End)
	}
	return value, nil
}

func tomlScalar(kind unstable.Kind, text model.Text) *model.Value {
	if kind == unstable.Bool {
		return scalar(model.Bool, text.Value, text.Span)
	}
	if kind == unstable.Integer || kind == unstable.Float {
		if integer, err := strconv.ParseInt(text.Value, 0, 64); err == nil {
			return scalar(model.Number, strconv.FormatInt(integer, 10), text.Span)
		}
		number, err := strconv.ParseFloat(strings.ReplaceAll(text.Value, "_", ""), 64)
		if err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return scalar(model.Number, jsonNumber(text.Value, number), text.Span)
		}
	}
	return &model.Value{Kind: model.String, Span: text.Span, Text: text}
}

func (r *tomlReader) tomlText(node *unstable.Node) model.Text {
	start := int(node.Raw.Offset)
	text := model.Text{Value: string(node.Data), Span: r.span(start, start+int(node.Raw.Length))}
	literal, style := text.Span.Source(), unescaped
	if strings.HasPrefix(literal, `"`) {
		style = backslashes
	}
	switch {
	case strings.HasPrefix(literal, `"""`) || strings.HasPrefix(literal, "'''"):
		start += len(`"""`)
	case style == backslashes || strings.HasPrefix(literal, "'"):
		start++
	}
	text.Segments, _ = r.align(text.Value, start, style)
	return text
}

// jsonNumber keeps a number's spelling where JSON allows it.
func jsonNumber(spelling string, number float64) string {
	if json.Valid([]byte(spelling)) {
		return spelling
	}
	return strconv.FormatFloat(number, 'g', -1, 64)
}
