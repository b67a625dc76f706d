package irtest

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// optional lists the fields of type Node or []Node that may hold nil.
const optional = " Slice.Low Slice.High Slice.Step Assign.Type Yield.X Entry.Key List.Items While.Test Return.X Throw.X " +
	"Case.Test Catch.Type Catch.Target Code.Returns Param.Default Param.Type Member.Key Member.Value Member.Type "

// Check lowers every function, calls visit with each node and its depth, and
// reports where the module breaks the promises of the IR: a variable outside
// its frame or sharing a slot, a missing node, a position outside the file.
func Check(module *ir.Module, visit func(node ir.Node, depth int)) error {
	c := checker{size: len(module.File.Data), visit: visit, seen: map[ir.Node]bool{}}
	c.value(reflect.ValueOf(module.Body), "Module.Body")
	for _, gap := range module.Gaps {
		c.position(gap.Span.Start, gap.Span.End)
	}
	return errors.Join(c.problems...)
}

type checker struct {
	size, depth int
	visit       func(ir.Node, int)
	seen        map[ir.Node]bool // nodes may be shared
	frames      [][]string       // the name in each slot, innermost frame last
	problems    []error
}

func (c *checker) failf(format string, args ...any) {
	c.problems = append(c.problems, fmt.Errorf(format, args...))
}

func (c *checker) position(start, end int) {
	if start < 0 || start > end || end > c.size {
		c.failf("the position [%d, %d) is not in the file", start, end)
	}
}

func (c *checker) value(value reflect.Value, field string) {
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !value.IsNil() {
			c.node(value.Interface().(ir.Node))
		} else if value.Kind() == reflect.Interface && !strings.Contains(optional, " "+field+" ") {
			c.failf("%s is nil", field)
		}
	case reflect.Slice:
		for i := range value.Len() {
			c.value(value.Index(i), field)
		}
	case reflect.Struct:
		c.fields(value)
	default:
	}
}

// fields checks a struct. Its Slots, if they make a frame, hold for all but Bases, Keywords and X.
func (c *checker) fields(value reflect.Value) {
	kind, outside := value.Type().Name(), c.frames
	inside := outside
	if slots := value.FieldByName("Slots"); slots.IsValid() && (slots.Int() > 0 || kind != "Block" && kind != "ForEach") {
		inside = append(inside, make([]string, slots.Int()))
	}
	for field, content := range value.Fields() {
		if !field.IsExported() || field.Name == "Meaning" {
			continue
		}
		c.frames = inside[:len(inside):len(inside)]
		if field.Name == "Bases" || field.Name == "Keywords" || field.Name == "X" {
			c.frames = outside[:len(outside):len(outside)]
		}
		c.value(content, kind+"."+field.Name)
	}
	c.frames = outside
}

func (c *checker) node(node ir.Node) {
	if c.seen[node] {
		return
	}
	c.seen[node] = true
	c.depth++
	defer func() { c.depth-- }()
	c.position(int(node.Range().Start), int(node.Range().End))
	if c.visit != nil {
		c.visit(node, c.depth)
	}
	switch node := node.(type) {
	case *ir.Name:
		c.variable(node)
	case *ir.Str:
		for _, segment := range node.Text.Segments {
			c.position(segment.Span.Start, segment.Span.End)
		}
	case *ir.Func:
		c.fields(reflect.ValueOf(node.Code()).Elem())
	default:
		c.fields(reflect.ValueOf(node).Elem())
	}
}

func (c *checker) variable(name *ir.Name) {
	if name.Slot == ir.Global {
		return
	}
	level := len(c.frames) - 1 - int(name.Depth)
	if level < 0 || int(name.Slot) >= len(c.frames[level]) {
		c.failf("%s at %d is outside its frame", name.Name, name.Start)
		return
	}
	holder := &c.frames[level][name.Slot]
	if *holder != "" && *holder != name.Name {
		c.failf("%s at %d shares a slot with %s", name.Name, name.Start, *holder)
	}
	*holder = name.Name
}
