package sdk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// WebRole returns "route" or "middleware" for a call that mounts one, and else "".
func WebRole(site *value.Site) string {
	if row := site.Name.Row(); row != nil && (row.Tag == "route" || row.Tag == "middleware") {
		return row.Tag
	}
	return ""
}

// WebHook returns the hook for a function that a call mounts, with no Args yet. path may be nil.
func WebHook(site *value.Site, path, fn *Value) Hook {
	h := Hook{Name: "middleware", Function: fn, Span: site.Span}
	if WebRole(site) == "middleware" {
		return h
	}
	if verb := strings.TrimPrefix(site.Name.Last, "add_"); IsVerb(verb) {
		h.Method = strings.ToUpper(verb)
	}
	if path != nil && path.IsText() {
		h.Path = path.Render().Value
	}
	h.Name = cmp.Or(strings.TrimSpace(h.Method+" "+h.Path), "HTTP")
	return h
}

// IsVerb reports whether a method is named for one of HTTP's.
func IsVerb(name string) bool { return slices.Contains(Listed("http-verbs"), name) }

// A Request is one that a handler makes of the server's own app, with no socket between.
type Request struct {
	// Method is "" where it is not known.
	Method string
	// Body and Query may be nil.
	URL, Body, Query *Value
}

// Serve calls the routes that answer a request, and returns the reply. It returns nil where none does.
func (r *Registry) Serve(request Request, span model.Span) *Value {
	if request.URL == nil {
		return nil
	}
	segments, query := splitURL(request.URL, span)
	var results []*Value
	for _, h := range r.hooks {
		captured := r.capture(h.Path, segments, span)
		if captured == nil || h.Method != "" && request.Method != "" && !strings.EqualFold(h.Method, request.Method) {
			continue
		}
		in := func(name string, _ model.Span) *Value {
			switch {
			case captured.Obj.Get(name) != nil:
				return captured.Obj.Get(name)
			case slices.Contains(Listed("request-path"), name):
				return captured
			case slices.Contains(Listed("request-body"), name):
				return request.Body.Or(value.Any)
			case slices.Contains(Listed("request-query"), name):
				return request.Query.Or(query)
			}
			return r.M.Attribute(request.Query, name).Or(r.M.Attribute(request.Body, name)).Or(query)
		}
		results = append(results, r.M.Optionally(func() *Value { return r.M.Call(h.Function, h.Args(in), span) }).Or(value.Any))
	}
	if results == nil {
		return nil
	}
	return value.Derive(value.Anything, value.Uncertain, results...)
}

// splitURL returns the segments of a URL's path, and a value that stands for any part of its query.
func splitURL(url *Value, span model.Span) (segments []*Value, query *Value) {
	segment := value.Empty
	pieces := url.Pieces()
	for i, piece := range pieces {
		text, constant := piece.Str()
		if !constant {
			segment = value.Splice(segment, piece)
			continue
		}
		text, _, hasQuery := strings.Cut(text, "?")
		for j, part := range strings.Split(text, "/") {
			if j > 0 {
				segments, segment = append(segments, segment), value.Empty
			}
			segment = value.Splice(segment, value.OfString(part, span))
		}
		if hasQuery {
			query = value.Derive(value.Anything, 0, pieces[i+1:]...)
			break
		}
	}
	return slices.DeleteFunc(append(segments, segment), func(v *Value) bool { return v.Render().Value == "" }), query.Or(value.Any)
}

// capture returns what the parameters of a route's path take from a request's, or
// nil where they do not fit. The route may be mounted below any prefix.
func (r *Registry) capture(path string, segments []*Value, span model.Span) *Value {
	wanted := strings.FieldsFunc(path, func(c rune) bool { return c == '/' })
	if path == "" || len(wanted) > len(segments) || len(wanted) == 0 && len(segments) > 0 {
		return nil
	}
	captured := r.Reader.Map(span)
	for i, segment := range segments[len(segments)-len(wanted):] {
		if name, _ := PathParameter(wanted[i]); name != "" {
			captured.Obj.Put(name, segment)
		} else if text, _ := segment.Str(); text != wanted[i] {
			return nil
		}
	}
	return captured
}

// PathParameter reads a segment of a route such as {id}, {id:int}, <int:id> or :id. The name is "" for a constant one.
func PathParameter(segment string) (name, converter string) {
	name, converter, typed := strings.Cut(strings.Trim(segment, "{}<>:?"), ":")
	switch {
	case strings.IndexAny(segment, "{<:") != 0:
		return "", ""
	case segment[0] == '<' && typed:
		return converter, name
	}
	return name, converter
}
