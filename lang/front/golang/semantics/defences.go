package semantics

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/value"
)

// The analyzers know a defence's options as the other languages spell them.

func (c call) note(tag string, args value.Args) {
	site := *c.Site
	site.Args = args
	c.m.Ledger.Call(&site, tag)
}

// noteToken reads a call of golang-jwt. The key is what a function returns, and the claims to compare are options of the call or of its parser.
func (c call) noteToken() {
	args, options := value.Positional(c.Arg(0).Or(value.Any), value.Any), c.Args.Values()
	if c.Recv != nil && c.Recv.Made != nil {
		options = slices.Concat(options, c.Recv.Made.Args.Values())
	}
	for _, given := range options {
		for _, option := range given.Choices() {
			switch {
			case option.Is(value.Function):
				for _, results := range c.m.Call(option, c.m.UnknownArgs(value.Any), c.Span).Choices() {
					if isTuple(results) && results.Obj.Items[0] != value.Null {
						args.List[1] = results.Obj.Items[0]
					}
				}
			case !option.IsLibrary() || option.Made == nil:
			case option.Name.Last == "WithAudience" || option.Name.Last == "WithAllAudiences":
				args.Keywords = append(args.Keywords, value.Keyword{Name: "audience", Span: c.Span, Value: value.AnyString})
			case option.Name.Last == "WithIssuer":
				args.Keywords = append(args.Keywords, value.Keyword{Name: "issuer", Span: c.Span, Value: value.AnyString})
			case option.Name.Last == "WithoutClaimsValidation":
				args.Keywords = append(args.Keywords, value.Keyword{Name: "verify_exp", Span: c.Span, Value: value.False})
			}
		}
	}
	c.note("jwt-decode", args)
}

// noteOrigins reads the options of CORS middleware.
func (c call) noteOrigins() {
	origins := c.Args.Keyword("AllowedOrigins").Or(c.Args.Keyword("AllowOrigins"))
	if credentials := c.Args.Keyword("AllowCredentials"); origins != nil && credentials != nil {
		c.note("cors", value.Args{Keywords: []value.Keyword{
			{Name: "allow_origins", Span: c.Span, Value: origins}, {Name: "allow_credentials", Span: c.Span, Value: credentials},
		}})
	}
}
