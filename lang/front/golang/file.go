package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// file lowers the top level. Its statements only declare: the last of them runs
// the package's initializers, once the other files have declared theirs.
func (l lowerer) file(syntax *ast.File) []ir.Node {
	clause := l.pos(syntax.Name)
	body := l.importAll([]ir.Node{primitive(clause, "package", semantics.JoinPackage(syntax.Name.Name))}, syntax.Imports)
	var functions []ir.Node
	for _, declaration := range syntax.Decls {
		switch d := declaration.(type) {
		case *ast.GenDecl:
			body = l.globals(body, d)
		case *ast.FuncDecl:
			functions = append(functions, l.declaredFunction(d))
		}
	}
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:linkname ") {
				l.gap(model.GapUnreadableCode, l.pos(comment), "go:linkname binds a name here to code that its source does not show")
			}
		}
	}
	return append(append(body, functions...), primitive(clause, "start", semantics.StartPackage))
}

// importAll binds each package to a global that is named for its path, since the files of a package share their globals.
func (l lowerer) importAll(body []ir.Node, imports []*ast.ImportSpec) []ir.Node {
	certain := map[string]bool{}
	for _, spec := range imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		name := semantics.LikelyName(path)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if path == "C" {
			l.gap(model.GapUnreadableCode, l.pos(spec), "this file calls C code through cgo")
		}
		if !certain[name] {
			l.imports[name], certain[name] = path, spec.Name != nil || semantics.IsStandard(path)
		}
		local := l.scope.Resolve(semantics.ImportName(path), before(l.pos(spec)))
		body = append(body, &ir.Import{Pos: l.pos(spec), Module: path, Names: []ir.Binding{{Local: local}}, Star: name == "."})
	}
	return body
}

func (l lowerer) globals(body []ir.Node, d *ast.GenDecl) []ir.Node {
	for _, spec := range d.Specs {
		if s, ok := spec.(*ast.TypeSpec); ok {
			declared := l.withTypeParameters(s.TypeParams).typeOf(s.Type)
			member := ir.Member{Pos: l.pos(s), Name: semantics.TypeMember, Value: primitive(l.pos(s.Type), "type", semantics.Declared(declared, s.Assign.IsValid()))}
			body = append(body, l.class(s.Name, member))
		}
	}
	l.eachValue(d, func(l lowerer, s *ast.ValueSpec) {
		if initializer := l.initializer(d, s); initializer != nil {
			body = append(body, initializer)
		}
	})
	return body
}

// eachValue visits the variables or constants of a declaration. A constant without a value repeats the one before it.
func (l lowerer) eachValue(d *ast.GenDecl, visit func(lowerer, *ast.ValueSpec)) {
	var values []ast.Expr
	for i, spec := range d.Specs {
		s, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue
		}
		if len(s.Values) == 0 && d.Tok == token.CONST {
			s = &ast.ValueSpec{Names: s.Names, Values: values}
		}
		// Lowering a long expression for each of many names would take quadratic time.
		const longest = 200
		if values, l.iota = s.Values, i; len(values) > 0 && values[len(values)-1].End()-values[0].Pos() > longest {
			values = nil
		}
		visit(l, s)
	}
}

// initializer lowers some globals to a function that sets them, and that runs when one is first needed.
func (l lowerer) initializer(d *ast.GenDecl, s *ast.ValueSpec) ir.Node {
	var names []string
	for _, name := range s.Names {
		names = append(names, name.Name)
	}
	// "var _ I = &T{}" is only for the compiler.
	if slices.Equal(names, []string{"_"}) && !contains(s, is[*ast.CallExpr]) {
		return nil
	}
	pos := l.pos(s)
	if len(s.Values) == 1 && len(names) == 1 && is[*ast.BasicLit](s.Values[0]) {
		return assign(pos, l.declare(s.Names[0]), passing("either", semantics.Either(names[0]), l.expr(s.Values[0])))
	}
	l.scope, l.changed = l.scope.Frame(), changedIn(s)
	var body []ir.Node
	for i, v := range l.initialValues(&body, s) {
		if patterns := embedded(d.Doc, s.Doc); patterns != nil {
			v = primitive(pos, "embed", semantics.Embed(patterns, l.typeOf(s.Type)))
		}
		if names[i] == "_" {
			body = append(body, v)
		} else {
			body = append(body, assign(pos, l.scope.Resolve(names[i], l.pos(s.Names[i])), passing("either", semantics.Either(names[i]), v)))
		}
	}
	return primitive(before(pos), "initializer", semantics.Initializer(names), closure(pos, &ir.Code{Body: body, Slots: l.scope.Slots()}))
}

// embedded returns the patterns of the go:embed lines in some comments.
func embedded(docs ...*ast.CommentGroup) (patterns []string) {
	for _, doc := range docs {
		for i := 0; doc != nil && i < len(doc.List); i++ {
			if directive, ok := ast.ParseDirective(doc.List[i].Slash, doc.List[i].Text); ok && directive.Tool == "go" && directive.Name == "embed" {
				args, _ := directive.ParseArgs()
				for _, arg := range args {
					patterns = append(patterns, arg.Arg)
				}
			}
		}
	}
	return patterns
}

func (l lowerer) declaredFunction(d *ast.FuncDecl) ir.Node {
	pos := l.pos(d)
	if d.Body == nil {
		l.gap(model.GapUnreadableCode, pos, "this function has no body in Go, so its code is assembly or is linked in")
		return &ir.Unknown{Pos: pos}
	}
	l.changed = changedIn(d.Body)
	inner, owner := l.withTypeParameters(d.Type.TypeParams), (*ast.Ident)(nil)
	if d.Recv.NumFields() > 0 {
		inner, owner = inner.withReceiver(d.Recv.List[0].Type)
		inner.scope = inner.scope.Frame() // that of the class
	}
	fn := inner.functionOf(pos, d.Recv, d.Type, d.Body)
	fn.Name, fn.NamePos = d.Name.Name, l.pos(d.Name)
	switch {
	case owner != nil:
		return l.class(owner, ir.Member{Pos: pos, Name: fn.Name, Value: fn})
	case fn.Name == "init" || fn.Name == "main":
		return primitive(before(pos), fn.Name, semantics.Entry(fn.Name), fn)
	}
	return assign(pos, l.declare(d.Name), passing("either", semantics.Either(fn.Name), fn))
}

// class adds a member to the class that stands for a named type, whose methods may lie in any file.
func (l lowerer) class(name *ast.Ident, member ir.Member) ir.Node {
	class := &ir.Class{Pos: l.pos(name), Name: name.Name, NamePos: l.pos(name), Partial: true, Members: []ir.Member{member}}
	return assign(before(member.Pos), l.declare(name), class)
}
