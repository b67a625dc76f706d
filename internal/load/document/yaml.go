package document

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// bytesPerNode makes long strings count against the alias cap by their length.
const bytesPerNode = 32

// A yamlReader converts the library's nodes, which come in document order.
type yamlReader struct {
	source
	// offset, line and column are a cursor that only moves forward, so that
	// turning positions into offsets is linear even in one long line.
	offset, line, column int

	anchors  map[*yaml.Node]anchor
	nodes    int // so far, with aliases expanded
	expanded int // the part of nodes that aliases added
	deepest  int
}

// An anchor is a finished node, which its aliases share.
type anchor struct {
	value         *model.Value
	nodes, height int
}

func (s source) yaml() ([]*model.Value, error) {
	if s.tooManyNodes() {
		return nil, s.limitAt(0, causeTooLarge)
	}
	reader := yamlReader{source: s, line: 1, column: 1, anchors: map[*yaml.Node]anchor{}}
	decoder := yaml.NewDecoder(strings.NewReader(s.text))
	var values []*model.Value
	for {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return values, s.yamlError(err)
		}
		for _, node := range root.Content {
			value, err := reader.convert(node, 0)
			if err != nil {
				return values, err
			}
			if !value.Is(model.Null) {
				values = append(values, value)
			}
		}
	}
}

// yamlError restates the library's error, which has a line at most, and only in its text.
func (s source) yamlError(err error) *Error {
	cause, at, line := strings.TrimPrefix(err.Error(), "yaml: "), 0, 0
	if _, scanErr := fmt.Sscanf(cause, "line %d:", &line); scanErr == nil {
		_, cause, _ = strings.Cut(cause, ": ")
		for range line - 1 {
			at = s.lineEnd(at)
		}
	}
	if strings.Contains(cause, "exceeded max depth") {
		return s.limitAt(at, causeTooDeep)
	}
	refusal := s.syntaxError(at, fmt.Sprintf("invalid YAML: %.100s%s", cause, s.invisibleCause(at)))
	if name, found := strings.CutPrefix(cause, "unknown anchor '"); found {
		name, _, _ = strings.Cut(name, "'")
		line, _ = position(s.text, s.after(0, "*"+name))
		refusal.Cause += fmt.Sprintf(" on line %d; a value that begins with * needs quotes", line)
	}
	return refusal
}

// seek returns the offset of a node, counting lines and columns as the library does.
func (r *yamlReader) seek(node *yaml.Node) int {
	for r.offset < len(r.text) && (r.line < node.Line || r.line == node.Line && r.column < node.Column) {
		c, width := utf8.DecodeRuneInString(r.text[r.offset:])
		r.offset += width
		r.column++
		if c == '\n' || c == '\r' && r.byteAt(r.offset) != '\n' || c == '\u0085' || c == '\u2028' || c == '\u2029' {
			r.line, r.column = r.line+1, 1
		}
	}
	return r.offset
}

func (r *yamlReader) convert(node *yaml.Node, depth int) (*model.Value, error) {
	start := r.seek(node)
	if node.Kind == yaml.AliasNode {
		return r.alias(node, start, depth)
	}
	nodesBefore, deepestBefore := r.nodes, r.deepest
	r.nodes, r.deepest = r.nodes+1+len(node.Value)/bytesPerNode, depth
	var value *model.Value
	if node.Kind == yaml.ScalarNode {
		value = r.scalar(node, start)
	} else {
		var err error
		if value, err = r.collection(node, start, depth+1); err != nil {
			return nil, err
		}
	}
	if node.Anchor != "" {
		r.anchors[node] = anchor{value, r.nodes - nodesBefore, r.deepest - depth}
	}
	r.deepest = max(r.deepest, deepestBefore)
	return value, nil
}

func (r *yamlReader) alias(node *yaml.Node, start, depth int) (*model.Value, error) {
	target, finished := r.anchors[node.Alias]
	r.nodes, r.expanded = r.nodes+target.nodes, r.expanded+target.nodes
	r.deepest = max(r.deepest, depth+target.height)
	switch {
	case !finished:
		return nil, r.limitAt(start, "a YAML alias refers to a value that contains it")
	case r.expanded > maxAliasNodes:
		return nil, r.limitAt(start, fmt.Sprintf("YAML aliases expand to more than %d values", maxAliasNodes))
	case r.deepest > maxDepth:
		return nil, r.limitAt(start, causeTooDeep)
	}
	return target.value, nil
}

func (r *yamlReader) collection(node *yaml.Node, start, depth int) (*model.Value, error) {
	if r.deepest = depth; depth > maxDepth {
		return nil, r.limitAt(start, causeTooDeep)
	}
	value := &model.Value{Kind: model.Array, Span: r.span(start, start+1)}
	for _, child := range node.Content {
		item, err := r.convert(child, depth)
		if err != nil {
			return nil, err
		}
		value.Items = append(value.Items, item)
		value.Span.End = max(value.Span.End, item.Span.End)
	}
	if node.Kind == yaml.MappingNode {
		value.Kind, value.Members, value.Items = model.Object, yamlMembers(node, value.Items), nil
	}
	return value, nil
}

// yamlMembers pairs keys with values. What "<<" merges in comes first, so that
// a mapping's own keys win, and then the earlier of the merged mappings.
func yamlMembers(node *yaml.Node, items []*model.Value) []model.Member {
	var merged, own []model.Member
	for i := 0; i+1 < len(items); i += 2 {
		key, value := items[i], items[i+1]
		if node.Content[i].Tag != "!!merge" {
			key.Text.Span = key.Span
			own = append(own, model.Member{Key: key.Text, Value: value})
			continue
		}
		merged = append(merged, value.Members...)
		for j := len(value.Items) - 1; j >= 0; j-- {
			merged = append(merged, value.Items[j].Members...)
		}
	}
	return append(merged, own...)
}

func (r *yamlReader) scalar(node *yaml.Node, start int) *model.Value {
	text := r.yamlText(node, start)
	switch node.ShortTag() {
	case "!!null":
		return scalar(model.Null, node.Value, text.Span)
	case "!!bool":
		return scalar(model.Bool, strings.ToLower(node.Value), text.Span)
	case "!!int", "!!float":
		var number float64
		if node.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return scalar(model.Number, jsonNumber(node.Value, number), text.Span)
		}
	}
	return &model.Value{Kind: model.String, Span: text.Span, Text: text}
}

func (r *yamlReader) yamlText(node *yaml.Node, start int) model.Text {
	// A node's position is that of its anchor or tag.
	for node.Value != "" && (r.byteAt(start) == '&' || r.byteAt(start) == '!') {
		for start < len(r.text) && !isSpace(r.text[start]) {
			start++
		}
		start = r.skipSpace(start)
	}
	content, style, quote := start, unescaped, ""
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		content, style, quote = start+1, backslashes, `"`
	case node.Style&yaml.SingleQuotedStyle != 0:
		content, style, quote = start+1, doubledQuotes, "'"
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		content = r.lineEnd(start)
	}
	segments, end := r.align(node.Value, content, style)
	if quote != "" {
		end = r.after(min(end, len(r.text)), quote)
	}
	return model.Text{Value: node.Value, Span: r.span(start, end), Segments: segments}
}
