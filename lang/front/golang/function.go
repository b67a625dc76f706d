package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// A function is what the statements of one body need to know of it.
type function struct {
	results []*semantics.Type
	// named are the results that have names.
	named []*ast.Ident
	// fails is true where the last result is an error, and sends where the body sends on a channel.
	fails, sends bool
	// given names its parameters, and those of the function around it.
	given []string
	// jumps holds the labels that a goto or a continue names.
	jumps map[string]token.Token
}

// maxGiven bounds the names that a function takes over from the one around it.
const maxGiven = 32

// A change is a way in which a variable's value is changed in place. Structs and
// slices are objects to the evaluator, so only such variables need a copy of their own.
type change uint8

const (
	fieldStored change = 1 << iota
	appendedTo
)

func changedIn(root ast.Node) map[string]change {
	changed := map[string]change{}
	for n := range ast.Preorder(root) {
		s, ok := n.(*ast.AssignStmt)
		if !ok {
			continue
		}
		for _, target := range s.Lhs {
			base := target
			for is[*ast.SelectorExpr](base) {
				base = base.(*ast.SelectorExpr).X
			}
			if base != target {
				changed[nameOf(base)] |= fieldStored
			} else if call := appendCall(s); call != nil && nameOf(call.Args[0]) == nameOf(target) {
				changed[nameOf(target)] |= appendedTo
			}
		}
	}
	delete(changed, "")
	return changed
}

func closure(pos ir.Pos, code *ir.Code) *ir.Func {
	return &ir.Func{Pos: pos, Lower: func() *ir.Code { return code }}
}

// functionOf lowers a function at once: which variables it sees depends on how far the code around it has got.
func (l lowerer) functionOf(pos ir.Pos, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) *ir.Func {
	inner := &function{jumps: map[string]token.Token{}, given: slices.Concat(namesOf(signature.Params), l.function.given[:min(len(l.function.given), maxGiven)])}
	l.scope, l.function, l.failed, l.leave, l.item = l.scope.Frame(), inner, nil, nil, nil
	ast.Inspect(body, func(n ast.Node) bool {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Label != nil && jump.Tok != token.BREAK && l.function.jumps[jump.Label.Name] != token.GOTO {
			l.function.jumps[jump.Label.Name] = jump.Tok
		}
		l.function.sends = l.function.sends || is[*ast.SendStmt](n)
		return !is[*ast.FuncLit](n)
	})
	code := &ir.Code{}
	// A parameter's name does not hide a package from the types that follow it.
	outer := l
	outer.scope = l.scope.Beside()
	eachField(func(name *ast.Ident, field *ast.Field) {
		code.Params = append(code.Params, l.parameter(name, field, outer.typeOf(field.Type)))
	}, receiver, signature.Params)
	eachField(func(name *ast.Ident, field *ast.Field) {
		t := outer.typeOf(field.Type)
		l.function.results, l.function.fails = append(l.function.results, t), nameOf(field.Type) == "error"
		if name != nil {
			l.function.named = append(l.function.named, name)
			code.Body = append(code.Body, assign(l.pos(name), l.declare(name), zero(l.pos(name), t)))
		}
	}, signature.Results)
	code.Body = append(code.Body, l.statements(body.List)...)
	code.Slots = l.scope.Slots()
	return closure(pos, code)
}

// literalFunction notes the function that a closure wraps, if it wraps one.
func (l lowerer) literalFunction(e *ast.FuncLit) ir.Node {
	fn := l.functionOf(l.pos(e), nil, e.Type, e.Body)
	if wrapped := l.wrappedBy(e); wrapped != nil {
		return passing("wrapper", semantics.Wrapper, fn, l.expr(wrapped))
	}
	return fn
}

// wrappedBy returns the one function that a closure hands its call on to, as a middleware does to the next handler, or nil.
func (l lowerer) wrappedBy(e *ast.FuncLit) (wrapped ast.Expr) {
	own, several := namesOf(e.Type.Params), false
	if len(own) < 2 {
		return nil
	}
	ast.Inspect(e.Body, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			if next := l.nextHandler(call, own); next != nil {
				wrapped, several = next, several || wrapped != nil && l.text(wrapped) != l.text(next)
			}
		}
		return !is[*ast.FuncLit](n)
	})
	if several {
		return nil
	}
	return wrapped
}

// nextHandler returns the callee of a call that passes on a closure's context: to a function that the
// code around it was given, or with the request to any of its variables. It returns nil for any other call.
func (l lowerer) nextHandler(call *ast.CallExpr, own []string) ast.Expr {
	passes := func(name string) bool {
		return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return nameOf(arg) == name })
	}
	variable := call.Fun
	selector, isMember := call.Fun.(*ast.SelectorExpr)
	if isMember {
		variable = selector.X
	}
	switch name := nameOf(variable); {
	case !l.isLocal(name) || slices.Contains(own, name):
	case isMember && selector.Sel.Name == "Call" && len(call.Args) == 1: // by reflection
		return variable
	case passes(own[0]) && (passes(own[1]) || !isMember && len(call.Args) >= len(own) && slices.Contains(l.function.given, name)):
		return call.Fun
	}
	return nil
}

// namesOf returns the name of each field of a list, or "" for one that has none.
func namesOf(list *ast.FieldList) (names []string) {
	eachField(func(name *ast.Ident, _ *ast.Field) {
		names = append(names, cmp.Or(name, &ast.Ident{}).Name)
	}, list)
	return names
}

// eachField visits each name of some lists, and nil for a field that has none.
func eachField(visit func(*ast.Ident, *ast.Field), lists ...*ast.FieldList) {
	for _, list := range lists {
		for i := 0; list != nil && i < len(list.List); i++ {
			field := list.List[i]
			if len(field.Names) == 0 {
				visit(nil, field)
			}
			for _, name := range field.Names {
				visit(name, field)
			}
		}
	}
}

func (l lowerer) parameter(name *ast.Ident, field *ast.Field, t *semantics.Type) ir.Param {
	param := ir.Param{Pos: l.pos(field)}
	if name == nil {
		param.Target = l.temporary("parameter", param.Pos)
	} else {
		param.Pos, param.Name, param.Target = l.pos(name), name.Name, l.declare(name)
	}
	if is[*ast.Ellipsis](field.Type) {
		param.Kind = ir.RestList
	} else {
		param.Type = primitive(l.pos(field.Type), "parameter", semantics.Parameter(t, l.changed[param.Name] != 0))
	}
	return param
}

func zero(pos ir.Pos, t *semantics.Type) ir.Node {
	return primitive(before(pos), "zero", semantics.Zero(t))
}

func (l lowerer) returnOf(s *ast.ReturnStmt) ir.Node {
	f, pos, given := l.function, l.pos(s), s.Results
	if len(given) == 0 {
		for _, name := range f.named {
			given = append(given, name)
		}
	}
	results := l.values(given)
	switch {
	case len(results) == 0:
		return &ir.Return{Pos: pos}
	case len(results) != len(f.results):
		return &ir.Return{Pos: pos, X: results[0]}
	}
	last := len(results) - 1
	for i, t := range f.results {
		switch {
		case f.fails && i == last && l.isFailure(given[i]):
			results[i] = passing("failure", semantics.Failure, results[i])
		case isNode[*ir.None](results[i]):
		case f.fails && i == last:
			results[i] = passing("error", semantics.Error, results[i])
		case t.Kind == semantics.Named || t.Kind == semantics.Pointer:
			results[i] = passing("as", semantics.As(t), results[i])
		}
	}
	if last == 0 {
		return &ir.Return{Pos: pos, X: results[0]}
	}
	placeholders := f.fails && nameOf(given[last]) != "nil" && !slices.ContainsFunc(given[:last], func(e ast.Expr) bool { return !isZero(e) })
	return &ir.Return{Pos: pos, X: primitive(l.between(s.Pos()+1, s.End()), "results", semantics.Results(placeholders), results...)}
}

// isFailure reports whether an error is, or wraps, the variable that is known not to be nil.
func (l lowerer) isFailure(e ast.Expr) bool {
	isKnown := func(e ast.Expr) bool { return l.failed != nil && *l.failed != "" && nameOf(e) == *l.failed }
	if call, ok := e.(*ast.CallExpr); ok {
		return l.packageOf(call.Fun) != "" && slices.ContainsFunc(call.Args, isKnown)
	}
	return isKnown(e)
}

// isZero reports whether an expression spells out the zero value of its type.
func isZero(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Value == `""` || e.Value == "0"
	case *ast.CompositeLit:
		return len(e.Elts) == 0
	}
	return nameOf(e) == "nil" || nameOf(e) == "false"
}
