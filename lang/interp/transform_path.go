package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

const pathObject = "pathlib.Path()"

func isPathObject(v *Value) bool {
	return slices.ContainsFunc(v.Choices(), func(choice *Value) bool { return choice.Name != nil && choice.Name.Text == pathObject })
}

func (m *Machine) asPathObject(v *Value) *Value {
	m.root().Import("pathlib")
	return named(asText(v), m.Name(pathObject))
}

// withView returns text in which each argument is seen in another way. A base name stays one.
func withView(v *Value, view value.View) *Value {
	return asText(v).Retaint(func(t *value.Taint) *value.Taint {
		if !t.Direct() {
			return t
		}
		return t.As(view, 0)
	})
}

// resolved returns a path with ".." resolved against a folder. An absolute one starts with a slash, and ends with none.
func resolved(v *Value, absolute bool) *Value {
	parts := v.Pieces()
	if text, _ := parts[len(parts)-1].Str(); absolute && strings.HasSuffix(text, "/") && (len(parts) > 1 || len(text) > 1) {
		v = value.Splice(append(slices.Clone(parts[:len(parts)-1]), value.OfText(parts[len(parts)-1].Text.Slice(0, len(text)-1)))...)
	}
	return asText(v).Retaint(func(t *value.Taint) *value.Taint {
		if !t.Direct() {
			return t
		}
		if t = t.As(value.Canonical, value.Rooted); absolute && t.Lacks&value.LeadingDash == 0 {
			t = t.Copy()
			t.Lacks |= value.LeadingDash
		}
		return t
	})
}

// fromRoot returns a canonical path, given its first segment. Nothing lies above "/", so there every ".." is used up.
func fromRoot(path, start *Value) *Value {
	if text, _ := start.Str(); text != "/" {
		return path
	}
	return assure(path, value.Assurance{Lacks: value.DotDot}).Retaint(func(t *value.Taint) *value.Taint {
		t = t.Copy()
		t.Marks &^= value.Rebased
		return t
	})
}

func (m *Machine) transformPath(name string, site *Site) *Value {
	result := m.pathResult(name, site)
	if result != nil && strings.HasPrefix(site.Name.Text, "pathlib.") && result.IsText() &&
		!slices.Contains([]string{"base", "extension", "text"}, name) {
		return m.asPathObject(result)
	}
	return result
}

func (m *Machine) pathResult(name string, site *Site) *Value {
	v, span := site.subject(), site.Span
	parts := site.Args.List
	if v == site.Recv {
		parts = append([]*Value{v}, parts...)
	}
	if site.Args.More != nil && len(site.Args.List) > 0 {
		parts = append(slices.Clone(parts[:len(parts)-1]), rejoined(site.Args.More, "/"))
	}
	switch name {
	case "text":
		return asText(v)
	case "join":
		return m.joinPath(span, true, parts...)
	case "join-below":
		if len(parts) == 1 {
			return withView(v, value.Canonical)
		}
		return fromRoot(resolved(m.joinPath(span, false, parts...), false), v)
	case "resolve":
		return fromRoot(resolved(m.joinPath(span, true, parts...), true), v)
	case "join-inside":
		confined := slices.Clone(parts)
		for i := 1; i < len(confined); i++ {
			confined[i] = assure(asText(confined[i]), value.Assurance{Safe: model.ClassPath})
		}
		return m.joinPath(span, false, confined...)
	case "real":
		return resolved(v, true)
	case "canonical":
		return fromRoot(withView(v, value.Canonical), v.Pieces()[0])
	case "relative":
		path, root := site.arg(0), site.Args.Either(1, "start").Or(value.Empty)
		if !m.Python() {
			path, root = root, path
		}
		return value.Derive(value.AString, 0, withView(besides(path, root), value.Relative), value.Tainted(value.AString, indirect(root.Taints)))
	case "common":
		return m.ancestors(value.Derive(value.AString, 0, site.arg(0)), value.Ancestor)
	case "common-text":
		return m.ancestors(value.Derive(value.AString, 0, site.arg(0)), value.Stem)
	case "parents":
		return m.ancestors(value.Derive(value.Anything, 0, v), value.Ancestor)
	case "parts":
		return m.piece(v, splitKey+"/")
	case "parse":
		base := m.baseOf(v, span)
		return m.NewObject(value.Record, span).Put("root", value.AnyString).Put("dir", m.folderOf(v, span)).
			Put("base", base).Put("name", base).Put("ext", m.pathResult("extension", site)).Value()
	case "parent-name":
		return value.OfString("..", span)
	case "folder":
		return m.folderOf(v, span)
	case "base":
		return m.baseOf(v, span)
	case "extension":
		return assure(withView(value.Derive(value.AString, 0, v), value.Extension), value.Assurance{Safe: model.ClassPath})
	case "split-extension":
		return m.NewList(span, asText(v), m.pathResult("extension", site))
	case "split":
		return m.NewList(span, m.folderOf(v, span), m.baseOf(v, span))
	case "home":
		return value.OfString("~", span)
	case "temp":
		return value.OfString("/tmp", span)
	case "temp-file":
		return m.tempFile(site)
	case "working":
		return value.OfString(".", span)
	case "separator":
		return value.OfString("/", span)
	}
	return m.pathTest(name, site)
}

func (m *Machine) pathTest(name string, site *Site) *Value {
	v, span := site.subject(), site.Span
	if name == "is-absolute" {
		return verdict(m.proof(v, func(t *value.Taint) (a, b value.Assurance) {
			if t.Marks&value.Rooted != 0 {
				return none, none
			}
			return value.Assurance{Lacks: value.LeadingDash}, value.Assurance{Lacks: value.LeadingSlash}
		}), v)
	}
	root := site.arg(0)
	if v != site.Recv {
		// A function of two paths resolves them itself.
		v, root = resolved(v, true), site.arg(1)
	}
	inside := m.proof(besides(v, root), func(t *value.Taint) (a, b value.Assurance) {
		if t.View == value.Canonical {
			return sufficient(model.ClassPath, span), none
		}
		return weak(model.ClassPath, model.NotCanonical, span), none
	})
	if name == "is-inside" {
		return verdict(inside, v)
	}
	// relative_to raises where the path lies outside.
	m.facts = m.facts.And(inside.Of(true).Facts)
	return value.Derive(value.AString, 0, v)
}

func (m *Machine) tempFile(site *Site) *Value {
	name := value.Splice(value.OfString("/tmp/", site.Span), value.AnyString)
	if site.Name.Last == "mkstemp" {
		return m.NewList(site.Span, value.AnyNumber, name)
	}
	if !strings.HasSuffix(site.Name.Last, "File") {
		return name
	}
	file := m.Result(site)
	file.Made.Fields = m.NewObject(value.Record, site.Span).Put("name", name)
	return file
}

func (m *Machine) ancestors(v *Value, view value.View) *Value {
	return v.Retaint(func(t *value.Taint) *value.Taint {
		if t.View == value.Canonical {
			return t.As(view, 0)
		}
		return t.As(value.Fragment, 0)
	})
}

// joinPath joins segments. With rebases, an absolute one drops those before it.
func (m *Machine) joinPath(span model.Span, rebases bool, segments ...*Value) *Value {
	var parts []*Value
	for i, segment := range segments {
		if segment = segment.Present(); segment == nil {
			continue
		}
		segment = asText(segment)
		if text, _ := segment.Pieces()[0].Str(); rebases && strings.HasPrefix(text, "/") {
			parts = nil
		}
		if i > 0 {
			segment = segment.Retaint(func(t *value.Taint) *value.Taint {
				if !rebases || !t.Direct() {
					return t
				}
				return t.As(min(t.View, value.Derived), value.Rebased)
			})
		}
		if len(parts) > 0 && !endsWithSeparator(parts[len(parts)-1]) {
			parts = append(parts, value.OfString("/", span))
		}
		parts = append(parts, segment)
	}
	return m.splice(span, parts...)
}

func (m *Machine) folderOf(v *Value, span model.Span) *Value {
	return asText(v).Map(func(choice *Value) *Value {
		parts := choice.Pieces()
		text, constant := parts[len(parts)-1].Str()
		if slash := strings.LastIndexByte(text, '/'); constant && slash >= 0 {
			return value.Splice(append(slices.Clone(parts[:len(parts)-1]), value.OfString(text[:slash], span))...)
		}
		if len(parts) == 1 && constant {
			return value.OfString(".", span)
		}
		return choice
	})
}

func (m *Machine) baseOf(v *Value, span model.Span) *Value {
	if text, ok := v.Str(); ok {
		return value.OfString(text[strings.LastIndexByte(text, '/')+1:], span)
	}
	base := asText(m.piece(withView(value.Derive(value.AString, 0, v), value.Fragment), "#base"))
	return assure(base, value.Assurance{Safe: model.ClassPath, Lacks: value.Characters("/")})
}
