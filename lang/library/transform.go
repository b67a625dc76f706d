package library

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func transformSyntax(m *eval.Machine, name string, site *value.Site) *Value {
	tree := site.Arg(0)
	if !tree.HasArgument() || slices.ContainsFunc(tree.Taints, guard.IsEachNode) {
		return nil
	}
	node := value.Cut(value.Derive(value.Anything, 0, tree), guard.NodeKey)
	if name == "walk" {
		nodes := m.NewList(site.Span, node)
		nodes.Obj.Inexact = true
		return nodes
	}
	for _, hook := range [...]string{"visit", "generic_visit"} {
		own := m.SpecialMethod(site.Recv.Or(value.Any), hook, site.Span)
		// A fallback that always raises lets only the nodes with a method of their own pass.
		if own != nil && m.Validated(func() *Value { return m.Call(own, value.Positional(node), site.Span) }) == nil {
			m.Holds(m.Prover().NodeTest(node, site.Span))
		}
	}
	return nil
}

// transform computes what a call gives, by the word of its row. The words are
// explained in the values.txt tables. It returns nil to leave the result unknown.
func transform(m *eval.Machine, word string, site *value.Site) *Value {
	family, name, _ := strings.Cut(word, ":")
	switch family {
	case "text":
		return transformText(m, name, site)
	case "path":
		return transformPath(m, name, site)
	case "url":
		return transformURL(m, name, site)
	case "list":
		return transformList(m, name, site)
	case "object":
		return transformObject(m, name, site)
	case "function":
		return transformFunction(m, name, site)
	case "regex":
		return transformRegex(m, name, site)
	case "syntax":
		return transformSyntax(m, name, site)
	case "file":
		return transformFile(m, name, site)
	}
	return transformPlain(m, word, site)
}

func transformPlain(m *eval.Machine, word string, site *value.Site) *Value {
	v := site.Arg(0)
	switch word {
	case "same":
		return v
	case "second":
		return site.Arg(1)
	case "self":
		return site.Recv
	case "bound":
		if bindsOptions(site) {
			return &Value{Name: site.Name.Call(), Made: &value.Made{From: site.Callee, Args: site.Args, Span: site.Span, Call: true}}
		}
	case "undefined":
		return value.Undefined
	case "exit":
		m.Throw()
		return value.Undefined
	case "assert":
		m.Branch(v, site.Span, eval.Nothing, func() *Value { m.Throw(); return nil })
		return value.Undefined
	case "boolean":
		return m.ToBool(v)
	case "length":
		return m.Length(v)
	case "number":
		return toNumber(m, site)
	case "is-number", "is-not-number":
		return m.NegatedUnless(word == "is-number", m.Prover().Passes(v, guard.Numeric))
	case "minimum":
		if slices.ContainsFunc(site.Args.List, func(arg *Value) bool { return !arg.HasArgument() }) && len(site.Args.List) > 1 {
			return value.Assure(guard.AsNumber(site.Args.List...), value.Harmless)
		}
		return guard.AsNumber(site.Args.List...)
	case "parsed":
		parses(m, v, value.Harmless)
		return value.Assure(Result(site), value.Harmless)
	case "digest":
		taints := value.Shadows(value.DeepTaints(append(site.Args.Values(), site.Recv)...))
		if !site.Name.Imported {
			return value.Tainted(value.Anything, taints)
		}
		// The name lets its methods find their rows.
		return &Value{Name: site.Name.Call(), Taints: taints, Made: &value.Made{From: site.Callee, Span: site.Span, Call: true}}
	case "absorb":
		builtin.Absorb(m, site.Recv, site.Args.Values()...)
		return site.Recv
	case "import":
		return m.ImportValue(v, site.Span)
	case "require":
		return m.LibraryValue(m.Name("require"))
	}
	return nil
}

func toNumber(m *eval.Machine, site *value.Site) *Value {
	v := site.Arg(0)
	switch name := site.Name.Last; {
	case !slices.ContainsFunc(site.Args.List, (*Value).HasArgument):
		if text, ok := v.Str(); ok {
			return value.ParseNumber(text)
		}
		if v.Kind == value.Number {
			return v
		}
	case eval.IsListed("strict-numbers", name):
		parses(m, v, guard.Numeric)
	case strings.HasPrefix(name, "parse") && slices.ContainsFunc(v.Taints, value.HoldsAll):
		// It reads the digits at the start, whatever follows them.
		return value.WithView(guard.AsNumber(v), value.Fragment)
	}
	return guard.AsNumber(site.Args.List...)
}

// parses notes a conversion that raises for any text that it cannot read.
func parses(m *eval.Machine, v *Value, proved value.Assurance) {
	if v.HasArgument() {
		m.Learn(m.Prover().Passes(v, proved).Proof.Of(true).Facts)
	}
}

func transformRegex(m *eval.Machine, name string, site *value.Site) *Value {
	source := site.Arg(0)
	if text, ok := source.Str(); ok {
		flags, _ := site.Arg(1).Str()
		if name != "new" {
			flags = pythonFlags(site.Args)
		}
		source = m.NewPattern(text, flags, site.Span)
	}
	switch {
	case (name == "compile" || name == "new") && source.Kind == value.Ref:
		return source
	case name == "compile" || name == "new":
		return nil
	case name == "sub":
		return builtin.Replace(m, site.Args.Either(2, "string").Or(value.Any), source, site.Arg(1), true, site.Span)
	case !source.Is(value.Pattern):
		return builtin.Match(m, nil, site.Arg(1), guard.Anywhere, site.Span)
	}
	return builtin.PatternMethod(m, &eval.Method{Recv: source, Name: name, Args: value.Positional(site.Args.Either(1, "string").Or(value.Any)), Span: site.Span})
}

func pythonFlags(args value.Args) (flags string) {
	for _, arg := range args.Values() {
		if arg.IsLibrary() && arg.Name.Module == "re" && arg.Name.Last != "" {
			flags += strings.ToLower(strings.Replace(arg.Name.Last, "VERBOSE", "X", 1)[:1])
		}
	}
	return flags
}
