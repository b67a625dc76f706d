package semantics

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

const requestName = "net.http.Request()"

func isRequest(v *Value) bool {
	return slices.ContainsFunc(v.Choices(), func(choice *Value) bool {
		return LibraryOf(choice) != nil && LibraryOf(choice).Name.Text == requestName
	})
}

func (c call) network(name string) *Value {
	m, first := c.m, c.Arg(0)
	switch name {
	case "request":
		return c.newRequest()
	case "url":
		part := func(name string) *Value { return c.Args.Keyword(name).Or(value.Empty) }
		scheme, path := c.Args.Keyword("Scheme").Or(value.OfString("https", c.Span)), value.Assure(part("Path"), value.Assurance{Safe: model.ClassURL})
		return c.as("url", m.Splice(c.Span, scheme, value.OfString("://", c.Span), part("Host"), value.OfString("/", c.Span), path, part("RawQuery")))
	case "join-path":
		parts := append([]*Value{c.Subject()}, c.Args.List...)
		if c.Subject() == first {
			parts = parts[1:]
		}
		return c.as("url", library.JoinPath(m, c.Span, false, parts...))
	case "query":
		return m.NewObject(value.Dict, c.Span).Value()
	case "address":
		// Text that is no address gives nil or an error, and does not end the path.
		address, passed := m.Tested(func() *Value { return c.as("address", first) })
		if c.Name.Last != "ParseIP" {
			return newTuple(m, c.Span, address, m.Failure(passed))
		}
		address = address.Copy()
		address.Proof = passed.Proof
		return address
	case "some-private":
		return value.Verdict(m.Prover().Proof(c.Subject(), func(*value.Taint) (ifTrue, ifFalse value.Assurance) {
			return guard.Nothing, guard.Weak(model.ClassURL, model.Denylist, c.Span)
		}), c.Subject())
	case "host-port":
		return newTuple(m, c.Span, first, value.AnyString, possibleError(m, value.Any))
	case "handler":
		m.Later(first, m.UnknownArgs(value.Any), c.Span, false)
		return first
	case "listen":
		c.listen()
	case "token":
		c.noteToken()
	case "cors":
		c.noteOrigins()
		return library.Result(c.Site)
	case "redirect":
		const address = 2 // after the reply and the request
		c.note("redirect", value.Positional(c.Arg(address).Or(value.Any)))
	case "tls":
		noteVerification(m, c.Site, c.Args.Keyword(skipsVerification))
		return library.Result(c.Site)
	}
	return nil
}

// newRequest keeps a request field by field, since it is sent by a later call.
func (c call) newRequest() *Value {
	args := c.plain().Args.List
	if strings.HasSuffix(c.Name.Last, "Context") {
		args = args[min(1, len(args)):]
	}
	given := value.Positional(args...)
	method := given.At(0).Or(value.AnyString).Map(func(v *Value) *Value {
		if v.IsLibrary() && strings.HasPrefix(v.Name.Last, "Method") {
			return value.OfString(strings.ToUpper(strings.TrimPrefix(v.Name.Last, "Method")), c.Span)
		}
		return v
	})
	instance := &Value{Hint: value.AnObject, Name: c.m.ImportedName(requestName), Made: &value.Made{From: c.Callee, Span: c.Span, Call: true}}
	request := NewRecord(c.m, instance, []value.Keyword{
		{Name: "Method", Value: method}, {Name: "URL", Value: c.as("url", given.At(1).Or(value.AnyString))},
		{Name: "Body", Value: given.At(2).Or(value.Null)}, {Name: "Header", Value: c.m.NewObject(value.Dict, c.Span).Value()},
	}, c.Span)
	structOf(request).isAddressed = true
	itself := c.m.NewNative(c.Span, func(value.Args, model.Span) *Value { return request })
	request.Obj.Put("WithContext", itself).Put("Clone", itself)
	return request
}

// listen tells the analyzers the host of an address such as ":8080", which is every interface.
func (c call) listen() {
	address := c.Arg(0)
	if c.Name.Last == "Listen" {
		address = c.Arg(1)
	} else if len(c.Args.List) == 0 || strings.HasPrefix(c.Name.Text, "net.http.Server()") {
		address = c.m.Attr(c.Recv, "Addr", c.Span)
	}
	host := value.Derive(value.AString, 0, address)
	for _, choice := range address.Choices() {
		text := choice.Render().Value
		if colon := strings.LastIndexByte(text, ':'); colon == 0 {
			host = value.OfString("0.0.0.0", c.Span)
		} else if colon > 0 && !strings.Contains(text[:colon], model.HoleMark) {
			host = value.OfString(text[:colon], c.Span)
		}
	}
	c.note("listen", value.Args{Keywords: []value.Keyword{{Name: "host", Span: c.Span, Value: host}}})
}

const skipsVerification = "InsecureSkipVerify"

// Assigned notes a check of certificates being switched off.
func (language) Assigned(m *eval.Machine, _ *Value, name string, v *Value, span model.Span) {
	if name == skipsVerification {
		noteVerification(m, &value.Site{Name: m.ImportedName("crypto.tls.Config"), Span: span}, v)
	}
}

// noteVerification gives the analyzers the switch, which may be nil, as the other languages spell it.
func noteVerification(m *eval.Machine, at *value.Site, skips *Value) {
	if skips != nil {
		site := *at
		site.Args = value.Args{Keywords: []value.Keyword{{Name: "verify", Span: at.Span, Value: m.Not(skips)}}}
		m.Ledger.Call(&site, "tls")
	}
}
