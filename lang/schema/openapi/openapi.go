// Package openapi reads the operations of an OpenAPI document, as the SDKs make
// tools of them. It works on the parsed document, whose texts keep their places.
// The libraries for the format drop those, and link net/http to fetch references.
package openapi

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
)

// An Operation is one method of one path.
type Operation struct {
	// Method is in upper case.
	Method string
	Path   model.Text
	Span   model.Span
	// ID, Summary and Description may be empty.
	ID, Summary, Description model.Text
	// Input has the parameters and the fields of the body. Output is the schema of a successful reply, or nil.
	Input, Output *model.Value
}

// IsDocument reports whether a value describes an API.
func IsDocument(document *model.Value) bool { return document.Get("paths").Is(model.Object) }

// Operations yields a function that reads each, in the order of the document, so that each can have a budget of its own.
func Operations(reader *wire.Reader, document *model.Value) iter.Seq[func() Operation] {
	return func(yield func(func() Operation) bool) {
		for _, path := range document.Get("paths").Fields() {
			item := target(document, path.Value)
			for _, member := range item.Fields() {
				if !slices.Contains([]string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}, member.Key.Value) {
					continue
				}
				if !yield(func() Operation {
					r := resolver{reader.At(member.Key.Span), document, map[*model.Value]bool{}}
					return r.operation(path.Key, item, member)
				}) {
					return
				}
			}
		}
	}
}

// A resolver puts what references point at in their places. It does so once for
// each in an operation, which shows every text and keeps the result small.
type resolver struct {
	*wire.Converter
	document *model.Value
	inlined  map[*model.Value]bool
}

func (r resolver) operation(path model.Text, item *model.Value, member model.Member) Operation {
	node := member.Value
	properties, required := r.Object(), r.Array()
	for _, parameter := range slices.Concat(item.Get("parameters").Elements(), node.Get("parameters").Elements()) {
		parameter = target(r.document, parameter)
		schema := cmp.Or(r.inline(cmp.Or(parameter.Get("schema"), contentOf(parameter)), 0), r.With(r.Object(), "type", parameter.Get("type")))
		if name := parameter.Get("name"); name.Is(model.String) {
			schema = r.described(schema, parameter)
			properties.Members = append(properties.Members, model.Member{Key: name.Text, Value: schema})
			if needed, _ := parameter.Get("required").AsBool(); needed {
				required.Items = append(required.Items, name)
			}
		}
	}
	request := target(r.document, node.Get("requestBody"))
	if body := r.inline(contentOf(request), 0); body.Get("properties") != nil {
		properties.Members = append(properties.Members, body.Get("properties").Fields()...)
		required.Items = append(required.Items, body.Get("required").Elements()...)
	} else if body != nil {
		properties = r.With(properties, "body", r.described(body, request))
	}
	op := Operation{
		Method: strings.ToUpper(member.Key.Value), Path: path, Span: member.Key.Span,
		ID: node.Get("operationId").AsText(), Summary: node.Get("summary").AsText(), Description: node.Get("description").AsText(),
		Input: r.With(r.With(r.Typed("object"), "properties", properties), "required", required),
	}
	for _, response := range node.Get("responses").Fields() {
		if op.Output == nil && strings.HasPrefix(response.Key.Value, "2") {
			op.Output = r.inline(contentOf(target(r.document, response.Value)), 0)
		}
	}
	return op
}

// described returns a schema with the description of the node that uses it, where that has one.
func (r resolver) described(schema, user *model.Value) *model.Value {
	if user.Get("description") == nil {
		return schema
	}
	return r.With(schema, "description", r.Prefer(user.Get("description"), schema.Get("description")))
}

// contentOf returns the schema of a body in JSON, or else in its first media type, or nil.
func contentOf(body *model.Value) *model.Value {
	if types := body.Get("content").Fields(); len(types) > 0 {
		return cmp.Or(body.Get("content", "application/json"), types[0].Value).Get("schema")
	}
	return nil
}

func (r resolver) inline(node *model.Value, depth int) *model.Value {
	if node == nil {
		return nil
	}
	if r.Exhausted(depth) {
		return r.Unknown()
	}
	if found := target(r.document, node); found != node {
		if r.inlined[found] {
			return r.With(r.described(r.Object(), node), "type", cmp.Or(found.Get("type"), r.Str("object")))
		}
		r.inlined[found] = true
		return r.described(r.inline(found, depth+1), node)
	}
	fresh := *node
	fresh.Members, fresh.Items = slices.Clone(node.Members), slices.Clone(node.Items)
	for i, member := range fresh.Members {
		fresh.Members[i].Value = r.inline(member.Value, depth+1)
	}
	for i, item := range fresh.Items {
		fresh.Items[i] = r.inline(item, depth+1)
	}
	return &fresh
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// target returns what a reference within the document points at, and any other node as it is. The SDKs refuse a reference to another file.
func target(document, node *model.Value) *model.Value {
	for range wire.MaxDepth {
		pointer, local := strings.CutPrefix(node.Get("$ref").Str(), "#/")
		if !local {
			break
		}
		found := document
		for key := range strings.SplitSeq(pointer, "/") {
			found = found.Get(pointerEscapes.Replace(key))
		}
		if found == nil {
			break
		}
		node = found
	}
	return node
}
