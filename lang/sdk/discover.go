package sdk

import (
	"path"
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
	r.enterUncalled(phase)
	r.guess = 0
	r.readClasses(phase)
	if _, uses := r.dependencies["xmcp"]; uses {
		r.readModules(phase)
	}
	if !r.IsServer() {
		r.readHandwritten(phase)
	}
	if !r.IsServer() && !r.transport.IsZero() {
		r.servers = append(r.servers, &server{span: r.transport, certain: true})
		r.incomplete(r.transport, "messages are relayed here to a server whose source was not found")
	}
	r.enterLifespans(phase)
	r.enterHooks(phase)
	phase.Muted = true
	r.readLists(phase)
}

// enterSkipped runs the arms that hold a registration and never ran. A test that
// evaluation took for decided is far likelier a setting that it misjudged, and a
// tool too many is audited in vain where a tool too few is not audited.
func (r *Registry) enterSkipped(phase eval.Phase) {
	marks, ofTools := map[*model.File][]model.Span{}, markers("tool-markers")
	for i := 0; i < len(r.m.Skipped); i++ { //nolint:intrange // the list grows meanwhile
		arm := r.m.Skipped[i]
		file := arm.Span.File
		if _, known := marks[file]; !known {
			marks[file] = r.marks(file, ofTools)
		}
		if slices.ContainsFunc(marks[file], arm.Span.Contains) &&
			!slices.ContainsFunc(r.definitions, func(d *definition) bool { return arm.Span.Contains(d.site) }) {
			r.guess++
			r.m.Force(arm, phase)
		}
	}
}

// enterUncalled enters the functions that can register, each through its
// outermost caller, so that it gets the arguments that it would really get.
func (r *Registry) enterUncalled(phase eval.Phase) {
	index, ofAny := r.newIndex(), markers("tool-markers", "markers")
	var marks []model.Span
	for scanned, progress := 0, true; progress; {
		for ; scanned < len(r.m.Modules); scanned++ {
			marks = append(marks, r.marks(r.m.Modules[scanned].Code.File, ofAny)...)
		}
		progress = false
		for _, mark := range marks {
			for fn := index.waiting(mark); fn != nil; fn = index.waiting(mark) {
				r.guess++
				r.m.Enter(index.outermostCaller(fn), phase)
				progress = true
			}
		}
	}
}

// IsHook implements eval.Models.
func (r *Registry) IsHook(name string) bool { return slices.Contains(list("hooks"), name) }

// takesConnection reports whether a method has the parameters of an ASGI application, whatever they are called.
func (r *Registry) takesConnection(method *value.Value, phase eval.Phase) (takes bool) {
	const parameters = 4 // self, scope, receive, send
	if method.Is(value.Function) && eval.ModuleOf(method) != nil {
		r.m.Do(eval.ModuleOf(method), method.Obj.Span, phase, func() { takes = len(r.m.Signature(method)) == parameters })
	}
	return takes
}

// enterHooks enters the verifiers and middleware that only a framework calls.
func (r *Registry) enterHooks(phase eval.Phase) {
	for i := 0; i < len(r.m.Classes); i++ { //nolint:intrange // the list grows meanwhile
		class := r.m.Classes[i]
		for _, field := range class.Fields {
			isASGI := field.Name == "__call__" && r.takesConnection(field.V, phase)
			if isASGI || r.IsHook(field.Name) && (field.Name != "dispatch" && field.Name != "fetch" && field.Name != "call_tool" || len(eval.ForeignBases(class.Value())) > 0) {
				r.m.EnterHook(class.Value(), field.Name, phase)
			}
		}
	}
	for _, object := range r.hooked {
		for _, field := range object.Fields {
			if r.IsHook(field.Name) {
				r.m.EnterRequestHandler(field.V, field.Name, phase)
			}
		}
	}
}

// markers returns the texts in some sections of the table, ready to be searched for.
func markers(sections ...string) *needles.Set {
	var texts []string
	for _, section := range sections {
		texts = append(texts, list(section)...)
	}
	return needles.New(texts...)
}

// marks returns the places in a file whose text suggests a registration.
func (r *Registry) marks(file *model.File, wanted *needles.Set) []model.Span {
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
	return slices.ContainsFunc(r.inlined, func(class model.Span) bool { return class.Contains(place) })
}

func occurrences(text, part string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(part) {
			i := strings.Index(text[at:], part)
			if at += i; i < 0 || !yield(at) {
				return
			}
		}
	}
}

// A functionIndex finds the functions that have been made and not yet entered.
type functionIndex struct {
	m       *eval.Machine
	inlined func(model.Span) bool
	indexed int
	byFile  map[*model.File][]*value.Object
	// searched counts the bytes read in looking for callers.
	searched int
}

func (r *Registry) newIndex() *functionIndex {
	return &functionIndex{m: r.m, inlined: r.isInlined, byFile: map[*model.File][]*value.Object{}}
}

// waiting returns the innermost known function around a place, if it has not been entered.
func (x *functionIndex) waiting(place model.Span) *value.Object {
	inner := x.around(place)
	if inner == nil || x.m.Entered(inner) || x.inlined(inner.Span) {
		return nil
	}
	return inner
}

// around returns the innermost known function around a place, or nil.
func (x *functionIndex) around(place model.Span) *value.Object {
	for ; x.indexed < len(x.m.Functions); x.indexed++ {
		fn := x.m.Functions[x.indexed]
		x.byFile[fn.Span.File] = append(x.byFile[fn.Span.File], fn)
	}
	var inner *value.Object
	x.searched += len(x.byFile[place.File])
	for _, fn := range x.byFile[place.File] {
		if fn.Span.Contains(place) && (inner == nil || inner.Span.Contains(fn.Span)) {
			inner = fn
		}
	}
	return inner
}

// outermostCaller climbs from a function to the waiting ones that mention it.
func (x *functionIndex) outermostCaller(fn *value.Object) *value.Object {
	const maxClimb, maxSearched = 6, 1 << 29
	climbed := []*value.Object{fn}
	for len(climbed) <= maxClimb && x.searched < maxSearched {
		caller := x.caller(fn, climbed)
		if caller == nil {
			break
		}
		fn, climbed = caller, append(climbed, caller)
	}
	return fn
}

func (x *functionIndex) caller(fn *value.Object, not []*value.Object) *value.Object {
	name, _ := x.m.NameOf(fn.Value()).Str()
	if owner := eval.OwnerOf(fn); owner != nil && (name == "constructor" || name == "__init__") {
		name, _ = x.m.NameOf(owner).Str()
	}
	// A short or common name in another file is likelier to be another thing.
	const distinctive = 7
	for _, module := range x.m.Modules {
		file := module.Code.File
		if name == "" || file != fn.Span.File && len(name) < distinctive {
			continue
		}
		x.searched += len(file.Data)
		for at := range occurrences(file.Data, name) {
			end := at + len(name)
			if at > 0 && isWordByte(file.Data[at-1]) || end < len(file.Data) && isWordByte(file.Data[end]) {
				continue
			}
			if caller := x.waiting(model.Span{File: file, Start: at, End: end}); caller != nil && !slices.Contains(not, caller) && !x.isNamed(caller, name) {
				return caller
			}
		}
	}
	return nil
}

func (x *functionIndex) isNamed(fn *value.Object, name string) bool {
	own, _ := x.m.NameOf(fn.Value()).Str()
	return own == name
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// readClasses takes the subclasses that a framework instantiates by itself.
func (r *Registry) readClasses(phase eval.Phase) {
	for i := 0; i < len(r.m.Classes); i++ { //nolint:intrange // the list grows meanwhile
		class := r.m.Classes[i].Value()
		for _, base := range eval.ForeignBases(class) {
			if !r.isMCP(base.Name) {
				continue
			}
			module := eval.ModuleOf(class)
			if k, _, ok := methodOf("get" + base.Name.Last); ok && slices.Contains(list("found-classes"), base.Name.Last) {
				r.m.Do(module, class.Obj.Span, phase, func() { r.readClass(class, base, k) })
			} else if init := class.Obj.Get("init"); init.Is(value.Function) && !r.m.Entered(init.Obj) {
				r.m.Enter(init.Obj, phase)
			}
		}
	}
}

func (r *Registry) readClass(class, base *Value, k kind) {
	d := r.newDefinition(k, nil, class.Obj.Span)
	r.readObject(d, r.m.Example(class))
	// A class with no name is a base for the others.
	if d.name != nil {
		d.server, d.alwaysArguments, d.span = r.serverOf(base, &value.Site{Name: base.Name, Span: d.span}), true, class.Obj.Span
		r.add(d)
	}
}

// readModules takes the files of xmcp's folders, each of which exports one definition.
func (r *Registry) readModules(phase eval.Phase) {
	for _, module := range r.m.Modules {
		folder := "/" + path.Dir(module.Place.File) + "/"
		for k, name := range [...]string{tool: "/tools/", prompt: "/prompts/", resource: "/resources/"} {
			if exports := module.Value(); strings.Contains(folder, name) && exports.Kind == value.Ref && exports.Obj.Get("default") != nil {
				r.m.Do(module, exports.Obj.Span, phase, func() { r.readModule(module, kind(k)) })
			}
		}
	}
}

func (r *Registry) readModule(module *eval.Module, k kind) {
	exports := module.Value()
	fn := r.m.Attribute(exports, "default")
	if !fn.Is(value.Function) {
		return
	}
	d := r.newDefinition(k, nil, fn.Obj.Span)
	if exports.Obj.Get("metadata") != nil {
		r.readObject(d, r.m.Attribute(exports, "metadata").Or(value.Any))
	}
	if d.schema = nil; exports.Obj.Get("schema") != nil {
		d.schema = r.m.Attribute(exports, "schema")
	}
	base := path.Base(module.Place.File)
	d.name = d.name.Or(value.OfString(strings.TrimSuffix(base, path.Ext(base)), fn.Obj.Span))
	d.fn, d.alwaysArguments = fn, true
	d.server = r.serverOf(nil, &value.Site{Name: r.m.Library("xmcp").Name, Span: d.span})
	r.add(d)
}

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
		return slices.ContainsFunc(list(section), func(name string) bool { return object.Get(name) != nil })
	}
	if has("schema-fields") && (has("handler-fields") || object.Get("inputSchema") != nil) && object.Get("name").Kind == value.Literal && object.Get("arguments") == nil {
		r.shaped = append(r.shaped, shapedObject{object, r.m.Module()})
	}
}

// acceptShaped takes tool-shaped objects for tools. It is the last resort, for
// a server whose registrations could not be followed.
func (r *Registry) acceptShaped(phase eval.Phase, s *server) {
	for _, shaped := range r.shaped {
		r.m.Do(shaped.module, shaped.object.Span, phase, func() {
			d := r.newDefinition(tool, s, shaped.object.Span)
			r.readObject(d, shaped.object.Value())
			d.byShape, d.alwaysArguments = true, true
			if d.fn = d.fn.Or(firstFunction(shaped.object)); d.fn == nil {
				d.route = r.dispatcherFor(&route{kind: tool, server: s, module: shaped.module})
			}
			r.add(d)
		})
	}
}

// firstFunction returns the first function among the fields of an object that has a schema too, or nil.
func firstFunction(object *value.Object) *Value {
	if !slices.ContainsFunc(list("schema-fields"), func(name string) bool { return object.Get(name) != nil }) {
		return nil
	}
	for _, field := range object.Fields {
		if field.V.Is(value.Function) {
			return field.V
		}
	}
	return nil
}
