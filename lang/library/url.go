package library

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func transformURL(m *eval.Machine, name string, site *value.Site) *Value {
	v, span := site.Subject(), site.Span
	switch name {
	case "parse", "parse-against":
		if base := site.Args.At(1); base != nil && name == "parse-against" {
			v = joinURL(m, base, site.Arg(0), span)
		}
		return urlObject(v, site)
	case "join":
		return joinURL(m, site.Arg(0), site.Arg(1), span)
	case "requested":
		if v.Made == nil || v.Made.Args.At(0) == nil {
			return nil
		}
		return value.AsText(v.Made.Args.At(0).Map(requested))
	case "text":
		return withAbsorbed(v)
	case "mount":
		m.SetAttribute(v, mounted, site.Args.Either(1, "adapter").Or(value.Any), span)
		return value.Undefined
	case "with-host":
		if host := site.Args.Keyword("netloc").Or(site.Args.Keyword("host")); host != nil {
			return withHost(v, host, span)
		}
		return v
	case "host", "scheme", "path", "rest":
		return urlPart(v, name, span)
	case "escape":
		gone := value.AllCharacters &^ value.Characters("'()*.-%"+value.Letter)
		if safe := site.Args.Either(1, "safe"); site.Name.Last == "quote" && (safe == nil || safe.Render().Value != "") {
			gone &^= value.Characters("/")
		}
		if _, constant := site.Arg(0).Str(); constant {
			return site.Arg(0)
		}
		return value.Assure(value.Derive(value.AString, 0, site.Arg(0)), value.Assurance{Lacks: gone})
	case "query":
		query := Result(site)
		query.Taints = value.Assure(value.Derive(value.AString, 0, site.Args.Values()...), value.Harmless).Taints
		return query
	case "unescape":
		return unescaped(site.Arg(0))
	}
	return addressResult(m, name, site)
}

// unescaped undoes percent-encoding, and with it the checks that let a percent sign through.
func unescaped(v *Value) *Value {
	text := value.AsText(value.Cut(value.Derive(value.AString, 0, v), value.DecodedKey))
	return text.Retaint(func(t *value.Taint) *value.Taint {
		if t.Lacks&value.Characters("%") != 0 {
			return t
		}
		return &value.Taint{Source: t.Source, View: t.View, Marks: t.Marks, Trail: t.Trail}
	})
}

func urlObject(v *Value, site *value.Site) *Value {
	return value.Named(value.AsText(v), site.Name.Result()).Map(func(choice *Value) *Value {
		choice = choice.Copy()
		choice.Made = &value.Made{From: site.Callee, Span: site.Span, Call: true}
		return choice
	})
}

// staysOnBase reports whether a client was told to put even an absolute URL below its base.
func staysOnBase(m *eval.Machine, r *ledger.Recording) bool {
	const option = "allowAbsoluteUrls"
	allowed := valueAt(m, r.Site, calls.Positions{{{Index: 1, Fields: []string{option}}, {Earlier: true, Fields: []string{option}}}})
	return allowed != nil && allowed.Kind == value.Bool && !allowed.Truth
}

// requested returns a URL that is handed to a client, as text if it is an object that was changed.
func requested(v *Value) *Value {
	if v.IsText() && v.Made != nil && v.Made.Fields != nil {
		return withAbsorbed(v)
	}
	return v
}

// withAbsorbed returns a URL object's text, with the path and the query that it was given.
func withAbsorbed(v *Value) *Value {
	if v.Made == nil || v.Made.Fields == nil {
		return value.AsText(v)
	}
	fields, span := v.Made.Fields, v.Made.Span
	start := value.AsText(fields.Get("href").Present().Or(value.Named(v, nil)))
	if host := fields.Get("hostname").Present().Or(fields.Get("host").Present()); host != nil {
		start = value.Join(start, value.Splice(value.OfString("https://", span), host, value.OfString("/", span)))
	}
	return value.Splice(start, value.OfString("?", span), value.Assure(value.Derive(value.AString, 0, fields.Value()), value.Harmless))
}

// joinURL resolves a reference.
func joinURL(m *eval.Machine, base, reference *Value, span model.Span) *Value {
	return reference.Map(func(choice *Value) *Value {
		if m.Prover().LeavesBase(choice) {
			return value.AsText(choice)
		}
		return below(value.AsText(base), choice, span)
	})
}

// below puts a path under a base URL with one slash between them, since two would start a host.
func below(base, path *Value, span model.Span) *Value {
	if strings.HasPrefix(path.Render().Value, "/") {
		return value.Splice(base, path)
	}
	return value.Splice(base, value.OfString("/", span), path)
}

// upToPath returns a URL's text without what certainly follows its host.
func upToPath(url *Value) *Value {
	pieces := url.Pieces()
	before := ""
	for i, piece := range pieces {
		text, constant := piece.Str()
		// The slashes after the scheme end nothing.
		skip := 0
		if at := strings.Index(text, "//"); at >= 0 && !strings.Contains(before+text[:at], "/") {
			skip = at + len("//")
		}
		if end := strings.IndexAny(text[skip:], "/?#"); constant && end >= 0 && (before != "" || skip > 0) && !strings.HasSuffix(before+text[:skip+end], "/") {
			return value.Splice(append(slices.Clone(pieces[:i]), value.OfText(piece.Text.Slice(0, skip+end)))...)
		}
		before += piece.Render().Value
	}
	return url
}

func urlPart(v *Value, name string, span model.Span) *Value {
	if name == "host" || name == "scheme" {
		v = v.Map(upToPath)
	}
	if text, constant := v.Str(); constant {
		if parsed, err := url.Parse(text); err == nil && name == "host" {
			return value.OfString(parsed.Hostname(), span)
		}
	}
	part := value.Derive(value.AString, 0, v)
	switch name {
	case "host":
		return value.WithView(part, value.Host)
	case "scheme":
		return value.WithView(part, value.Scheme)
	}
	return value.Assure(value.AsText(value.Cut(value.WithView(part, value.Fragment), "#"+name)), value.Assurance{Safe: model.ClassURL})
}

func addressResult(m *eval.Machine, name string, site *value.Site) *Value {
	v, span := site.Arg(0), site.Span
	address := func(t *value.Taint) *value.Taint {
		if !t.Source.IsArgument() {
			return t
		}
		t = t.As(value.Address, 0).Copy()
		t.Assurance = t.And(value.Assurance{Safe: guard.TextClasses | model.ClassPath | model.ClassArgv})
		return t
	}
	switch name {
	case "resolve":
		resolved := value.Derive(value.Anything, value.LookedUp, v).Retaint(address)
		m.Lookups().Addresses = resolved
		if callback := site.Args.At(len(site.Args.List) - 1); callback.Is(value.Function) {
			m.Call(callback, value.Positional(value.Any, resolved), span)
		}
		return resolved
	case "address":
		// Parsing raises for anything but an address.
		m.Learn(guard.Prove(v, func(t *value.Taint) value.Assurance {
			return m.Prover().WrittenAsAddress(t, span)
		}))
		return value.Named(value.Derive(value.Anything, 0, v).Retaint(address), site.Name.Result())
	case "is-address":
		is := value.Verdict(m.Prover().Proof(v, func(t *value.Taint) (a, b value.Assurance) {
			if t.View == value.Address {
				// What a lookup gives is an address, of this family or of the one that is tested next.
				return guard.Nothing, value.Assurance{Lacks: value.PrivateAddress}
			}
			return m.Prover().WrittenAsAddress(t, span), guard.Nothing
		}), v)
		if site.Name.Text == "net.isIP" && is.Proof != nil {
			return value.Measure(is, 1, is.Taints) // 0, or the number of the family
		}
		return is
	}
	if site.Recv != nil && len(site.Args.List) == 0 {
		v = site.Recv
	}
	private := value.Verdict(m.Prover().Proof(v, func(t *value.Taint) (a, b value.Assurance) {
		switch {
		case t.View == value.Address && name == "is-special":
			return guard.Nothing, guard.Weak(model.ClassURL, model.Denylist, span)
		case t.View == value.Address:
			return guard.Nothing, guard.Public(span)
		}
		return guard.Nothing, guard.Weak(model.ClassURL, model.HostText, span)
	}), v)
	return m.NegatedUnless(name != "is-public", private)
}

// withHost returns a URL object with another host.
func withHost(address, host *Value, span model.Span) *Value {
	text := value.Splice(value.OfString("https://", span), host, value.OfString("/", span), urlPart(address, "path", span))
	return value.Named(text, address.Name).Map(func(choice *Value) *Value {
		choice = choice.Copy()
		choice.Made = address.Made
		return choice
	})
}
