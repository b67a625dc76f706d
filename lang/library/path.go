package library

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

const pathObject = "pathlib.Path()"

// IsPathObject reports whether a value may be an object that stands for a path.
func IsPathObject(v *Value) bool {
	return slices.ContainsFunc(v.Choices(), func(choice *Value) bool { return choice.Name != nil && choice.Name.Text == pathObject })
}

// AsPathObject returns text as such an object.
func AsPathObject(m *eval.Machine, v *Value) *Value {
	return value.Named(value.AsText(v), m.ImportedName(pathObject))
}

// resolved returns a path with ".." resolved against a folder. An absolute one starts with a slash, and ends with none.
func resolved(v *Value, absolute bool) *Value {
	parts := v.Pieces()
	if text, _ := parts[len(parts)-1].Str(); absolute && strings.HasSuffix(text, "/") && (len(parts) > 1 || len(text) > 1) {
		v = value.Splice(append(slices.Clone(parts[:len(parts)-1]), value.OfText(parts[len(parts)-1].Text.Slice(0, len(text)-1)))...)
	}
	return value.AsText(v).Retaint(func(t *value.Taint) *value.Taint {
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
	return value.Assure(path, value.Assurance{Lacks: value.DotDot}).Retaint(func(t *value.Taint) *value.Taint {
		t = t.Copy()
		t.Marks &^= value.Rebased
		return t
	})
}

func transformPath(m *eval.Machine, name string, site *value.Site) *Value {
	result := pathResult(m, name, site)
	if result != nil && strings.HasPrefix(site.Name.Text, "pathlib.") && result.IsText() &&
		!slices.Contains([]string{"base", "extension", "text"}, name) {
		return AsPathObject(m, result)
	}
	return result
}

func pathResult(m *eval.Machine, name string, site *value.Site) *Value {
	v, span := site.Subject(), site.Span
	parts := site.Args.List
	if v == site.Recv {
		parts = append([]*Value{v}, parts...)
	}
	if site.Args.More != nil && len(site.Args.List) > 0 {
		parts = append(slices.Clone(parts[:len(parts)-1]), value.Rejoined(site.Args.More, "/"))
	}
	switch name {
	case "text":
		return value.AsText(v)
	case "join":
		return JoinPath(m, span, true, parts...)
	case "join-below":
		if len(parts) == 1 {
			return value.WithView(v, value.Canonical)
		}
		return fromRoot(resolved(JoinPath(m, span, false, parts...), false), v)
	case "resolve":
		return fromRoot(resolved(JoinPath(m, span, true, parts...), true), v)
	case "join-inside":
		confined := slices.Clone(parts)
		for i := 1; i < len(confined); i++ {
			confined[i] = value.Assure(value.AsText(confined[i]), value.Assurance{Safe: model.ClassPath})
		}
		return JoinPath(m, span, false, confined...)
	case "real":
		return resolved(v, true)
	case "canonical":
		return fromRoot(value.WithView(v, value.Canonical), v.Pieces()[0])
	case "relative", "relative-to":
		path, root := site.Arg(0), site.Args.Either(1, "start").Or(value.Empty)
		if name == "relative-to" {
			path, root = root, path
		}
		return value.Derive(value.AString, 0, value.WithView(value.WithoutRoot(path, root), value.Relative), value.Tainted(value.AString, value.Shadows(root.Taints)))
	case "common":
		return ancestors(value.Derive(value.AString, 0, site.Arg(0)), value.Ancestor)
	case "common-text":
		return ancestors(value.Derive(value.AString, 0, site.Arg(0)), value.Stem)
	case "parents":
		return ancestors(value.Derive(value.Anything, 0, v), value.Ancestor)
	case "parts":
		return value.Cut(v, value.SplitKey+"/")
	case "parse":
		base := baseOf(v, span)
		return m.NewObject(value.Record, span).Put("root", value.AnyString).Put("dir", folderOf(v, span)).
			Put("base", base).Put("name", base).Put("ext", pathResult(m, "extension", site)).Value()
	case "parent-name":
		return value.OfString("..", span)
	case "folder":
		return folderOf(v, span)
	case "base":
		return baseOf(v, span)
	case "extension":
		return value.Assure(value.WithView(value.Derive(value.AString, 0, v), value.Extension), value.Assurance{Safe: model.ClassPath})
	case "split-extension":
		return m.NewList(span, value.AsText(v), pathResult(m, "extension", site))
	case "split":
		return m.NewList(span, folderOf(v, span), baseOf(v, span))
	case "home":
		return value.OfString("~", span)
	case "temp":
		return value.OfString("/tmp", span)
	case "temp-file":
		return tempFile(m, site)
	case "working":
		return value.OfString(".", span)
	case "separator":
		return value.OfString("/", span)
	}
	return pathTest(m, name, site)
}

func pathTest(m *eval.Machine, name string, site *value.Site) *Value {
	v, span := site.Subject(), site.Span
	if name == "is-absolute" {
		return value.Verdict(m.Prover().Proof(v, func(t *value.Taint) (a, b value.Assurance) {
			if t.Marks&value.Rooted != 0 {
				return guard.Nothing, guard.Nothing
			}
			return value.Assurance{Lacks: value.LeadingDash}, value.Assurance{Lacks: value.LeadingSlash}
		}), v)
	}
	root := site.Arg(0)
	if v != site.Recv {
		// A function of two paths resolves them itself.
		v, root = resolved(v, true), site.Arg(1)
	}
	inside := m.Prover().Proof(value.WithoutRoot(v, root), func(t *value.Taint) (a, b value.Assurance) {
		if t.View == value.Canonical {
			return guard.Sufficient(model.ClassPath, span), guard.Nothing
		}
		return guard.Weak(model.ClassPath, model.NotCanonical, span), guard.Nothing
	})
	if name == "is-inside" {
		return value.Verdict(inside, v)
	}
	// relative_to raises where the path lies outside.
	m.Learn(inside.Of(true).Facts)
	return value.Derive(value.AString, 0, v)
}

func tempFile(m *eval.Machine, site *value.Site) *Value {
	name := value.Splice(value.OfString("/tmp/", site.Span), value.AnyString)
	if site.Name.Last == "mkstemp" {
		return m.NewList(site.Span, value.AnyNumber, name)
	}
	if !strings.HasSuffix(site.Name.Last, "File") {
		return name
	}
	file := Result(site)
	file.Made.Fields = m.NewObject(value.Record, site.Span).Put("name", name)
	return file
}

func ancestors(v *Value, view value.View) *Value {
	return v.Retaint(func(t *value.Taint) *value.Taint {
		if t.View == value.Canonical {
			return t.As(view, 0)
		}
		return t.As(value.Fragment, 0)
	})
}

// JoinPath joins segments. With rebases, an absolute one drops those before it.
func JoinPath(m *eval.Machine, span model.Span, rebases bool, segments ...*Value) *Value {
	// An empty first segment is no folder, so what follows it is the whole path.
	isEmpty := func(choice *Value) bool { text, constant := choice.Str(); return constant && text == "" }
	if len(segments) > 1 && segments[0] != nil && slices.ContainsFunc(segments[0].Choices(), isEmpty) {
		return segments[0].Map(func(first *Value) *Value {
			if isEmpty(first) {
				return JoinPath(m, span, rebases, segments[1:]...)
			}
			return JoinPath(m, span, rebases, append([]*Value{first}, segments[1:]...)...)
		})
	}
	var parts []*Value
	for i, segment := range segments {
		if segment = segment.Present(); segment == nil {
			continue
		}
		segment = value.AsText(segment)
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
		if len(parts) > 0 && !value.EndsWithSeparator(parts[len(parts)-1]) {
			parts = append(parts, value.OfString("/", span))
		}
		parts = append(parts, segment)
	}
	return m.Splice(span, parts...)
}

func folderOf(v *Value, span model.Span) *Value {
	return value.AsText(v).Map(func(choice *Value) *Value {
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

func baseOf(v *Value, span model.Span) *Value {
	if text, ok := v.Str(); ok {
		return value.OfString(text[strings.LastIndexByte(text, '/')+1:], span)
	}
	base := value.AsText(value.Cut(value.WithView(value.Derive(value.AString, 0, v), value.Fragment), "#base"))
	return value.Assure(base, value.Assurance{Safe: model.ClassPath, Lacks: value.Characters("/")})
}
