package interp

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func (m *Machine) transformURL(name string, site *Site) *Value {
	v, span := site.subject(), site.Span
	switch name {
	case "parse":
		if base := site.Args.At(1); base != nil && !m.Python() {
			v = m.joinURL(base, site.arg(0), span)
		}
		return m.urlObject(v, site)
	case "join":
		return m.joinURL(site.arg(0), site.arg(1), span)
	case "requested":
		if v.Made == nil || v.Made.Args.At(0) == nil {
			return nil
		}
		return asText(v.Made.Args.At(0).Map(requested))
	case "text":
		return withAbsorbed(v)
	case "mount":
		m.setAttribute(v, mounted, site.Args.Either(1, "adapter").Or(value.Any), span)
		return value.Undefined
	case "with-host":
		if host := site.Args.Keyword("netloc").Or(site.Args.Keyword("host")); host != nil {
			return m.withHost(v, host, span)
		}
		return v
	case "host", "scheme", "path", "rest":
		return m.urlPart(v, name, span)
	case "escape":
		gone := value.AllCharacters &^ value.Characters("'()*.-%"+value.Letter)
		if safe := site.Args.Either(1, "safe"); site.Name.Last == "quote" && (safe == nil || safe.Render().Value != "") {
			gone &^= value.Characters("/")
		}
		if _, constant := site.arg(0).Str(); constant {
			return site.arg(0)
		}
		return assure(value.Derive(value.AString, 0, site.arg(0)), value.Assurance{Lacks: gone})
	case "query":
		query := m.Result(site)
		query.Taints = assure(value.Derive(value.AString, 0, site.Args.Values()...), value.Harmless).Taints
		return query
	case "unescape":
		return m.unescaped(site.arg(0))
	}
	return m.addressResult(name, site)
}

// unescaped undoes percent-encoding, and with it the checks that let a percent sign through.
func (m *Machine) unescaped(v *Value) *Value {
	text := asText(m.piece(value.Derive(value.AString, 0, v), value.DecodedKey))
	return text.Retaint(func(t *value.Taint) *value.Taint {
		if t.Lacks&value.Characters("%") != 0 {
			return t
		}
		return &value.Taint{Source: t.Source, View: t.View, Marks: t.Marks, Trail: t.Trail}
	})
}

func (m *Machine) urlObject(v *Value, site *Site) *Value {
	return named(asText(v), m.resultName(site.Name)).Map(func(choice *Value) *Value {
		choice = choice.Copy()
		choice.Made = &value.Made{From: site.Callee, Span: site.Span, Call: true}
		return choice
	})
}

// staysOnBase reports whether a client was told to put even an absolute URL below its base.
func (m *Machine) staysOnBase(r *recording) bool {
	const option = "allowAbsoluteUrls"
	allowed := m.first(r.site, calls.Positions{{{Index: 1, Fields: []string{option}}, {Earlier: true, Fields: []string{option}}}})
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
		return asText(v)
	}
	fields, span := v.Made.Fields, v.Made.Span
	start := asText(fields.Get("href").Present().Or(named(v, nil)))
	if host := fields.Get("hostname").Present().Or(fields.Get("host").Present()); host != nil {
		start = value.Join(start, value.Splice(value.OfString("https://", span), host, value.OfString("/", span)))
	}
	return value.Splice(start, value.OfString("?", span), assure(value.Derive(value.AString, 0, fields.Value()), value.Harmless))
}

// leavesBase reports whether a reference has a host of its own, or starts with an argument that may bring one.
func (m *Machine) leavesBase(reference *Value) bool {
	start := reference.Pieces()[0]
	return strings.Contains(start.Render().Value, "://") || slices.ContainsFunc(start.Taints, func(t *value.Taint) bool {
		if !t.Direct() {
			return false
		}
		lacks := m.proved(t).Lacks
		return lacks&(value.OwnScheme|value.Unrooted|value.Characters(":")) == 0 || lacks&(value.OwnHost|value.LeadingSlash|value.Characters("/")) == 0
	})
}

// joinURL resolves a reference.
func (m *Machine) joinURL(base, reference *Value, span model.Span) *Value {
	return reference.Map(func(choice *Value) *Value {
		if m.leavesBase(choice) {
			return asText(choice)
		}
		return below(asText(base), choice, span)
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

func (m *Machine) urlPart(v *Value, name string, span model.Span) *Value {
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
		return withView(part, value.Host)
	case "scheme":
		return withView(part, value.Scheme)
	}
	return assure(asText(m.piece(withView(part, value.Fragment), "#"+name)), value.Assurance{Safe: model.ClassURL})
}

func (m *Machine) addressResult(name string, site *Site) *Value {
	v, span := site.arg(0), site.Span
	address := func(t *value.Taint) *value.Taint {
		if !t.Source.IsArgument() {
			return t
		}
		t = t.As(value.Address, 0).Copy()
		t.Assurance = t.And(value.Assurance{Safe: textClasses | model.ClassPath | model.ClassArgv})
		return t
	}
	switch name {
	case "resolve":
		resolved := value.Derive(value.Anything, value.LookedUp, v).Retaint(address)
		m.run.lookedUp = resolved
		if callback := site.Args.At(len(site.Args.List) - 1); callback.Is(value.Function) {
			m.Call(callback, value.Positional(value.Any, resolved), span)
		}
		return resolved
	case "address":
		// Parsing raises for anything but an address.
		m.facts = m.facts.And(prove(v, func(t *value.Taint) value.Assurance {
			return m.writtenAsAddress(t, span)
		}))
		return named(value.Derive(value.Anything, 0, v).Retaint(address), m.resultName(site.Name))
	case "is-address":
		is := verdict(m.proof(v, func(t *value.Taint) (a, b value.Assurance) {
			if t.View == value.Address {
				// What a lookup gives is an address, of this family or of the one that is tested next.
				return none, value.Assurance{Lacks: value.PrivateAddress}
			}
			return m.writtenAsAddress(t, span), none
		}), v)
		if site.Name.Text == "net.isIP" && is.Proof != nil {
			return measure(is, 1, is.Taints) // 0, or the number of the family
		}
		return is
	}
	if site.Recv != nil && len(site.Args.List) == 0 {
		v = site.Recv
	}
	private := verdict(m.proof(v, func(t *value.Taint) (a, b value.Assurance) {
		if t.View == value.Address {
			return none, public(span)
		}
		return none, weak(model.ClassURL, model.HostText, span)
	}), v)
	return m.when(name == "is-private", private)
}

// writtenAsAddress is what it proves that some text reads as an IP address. A test
// of the host's text, made before or after, is then a test of the address.
func (m *Machine) writtenAsAddress(t *value.Taint, span model.Span) value.Assurance {
	switch {
	case holdsAll(t):
		return value.Assurance{Safe: textClasses | model.ClassPath | model.ClassArgv}
	case t.View != value.Host:
		return none
	case m.proved(t).Has(model.HostText):
		return value.Assurance{Lacks: value.HostName}.And(public(span))
	}
	return value.Assurance{Lacks: value.HostName}
}

// failedLookup is what follows from an exception in a block that looks a name up:
// a name that does not resolve cannot be requested either.
func failedLookup(addresses *Value) *value.Facts {
	if addresses == nil {
		return nil
	}
	return prove(addresses, func(*value.Taint) value.Assurance { return value.Assurance{Lacks: value.PrivateAddress} })
}

// withHost returns a URL object with another host.
func (m *Machine) withHost(address, host *Value, span model.Span) *Value {
	text := value.Splice(value.OfString("https://", span), host, value.OfString("/", span), m.urlPart(address, "path", span))
	return named(text, address.Name).Map(func(choice *Value) *Value {
		choice = choice.Copy()
		choice.Made = address.Made
		return choice
	})
}
