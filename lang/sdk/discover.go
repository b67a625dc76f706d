package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/needles"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Discover finds what evaluating the modules did not: the registrations in
// functions that only a launcher or a framework calls, and the tools that a
// framework finds by convention.
func (r *Registry) Discover(phase eval.Phase) {
	r.enterSkipped(phase)
	r.enterUncalled(phase, r.markers("tool-markers", "markers"))
	// A server that nothing is seen to start may be started by the program that it is a plug-in of.
	if r.IsServer() && !slices.ContainsFunc(phase.Behavior.Calls, func(call *model.Call) bool { return call.Tag == "serve" || call.Tag == "stdio" }) {
		r.enterUncalled(phase, r.markers("serve-markers"))
	}
	r.entry = 0
	for _, find := range r.finders {
		find(phase)
	}
	if !r.IsServer() && !r.transport.IsZero() {
		r.AddServer(r.transport)
		r.Incomplete(r.transport, "messages are relayed here to a server whose source was not found")
	}
	r.enterLifespans(phase)
	r.enterMiddleware(phase)
	r.readLists(phase)
}

// enterSkipped runs the arms that hold a registration and never ran. A test that
// evaluation took for decided is far likelier a setting that it misjudged, and a
// tool too many is audited in vain where a tool too few is not audited.
func (r *Registry) enterSkipped(phase eval.Phase) {
	marks, ofTools := map[*model.File][]model.Span{}, r.markers("tool-markers")
	for i := 0; i < len(r.M.Skipped); i++ { //nolint:intrange // the list grows meanwhile
		arm := r.M.Skipped[i]
		file := arm.Span.File
		if _, known := marks[file]; !known {
			marks[file] = r.Marks(file, ofTools)
		}
		if slices.ContainsFunc(marks[file], arm.Span.Contains) &&
			!slices.ContainsFunc(r.definitions, func(d *Definition) bool { return arm.Span.Contains(d.Site) }) {
			r.entry++
			r.M.Force(arm, phase)
		}
	}
}

// enterUncalled enters the functions that have one of the markers, each through its
// outermost caller, so that it gets the arguments that it would really get.
func (r *Registry) enterUncalled(phase eval.Phase, markers *needles.Set) {
	index := r.NewFunctionIndex()
	var marks []model.Span
	for scanned, progress := 0, true; progress; {
		for ; scanned < len(r.M.Modules); scanned++ {
			marks = append(marks, r.Marks(r.M.Modules[scanned].Code.File, markers)...)
		}
		progress = false
		for _, mark := range marks {
			for fn := index.Waiting(mark); fn != nil; fn = index.Waiting(mark) {
				r.entry++
				r.M.Enter(index.outermostCaller(fn), phase)
				progress = true
			}
		}
	}
}

// Markers returns the texts in some sections of the table, ready to be searched for.
func Markers(sections ...string) *needles.Set { return needles.New(listedIn(sections)...) }

func listedIn(sections []string) (texts []string) {
	for _, section := range sections {
		texts = append(texts, Listed(section)...)
	}
	return texts
}

// markers is Markers with the calls of the frameworks that were taught.
func (r *Registry) markers(sections ...string) *needles.Set {
	texts := listedIn(sections)
	for _, row := range r.Taught {
		if !strings.HasPrefix(row.Attributes[0], "role=") {
			continue
		}
		for _, name := range row.Names {
			if last := name[strings.LastIndexByte(name, '.')+1:]; !strings.ContainsAny(last, "*(") {
				texts = append(texts, last+"(", "."+last, "@"+last)
			}
		}
	}
	return needles.New(texts...)
}

// Marks returns the places in a file whose text suggests a registration.
func (r *Registry) Marks(file *model.File, wanted *needles.Set) []model.Span {
	var found []model.Span
	for marker, at := range wanted.In(file.Data) {
		if mark := (model.Span{File: file, Start: at, End: at + len(marker)}); !r.isInlined(mark) {
			found = append(found, mark)
		}
	}
	return found
}

// isInlined reports whether a place lies in a class that a bundler copied from a library.
func (r *Registry) isInlined(place model.Span) bool {
	return slices.ContainsFunc(r.Inlined, func(class model.Span) bool { return class.Contains(place) })
}

// HasShaped reports whether some object literal has the fields of a tool.
func (r *Registry) HasShaped() bool { return len(r.shaped) > 0 }

// A shapedObject is an object literal that has the fields of a tool.
type shapedObject struct {
	object *value.Object
	module *eval.Module
}

// Object implements eval.Models.
func (r *Registry) Object(object *value.Object) {
	if slices.ContainsFunc(object.Fields, func(f *value.Field) bool { return f.V.Is(value.Function) && r.IsHook(f.Name) }) {
		r.hooked = append(r.hooked, object)
	}
	if r.noteDescription(object.Get("description")); len(object.Fields) < 3 || object.Get("description") == nil || object.Get("name") == nil {
		return
	}
	has := func(section string) bool {
		return slices.ContainsFunc(Listed(section), func(name string) bool { return object.Get(name) != nil })
	}
	if has("schema-fields") && (has("handler-fields") || object.Get("inputSchema") != nil) && object.Get("name").Kind == value.Literal && object.Get("arguments") == nil {
		r.shaped = append(r.shaped, shapedObject{object, r.M.Module()})
	}
}

// acceptShaped takes tool-shaped objects for tools. It is the last resort, for
// a server whose registrations could not be followed.
func (r *Registry) acceptShaped(phase eval.Phase, s *Server) {
	for _, shaped := range r.shaped {
		r.M.Do(shaped.module, shaped.object.Span, phase, func() {
			d := r.NewDefinition(Tool, s, shaped.object.Span)
			r.ReadObject(d, shaped.object.Value())
			d.byShape, d.AlwaysArguments = true, true
			if d.Function = d.Function.Or(firstFunction(shaped.object)); d.Function == nil {
				d.Route = r.dispatcherFor(&Route{Kind: Tool, Server: s, Module: shaped.module})
			}
			r.Add(d)
		})
	}
}

// firstFunction returns the first function among the fields of an object that has a schema too, or nil.
func firstFunction(object *value.Object) *Value {
	if !slices.ContainsFunc(Listed("schema-fields"), func(name string) bool { return object.Get(name) != nil }) {
		return nil
	}
	for _, field := range object.Fields {
		if field.V.Is(value.Function) {
			return field.V
		}
	}
	return nil
}
