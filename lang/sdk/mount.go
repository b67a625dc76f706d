package sdk

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A mount puts one server's tools into another's list.
type mount struct {
	parent, child *Server
	prefix        *Value
	renamed       *Value
}

func (r *Registry) addMount(site *value.Site) *Value {
	child, prefix := site.Args.Either(0, "server"), site.Args.Either(1, "namespace").Or(site.Args.Keyword("prefix"))
	if child != nil && child.IsText() {
		child, prefix = site.Args.Either(1, "server"), site.Args.At(0)
	}
	known := r.Known(child)
	switch {
	case known != nil:
		r.mounts = append(r.mounts, mount{r.ServerOf(site.Recv, site), known, prefix.Present(), site.Args.Keyword("tool_names")})
	case site.Name.Resolved() && site.Name.Instance && strings.HasSuffix(site.Name.Text, "MCP()."+site.Name.Last):
		r.Incomplete(site.Span, "a server is mounted here whose source was not found")
	default:
		return nil
	}
	return value.Undefined
}

// namesOf returns the names under which clients see a server's tool, through its mounts.
func (r *Registry) namesOf(s *Server, name *Value, depth int) []*Value {
	const maxMounts = 8
	var names []*Value
	for _, mt := range r.mounts {
		if mt.child != s {
			continue
		}
		if depth > maxMounts || len(names) > 2*maxMounts {
			r.Incomplete(s.Span, "this server is mounted in too many ways for all the names of its tools to be listed")
			break
		}
		outer := name
		if renamed := r.M.Attribute(mt.renamed, name.Render().Value); renamed != nil && mt.renamed.Is(value.Dict) {
			outer = renamed
		}
		if prefix, constant := mt.prefix.Str(); mt.prefix != nil && (!constant || prefix != "") {
			outer = value.Splice(mt.prefix, value.OfString("_", name.Render().Span), outer)
		}
		names = append(names, r.namesOf(mt.parent, outer, depth+1)...)
	}
	if names == nil {
		return []*Value{name}
	}
	return names
}
