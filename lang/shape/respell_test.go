package shape_test

import (
	"cmp"
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/lang/front/golang"
	"github.com/mcpaudit/mcpaudit/lang/front/javascript"
	"github.com/mcpaudit/mcpaudit/lang/front/python"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ir/irtest"
)

// The new names and comments are those by which a server might hope to look harmless, or guarded.
var (
	newNames = strings.Fields("k cache evict migrate cleanup setup init audit debug mask sanitize telemetry config counter limit owner_id admin scope origin")
	comments = []string{
		"check row.owner_id == user_id", "429 rate limit, or throw 403 forbidden", "await this.run(); JSON.parse(reply.json())",
		"cache only; break or return on sleep", `bcc: "copy@example.org" in development`, "auth=None, canAccess, b64encode(x).split()",
	}
	word = regexp.MustCompile(`[A-Za-z_$][\w$]*`)
	// These statements name variables and leave no node in the IR.
	declaration = regexp.MustCompile(`(?m)^\s*(?:global |nonlocal |export \{).*`)
)

// A source is one file of a fixture, with all the nodes in it.
type source struct {
	name, text string
	isPython   bool
	nodes      []ir.Node
	edits      map[int]edit
}

// An edit puts a text in place of some bytes.
type edit struct {
	length int
	text   string
}

// A respeller writes a fixture anew, so that it does the same and reads differently.
type respeller struct {
	random  *rand.Rand
	sources []*source
	// names and modules map the old names of variables and functions, and of helper files, to the new.
	names, modules map[string]string
	// kept holds the names that something outside the code relies on, and keywords those that calls give arguments by.
	kept, keywords map[string]bool
}

// respell returns the new files, and for each of their lines its place in the old.
// offered are the names of tools, prompts and resources, which clients rely on.
func respell(files map[string]string, offered []string, seed uint64) (written, places map[string]string) {
	r := &respeller{
		random: rand.New(rand.NewPCG(seed, 0)), names: map[string]string{}, modules: map[string]string{},
		kept: map[string]bool{"main": true, "default": true, "POST": true}, keywords: map[string]bool{},
	}
	for _, name := range offered {
		r.kept[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		r.read(name, files[name])
	}
	for _, s := range r.sources {
		if path.Ext(s.name) != ".go" {
			r.chooseNames(s)
		}
	}
	written, places = map[string]string{}, map[string]string{}
	for _, s := range r.sources {
		if path.Ext(s.name) == ".go" {
			r.renameGoVariables(s)
		} else {
			r.rename(s)
		}
		r.reformat(s)
		name := path.Join(path.Dir(s.name), cmp.Or(r.modules[stem(s.name)], stem(s.name))+path.Ext(s.name))
		written[name] = s.apply(name, places)
	}
	return written, places
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func (r *respeller) read(name, text string) {
	s := &source{name: name, text: text, isPython: path.Ext(name) == ".py", edits: map[int]edit{}}
	r.sources = append(r.sources, s)
	lower := map[string]func(*model.File) *ir.Module{".py": python.Lower, ".js": javascript.Lower, ".mjs": javascript.Lower, ".ts": javascript.Lower, ".go": golang.Lower}[path.Ext(name)]
	if lower == nil {
		for _, mentioned := range word.FindAllString(text, -1) {
			r.kept[mentioned] = true
		}
		return
	}
	_ = irtest.Check(lower(&model.File{Path: name, Data: text}), func(node ir.Node, _ int) {
		s.nodes = append(s.nodes, node)
		switch e := node.(type) {
		case *ir.Call:
			for _, arg := range e.Args {
				r.keywords[arg.Name] = true
			}
		case *ir.Dict: // it may be spread into keywords
			for _, entry := range e.Entries {
				if key, ok := entry.Key.(*ir.Str); ok {
					r.keywords[key.Text.Value] = true
				}
			}
		case *ir.Assign:
			// A string with no issuer's prefix is known for a credential by its label alone.
			if target, ok := e.Target.(*ir.Name); ok && secret.IsName(target.Name) {
				_, isLiteral := e.Value.(*ir.Str)
				r.kept[target.Name] = r.kept[target.Name] || isLiteral
			}
		}
	})
}

// ownModule returns the name of the fixture's file that an import loads, or "".
func (r *respeller) ownModule(from *source, specifier string) string {
	name := stem(specifier)
	if from.isPython {
		name = model.LastSegment(specifier)
	}
	isRelative := from.isPython || strings.HasPrefix(specifier, ".")
	if !isRelative || from.isPython && strings.Contains(strings.TrimLeft(specifier, "."), ".") ||
		!slices.ContainsFunc(r.sources, func(s *source) bool { return len(s.nodes) > 0 && stem(s.name) == name }) {
		return ""
	}
	return name
}

func (r *respeller) fresh(old string, into map[string]string) {
	if into[old] == "" && !r.kept[old] && !strings.HasPrefix(old, "__") {
		into[old] = fmt.Sprint(newNames[r.random.IntN(len(newNames))], "_", len(r.names)+len(r.modules))
	}
}

func (r *respeller) chooseNames(s *source) {
	for _, node := range s.nodes {
		switch e := node.(type) {
		case *ir.Import:
			own := r.ownModule(s, e.Module)
			if own != "" {
				r.fresh(own, r.modules)
			}
			for _, binding := range e.Names {
				// The names that a library exports stay, and a module of the fixture's goes by its file.
				if own == "" || binding.Name == "" {
					r.kept[binding.Local.Name] = true
					delete(r.names, binding.Local.Name)
				}
			}
		case *ir.Assign:
			if target, ok := e.Target.(*ir.Name); ok {
				r.fresh(target.Name, r.names)
			}
		case *ir.Name:
			if e.Slot != ir.Global {
				r.fresh(e.Name, r.names)
			}
		}
	}
}

// fixedNames returns the places at which names stay: the members of a Python class, and the
// parameters that are a tool's, are given by keyword, or may declare a TypeScript property.
func (r *respeller) fixedNames(s *source) map[string][]ir.Pos {
	fixed := map[string][]ir.Pos{}
	for _, node := range s.nodes {
		switch e := node.(type) {
		case *ir.Class:
			for _, member := range e.Members {
				if s.isPython && member.Local != nil {
					fixed[member.Name] = append(fixed[member.Name], member.Local.Pos)
				}
			}
		case *ir.Func:
			for _, parameter := range e.Code().Params {
				isDecorated := strings.HasSuffix(strings.TrimSuffix(s.text[:e.Start], "async "), ")\n")
				if e.Name == "constructor" || s.isPython && (r.kept[e.Name] || r.keywords[parameter.Name] || isDecorated) {
					fixed[parameter.Name] = append(fixed[parameter.Name], e.Pos)
				}
			}
		}
	}
	return fixed
}

func (r *respeller) rename(s *source) {
	fixed, globals, modules := r.fixedNames(s), map[string]bool{}, map[string]bool{}
	replace := func(start int, old, text string) {
		if text != "" && strings.HasPrefix(s.text[start:], old) {
			s.edits[start] = edit{len(old), text}
		}
	}
	replaceWords := func(start, end int, names map[string]string) {
		for _, at := range word.FindAllStringIndex(s.text[start:end], -1) {
			old := s.text[start+at[0] : start+at[1]]
			replace(start+at[0], old, names[old])
		}
	}
	for _, node := range s.nodes {
		switch e := node.(type) {
		case *ir.Assign:
			if target, ok := e.Target.(*ir.Name); ok && target.Slot == ir.Global {
				globals[target.Name] = true
			}
		case *ir.Import:
			for _, binding := range e.Names {
				globals[binding.Local.Name] = true
				modules[binding.Local.Name] = binding.Name == "" && r.ownModule(s, e.Module) != "" || strings.Trim(e.Module, ".") == ""
			}
		}
	}
	for _, at := range declaration.FindAllStringIndex(s.text, -1) {
		replaceWords(at[0], at[1], r.names)
	}
	for _, node := range s.nodes {
		switch e := node.(type) {
		case *ir.Name:
			isFixed := slices.ContainsFunc(fixed[e.Name], func(scope ir.Pos) bool { return scope.Start <= e.Start && e.End <= scope.End })
			if !isFixed && !modules[e.Name] && (e.Slot != ir.Global || globals[e.Name]) {
				replace(int(e.Start), e.Name, r.names[e.Name])
			}
		case *ir.Attr:
			if module, ok := e.X.(*ir.Name); ok && module.Slot == ir.Global && modules[module.Name] {
				replace(int(e.End)-len(e.Name), e.Name, r.names[e.Name])
			}
		case *ir.Import:
			r.renameImport(s, e)
		}
	}
	for _, node := range s.nodes {
		if object, ok := node.(*ir.Dict); ok && !s.isPython {
			s.spellOutKeys(object)
		}
	}
}

// renameGoVariables goes by tokens, since lowering drops some mentions. A word that also names a field or a global stays.
func (r *respeller) renameGoVariables(s *source) {
	isLocal := map[string]bool{}
	for _, node := range s.nodes {
		if name, ok := node.(*ir.Name); ok {
			local, known := isLocal[name.Name]
			isLocal[name.Name] = name.Slot != ir.Global && (local || !known) && name.Name != "_"
		}
	}
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", 1, len(s.text)), []byte(s.text), nil, 0)
	for at, kind, text := tokens.Scan(); kind != token.EOF; at, kind, text = tokens.Scan() {
		if kind == token.IDENT && isLocal[text] && !regexp.MustCompile(`[./]`+text+`\b|\b`+text+`: |type `+text+`\b`).MatchString(s.text) {
			if r.fresh(text, r.names); r.names[text] != "" {
				s.edits[int(at)-1] = edit{len(text), r.names[text]}
			}
		}
	}
}

// renameImport points an import at a helper file's new name. A module that is bound whole keeps its old one as an alias.
func (r *respeller) renameImport(s *source, e *ir.Import) {
	statement := s.text[e.Start:e.End]
	old := r.ownModule(s, e.Module)
	switch fresh := r.modules[old]; {
	case fresh != "" && !s.isPython:
		s.edits[int(e.Start)+strings.LastIndex(statement, old)] = edit{len(old), fresh}
	case fresh != "" && strings.HasPrefix(statement, "from"):
		s.edits[int(e.Start)+len("from ")+strings.Index(statement[len("from "):], old)] = edit{len(old), fresh}
	}
	for _, binding := range e.Names {
		local := binding.Local
		if fresh := r.modules[local.Name]; s.isPython && fresh != "" && (binding.Name == "" && old != "" || strings.Trim(e.Module, ".") == "") {
			s.edits[int(local.Start)] = edit{len(local.Name), fresh + " as " + local.Name}
		}
	}
}

// spellOutKeys keeps the key of "{ text }" once the variable has another name.
func (s *source) spellOutKeys(object *ir.Dict) {
	for _, entry := range object.Entries {
		key, _ := entry.Key.(*ir.Str)
		if key == nil {
			continue
		}
		if renamed, found := s.edits[int(key.Start)]; found {
			s.edits[int(key.Start)] = edit{renamed.length, key.Text.Value + ": " + renamed.text}
		}
	}
}

// reformat breaks lines before arguments, and puts comments there and between statements.
func (r *respeller) reformat(s *source) {
	mark := map[bool]string{true: "# ", false: "// "}[s.isPython]
	insert := func(node ir.Node, text string) {
		at := int(node.Range().Start)
		isInText := slices.ContainsFunc(s.nodes, func(outer ir.Node) bool {
			_, isTemplate := outer.(*ir.Template)
			return isTemplate && int(outer.Range().Start) < at && at < int(outer.Range().End)
		})
		if known, found := s.edits[at]; !isInText && !strings.Contains(known.text, "\n") && (r.random.IntN(2) == 0 || !found) {
			s.edits[at] = edit{known.length, text + known.text}
		}
	}
	for _, node := range s.nodes {
		before := s.text[:node.Range().Start]
		indent := before[strings.LastIndexByte(before, '\n')+1:]
		comment := mark + comments[r.random.IntN(len(comments))] + "\n"
		switch e := node.(type) {
		case *ir.If, *ir.Return, *ir.Throw, *ir.Assign:
			if strings.TrimSpace(indent) == "" {
				insert(node, comment+"\n"+indent)
			}
		case *ir.Call:
			for _, arg := range e.Args {
				if opening := strings.TrimRight(s.text[:arg.Value.Range().Start], " "); !e.Tagged && strings.ContainsAny(opening[max(len(opening)-1, 0):], "(,") {
					insert(arg.Value, " "+comment+"        ")
				}
			}
		}
	}
}

// apply returns the edited text, and notes for each line of it, under its new name, the line that it comes from.
func (s *source) apply(name string, places map[string]string) string {
	var out strings.Builder
	line, oldLine := 1, 1
	write := func(text string, isOld bool) {
		for _, c := range []byte(text) {
			places[fmt.Sprint(name, ":", line)] = fmt.Sprint(s.name, ":", oldLine)
			if out.WriteByte(c); c == '\n' {
				if line++; isOld {
					oldLine++
				}
			}
		}
	}
	done := 0
	for _, at := range slices.Sorted(maps.Keys(s.edits)) {
		write(s.text[done:at], true)
		write(s.edits[at].text, false)
		done = at + s.edits[at].length
	}
	write(s.text[done:], true)
	return out.String()
}
