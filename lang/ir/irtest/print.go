// Package irtest prints and checks the IR, for the tests of what makes and reads it.
package irtest

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Print shows a module with all its functions lowered. A node is its type and
// the fields that are set; a variable is name@depth.slot, or bare if global.
func Print(module *ir.Module) string {
	var text strings.Builder
	for _, node := range module.Body {
		text.WriteString(show(reflect.ValueOf(node)) + "\n")
	}
	for _, gap := range module.Gaps {
		fmt.Fprintf(&text, "gap at %.40q: %s\n", gap.Span.Source(), gap.Reason)
	}
	return text.String()
}

func show(value reflect.Value) string {
	switch x := value.Interface().(type) {
	case nil:
		return "nil"
	case string:
		return strconv.Quote(x)
	case *ir.Str:
		return strconv.Quote(x.Text.Value)
	case *ir.Number:
		return fmt.Sprint(x.Value)
	case *ir.Bool:
		return fmt.Sprint(x.Value)
	case *ir.Name:
		if x.Slot == ir.Global {
			return x.Name
		}
		return fmt.Sprintf("%s@%d.%d", x.Name, x.Depth, x.Slot)
	case *ir.Func:
		return group("(Func", append(fields(reflect.ValueOf(x).Elem()), fields(reflect.ValueOf(x.Code()).Elem())...), ")")
	case ir.Op:
		return strings.Fields("other ! neg pos typeof + - * / % ** | == < <= > >= in instanceof && || ??")[x]
	case ir.ParamKind:
		return strings.Fields("Positional KeywordOnly RestList RestDict")[x]
	case ir.MemberKind:
		return strings.Fields("Shared Static Instance Getter Statement")[x]
	}
	return showComposite(value)
}

func showComposite(value reflect.Value) string {
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		return show(value.Elem())
	case reflect.Struct:
		return group("("+value.Type().Name(), fields(value), ")")
	case reflect.Slice:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = show(value.Index(i))
		}
		return group("[", items, "]")
	default:
		return fmt.Sprint(value.Interface())
	}
}

// unlabelled lists the fields whose meaning is clear from their place.
const unlabelled = "X Y Op Fn Args Items Parts Operands Entries Target Value Name Kind"

func fields(node reflect.Value) (shown []string) {
	for field, value := range node.Fields() {
		switch kind := value.Kind(); {
		case !field.IsExported() || field.Type == reflect.TypeFor[ir.Pos]() || kind == reflect.Func || field.Name == "Meaning":
		case value.IsZero() || kind == reflect.Slice && value.Len() == 0:
		case kind == reflect.Bool:
			shown = append(shown, field.Name)
		case slices.Contains(strings.Fields(unlabelled), field.Name):
			shown = append(shown, show(value))
		default:
			shown = append(shown, field.Name+":"+show(value))
		}
	}
	return shown
}

// group puts items on one line if they fit, and otherwise each on its own.
func group(open string, items []string, end string) string {
	const width = 100
	line := strings.Join(items, " ")
	if len(line) > width || strings.Contains(line, "\n") {
		return open + strings.ReplaceAll("\n"+strings.Join(items, "\n"), "\n", "\n  ") + end
	}
	if open != "[" && line != "" {
		open += " "
	}
	return open + line + end
}
