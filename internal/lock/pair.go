package lock

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// An identity is what a server is recognised by.
type identity struct{ name, tools string }

// Pair returns the approved state of each server, or nil where it has none, and
// the names of the approved servers that are left over.
//
// Names alone do not do: servers share them, and one without a name of its own
// is called after a file or folder, which changes with every release.
func (f *File) Pair(servers []*model.Server, secrets *secret.Set) (approved []*Server, absent []string) {
	if len(f.Servers) == 1 && len(servers) == 1 {
		return []*Server{&f.Servers[0]}, nil
	}
	old, current := make([]identity, len(f.Servers)), make([]identity, len(servers))
	for i, server := range f.Servers {
		old[i] = identify(server.Name, server.Tools, func(entry Entry) string { return entry.Name })
	}
	for i, server := range servers {
		current[i] = identify(secrets.Redact(server.Name), server.Tools, func(tool *model.Tool) string { return secrets.Redact(tool.Name.Value) })
	}
	approved = make([]*Server, len(servers))
	taken := make([]bool, len(old))
	for _, key := range []func(identity) identity{
		func(id identity) identity { return id },
		func(id identity) identity { return identity{name: id.name} },
		func(id identity) identity { return identity{tools: id.tools} },
	} {
		waiting := map[identity][]int{}
		for i, id := range old {
			if !taken[i] && key(id) != (identity{}) {
				waiting[key(id)] = append(waiting[key(id)], i)
			}
		}
		for i, id := range current {
			if matches := waiting[key(id)]; approved[i] == nil && len(matches) > 0 {
				approved[i], taken[matches[0]], waiting[key(id)] = &f.Servers[matches[0]], true, matches[1:]
			}
		}
	}
	for i, id := range old {
		if !taken[i] {
			absent = append(absent, id.name)
		}
	}
	return approved, absent
}

func identify[Tool any](name string, tools []Tool, nameOf func(Tool) string) identity {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = nameOf(tool)
	}
	slices.Sort(names)
	return identity{name, strings.Join(slices.Compact(names), "\x00")}
}
