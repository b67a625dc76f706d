package index

import "github.com/mcpaudit/mcpaudit/lang/calls"

// A symbol is a node of the call graph: a function, a variable that holds one, or the name of an attribute.
type symbol struct {
	mentions, mentionedBy []*symbol
	reaches, referenced   bool
	// isRead marks an attribute that some code reads, and isDefined one under which some code keeps a function.
	isRead, isDefined bool
}

func (s *symbol) mention(other *symbol) {
	if n := len(other.mentionedBy); n > 0 && other.mentionedBy[n-1] == s {
		return
	}
	s.mentions, other.mentionedBy = append(s.mentions, other), append(other.mentionedBy, s)
}

// link decides which methods are candidates, which functions reach a site, and which can be called.
func (x *Index) link() {
	methods := map[*calls.Name]*calls.Methods{}
	var holders, roots []*symbol
	for _, f := range x.Functions {
		root := f.Unit.Root
		if methods[root] == nil {
			methods[root] = root.SensitiveMethods()
		}
		if f.classify(methods[root]) {
			holders = append(holders, &f.symbol)
		}
		if f.Parent == nil {
			roots = append(roots, &f.symbol)
		}
	}
	// That a computed name may call any member says nothing of what a given call reaches.
	x.anyMethod.reaches, x.anyGlobal.reaches = true, true
	flood(holders, func(s *symbol) (*bool, []*symbol) { return &s.reaches, s.mentionedBy })
	flood(roots, func(s *symbol) (*bool, []*symbol) { return &s.referenced, s.mentions })
	for _, f := range x.Functions {
		for i := range f.Points {
			if p := &f.Points[i]; p.Kind == Harmless && p.callee != nil && p.callee.reaches {
				p.Kind = Caller
			}
		}
	}
}

// classify marks a function's candidates, and reports whether it holds a site
// or a telling candidate. A method that every dict has, such as get, tells
// nothing: the function is swept for it, but its callers are not.
func (f *Function) classify(methods *calls.Methods) (holds bool) {
	for i := range f.Points {
		p := &f.Points[i]
		switch {
		case !p.isMethod:
		case methods.Has(p.Name):
			p.Kind = Candidate
		case methods.Any && !p.callee.isDefined && !f.Unit.IsBuiltinMethod(p.Name):
			p.Kind = Computed
		}
		holds = holds || p.Kind == Site || p.Kind == Candidate && !f.Unit.IsBuiltinMethod(p.Name)
	}
	return holds
}

// flood sets a flag on the symbols, and on all that their edges lead to. It
// goes no further through one that had the flag at the start and is not among them.
func flood(from []*symbol, edges func(*symbol) (flag *bool, next []*symbol)) {
	for _, s := range from {
		flag, _ := edges(s)
		*flag = true
	}
	for len(from) > 0 {
		_, next := edges(from[len(from)-1])
		from = from[:len(from)-1]
		for _, s := range next {
			if flag, _ := edges(s); !*flag {
				*flag, from = true, append(from, s)
			}
		}
	}
}
