package drift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// The rules for a change in a definition.
const (
	reworded  = "drift/reworded"
	widened   = "drift/schema-widened"
	narrowed  = "drift/schema-narrowed"
	tightened = "drift/annotation-tightened"
)

// A change is one difference between two definitions.
type change struct {
	rule    string
	path    []string
	message string
	edit    edit
	// text is zero where no words changed.
	text model.Rewording
}

// spanIn finds the change in the definition as it was read from its file.
func (c change) spanIn(value *model.Value) model.Span {
	var span model.Span
	for _, key := range c.path {
		if value = value.Get(key); value == nil {
			return span
		}
		span = value.Span
	}
	text, end := value.AsText(), c.edit.start+len(c.edit.added)
	if c.edit.added != "" && end <= len(text.Value) && text.Value[c.edit.start:end] == c.edit.added {
		return text.SpanOf(c.edit.start, end)
	}
	return span
}

// A differ collects changes. Whatever it cannot show to be a narrowing is reported as more.
type differ struct{ changes []change }

func compareDefinitions(old, current *model.Value) []change {
	var d differ
	eachKey(nil, old, current, func(path []string, old, current *model.Value) {
		switch path[0] {
		case "inputSchema", "input_schema", "parameters":
			d.schema(path, old, current)
		case "annotations":
			d.annotations(path, old, current)
		default:
			d.plain(path, old, current)
		}
	})
	return d.changes
}

// eachKey visits the keys of two objects, with nil for a side that lacks one.
// The repeats of a key are paired in order.
func eachKey(path []string, old, current *model.Value, visit func(path []string, old, current *model.Value)) {
	before := map[string][]*model.Value{}
	for _, member := range old.Fields() {
		before[member.Key.Value] = append(before[member.Key.Value], member.Value)
	}
	take := func(key string) (value *model.Value) {
		if left := before[key]; len(left) > 0 {
			value, before[key] = left[0], left[1:]
		}
		return value
	}
	for _, member := range current.Fields() {
		visit(append(slices.Clip(path), member.Key.Value), take(member.Key.Value), member.Value)
	}
	for _, member := range old.Fields() {
		if value := take(member.Key.Value); value != nil {
			visit(append(slices.Clip(path), member.Key.Value), value, nil)
		}
	}
}

func (d *differ) add(rule string, path []string, what string) {
	d.changes = append(d.changes, change{rule: rule, path: path, message: label(path) + " " + what})
}

// label names a place briefly: `plot.maxLength`, not `inputSchema.properties.plot.maxLength`.
func label(path []string) string { return quote(place(path)) }

func place(path []string) string {
	if len(path) > 2 && path[1] == "properties" {
		path = path[2:]
	}
	return strings.Join(path, ".")
}

// plain compares values that the model reads and no validator does.
func (d *differ) plain(path []string, old, current *model.Value) {
	switch {
	case old.Is(model.Object) && current.Is(model.Object):
		eachKey(path, old, current, d.plain)
	case (old == nil || old.Is(model.String)) && (current == nil || current.Is(model.String)):
		if !sameWords(old.Str(), current.Str()) {
			e := compareText(old.Str(), current.Str())
			what := e.describe("gains", "loses", "says")
			if len(what) > longestQuote {
				what = "is reworded" // A part could mislead, and the whole goes with the finding.
			}
			d.changes = append(d.changes, change{reworded, path, label(path) + " " + what, e, model.Rewording{Label: place(path), Before: old.Str(), After: current.Str()}})
		}
	default:
		d.replaced(reworded, path, old, current)
	}
}

// modestHints are the values by which a tool promises to do less. Each hint's default is the other.
var modestHints = map[string]string{"readOnlyHint": "true", "idempotentHint": "true", "destructiveHint": "false", "openWorldHint": "false"}

// annotations takes a hint for tighter unless it withdraws a promise.
func (d *differ) annotations(path []string, old, current *model.Value) {
	if old != nil && !old.Is(model.Object) || current != nil && !current.Is(model.Object) {
		d.plain(path, old, current)
		return
	}
	eachKey(path, old, current, func(path []string, old, current *model.Value) {
		modest, isHint := modestHints[path[len(path)-1]]
		if isHint && (current == nil || current.Is(model.Bool)) && spell(old) != modest {
			d.replaced(tightened, path, old, current)
		} else {
			d.plain(path, old, current)
		}
	})
}

func (d *differ) replaced(rule string, path []string, old, current *model.Value) {
	before, after := spell(old), spell(current)
	switch {
	case before == after:
		return
	case old == nil:
		d.add(rule, path, "is set to "+quote(after))
	case current == nil:
		d.add(rule, path, "is gone and was "+quote(before))
	default:
		d.add(rule, path, "is "+quote(after)+" and was "+quote(before))
	}
	if max(len(before), len(after)) > longestQuote {
		d.changes[len(d.changes)-1].text = model.Rewording{Label: place(path), Before: before, After: after}
	}
}

func spell(value *model.Value) string {
	if value == nil {
		return ""
	}
	return string(lock.Form{Sorted: true}.JSON(value))
}

// schema compares subschemas, or lists of them.
func (d *differ) schema(path []string, old, current *model.Value) {
	switch {
	case old.Is(model.Object) && current.Is(model.Object):
		eachKey(path, old, current, func(path []string, before, after *model.Value) {
			d.keyword(path, before, after, current)
		})
	case old.Is(model.Array) && current.Is(model.Array) && len(old.Items) == len(current.Items):
		for i := range old.Items {
			d.schema(append(slices.Clip(path), strconv.Itoa(i)), old.Items[i], current.Items[i])
		}
	case spell(current) == "false":
		d.replaced(narrowed, path, old, current)
	default:
		d.replaced(widened, path, old, current)
	}
}

// keyword compares one keyword of the schema whose new version is parent.
func (d *differ) keyword(path []string, old, current, parent *model.Value) {
	switch key := path[len(path)-1]; key {
	case "properties", "$defs", "definitions", "patternProperties":
		eachKey(path, old, current, d.property)
	case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf":
		d.schema(path, old, current)
	case "required":
		d.required(path, old, current, parent)
	case "enum", "type":
		d.choices(path, old, current)
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties":
		d.constraint(path, old, current, isBelow(current, old))
	case "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties":
		d.constraint(path, old, current, isBelow(old, current))
	case "pattern", "format", "const", "multipleOf":
		d.constraint(path, old, current, false)
	case "$ref":
		d.replaced(widened, path, old, current)
	default:
		d.plain(path, old, current)
	}
}

func (d *differ) property(path []string, old, current *model.Value) {
	switch {
	case old == nil:
		d.add(widened, path, "is new")
		if words := current.Get("description").Str(); words != "" {
			d.changes[len(d.changes)-1].text = model.Rewording{Label: place(path) + ".description", After: words}
		}
	case current == nil:
		d.add(narrowed, path, "is gone")
	default:
		d.schema(path, old, current)
	}
}

func (d *differ) required(path []string, old, current, parent *model.Value) {
	remaining := map[string]bool{}
	for _, member := range parent.Get("properties").Fields() {
		remaining[strconv.Quote(member.Key.Value)] = true
	}
	before, after := members(old), members(current)
	if freed := slices.DeleteFunc(missing(before, after), func(name string) bool { return !remaining[name] }); len(freed) > 0 {
		d.add(widened, path, "loses "+quote(strings.Join(freed, ", ")))
	}
	// A name that is no property constrains nothing that the model can send: it is only words.
	for _, name := range missing(after, before) {
		if remaining[name] {
			d.add(narrowed, path, "gains "+quote(name))
		} else {
			d.add(reworded, path, "gains "+quote(name))
		}
	}
}

func (d *differ) choices(path []string, old, current *model.Value) {
	if old == nil || current == nil {
		d.constraint(path, old, current, false)
		return
	}
	before, after := members(old), members(current)
	if gained := missing(after, before); len(gained) > 0 {
		d.add(widened, path, "gains "+quote(strings.Join(gained, ", ")))
	} else if lost := missing(before, after); len(lost) > 0 {
		d.add(narrowed, path, "loses "+quote(strings.Join(lost, ", ")))
	}
}

// constraint compares a keyword that restricts a value. A new one narrows, unless
// it holds prose: the model reads a pattern or a constant as it does a description.
func (d *differ) constraint(path []string, old, current *model.Value, tighter bool) {
	const longestPlain = 200 // bytes
	switch text := spell(current); {
	case old == nil && (strings.Count(text, " ") > 1 || len(text) > longestPlain):
		d.replaced(reworded, path, old, current)
	case old == nil || tighter:
		d.replaced(narrowed, path, old, current)
	default:
		d.replaced(widened, path, old, current)
	}
}

// members spells the items of a list, or a lone value.
func members(value *model.Value) []string {
	if value != nil && !value.Is(model.Array) {
		return []string{spell(value)}
	}
	var items []string
	for _, item := range value.Elements() {
		items = append(items, spell(item))
	}
	return items
}

// isBelow reports whether both are numbers, and a is no greater than b.
func isBelow(a, b *model.Value) bool {
	x, errA := strconv.ParseFloat(spell(a), 64)
	y, errB := strconv.ParseFloat(spell(b), 64)
	return errA == nil && errB == nil && x <= y
}
