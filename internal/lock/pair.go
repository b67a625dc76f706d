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
// the approved servers that are left over.
//
// Names alone do not do: servers share them, and one without a name of its own
// is called after a file or folder, which changes with every release.
func (f *File) Pair(servers []*model.Server, secrets *secret.Set) (approved, absent []*Server) {
	if len(f.Servers) == 1 && len(servers) == 1 && f.Servers[0].Archive == nil {
		return []*Server{&f.Servers[0]}, nil
	}
	old, current := make([]identity, len(f.Servers)), make([]identity, len(servers))
	for i, server := range f.Servers {
		old[i] = identify(server.Name, server.Tools, func(entry Entry) string { return entry.Name })
	}
	approved = make([]*Server, len(servers))
	releases, taken := make([]Server, len(servers)), make([]bool, len(old))
	for i, server := range servers {
		current[i] = identify(secrets.Redact(server.Name), server.Tools, func(tool *model.Tool) string { return secrets.Redact(tool.Name.Value) })
		releases[i].Name = current[i].name
		releases[i].Package, releases[i].Archive = Release(server, secrets.Redact)
		// A config's entry names its package, and shows nothing of it.
		if at := f.registered(&releases[i], func(at int) bool { return old[at].tools == current[i].tools }, taken); at >= 0 && server.Kind != model.KindConfig {
			approved[i], taken[at] = &f.Servers[at], true
		}
	}
	// A server that could not be read had neither its own name nor any tool.
	for i, server := range servers {
		for at := 0; approved[i] == nil && at < len(old); at++ {
			isOthers := func(id identity) bool { return id.name == old[at].name && id.name != current[i].name }
			if entry := &f.Servers[at]; !taken[at] && entry.CouldNotRead(server) && len(entry.Launches) == 0 && !slices.ContainsFunc(current, isOthers) {
				approved[i], taken[at] = entry, true
			}
		}
	}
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
			if approved[i] != nil {
				continue
			}
			matches := waiting[key(id)]
			if n := slices.IndexFunc(matches, func(at int) bool { return !f.Servers[at].excludes(&releases[i]) }); n >= 0 {
				approved[i], taken[matches[n]] = &f.Servers[matches[n]], true
				copy(matches[1:], matches[:n])
				waiting[key(id)] = matches[1:]
			}
		}
	}
	for i := range old {
		if !taken[i] {
			absent = append(absent, &f.Servers[i])
		}
	}
	return approved, absent
}

// registered returns the place of the entry that is nearest to a release among those with an archive, or -1.
// Any number of servers may share one: two new versions are each compared with the approved one.
func (f *File) registered(current *Server, hasSameTools func(at int) bool, taken []bool) int {
	best, nearest := -1, 0
	for i := range f.Servers {
		entry := &f.Servers[i]
		samePackage, sameName := entry.Package != nil && entry.release().Is(current.release()), entry.Name == current.Name
		// A bundle need not be a package, and is then known by its server's name.
		isBundle := entry.Package == nil && current.Package == nil && current.Archive != nil
		isSame := samePackage || sameName && (isBundle || entry.hasArchiveOf(current))
		if entry.Archive == nil || !isSame {
			continue
		}
		// The last signs tell apart the servers of one archive. Of several versions, the latest approval wins.
		nearness, sameArchive := 0, entry.hasArchiveOf(current)
		for _, sign := range []bool{sameArchive, entry.hasVersionOf(current), sameName, hasSameTools(i), sameArchive && !taken[i]} {
			if nearness *= 2; sign {
				nearness++
			}
		}
		if nearness > nearest || nearness == nearest && !sameArchive {
			best, nearest = i, nearness
		}
	}
	return best
}

func identify[Tool any](name string, tools []Tool, nameOf func(Tool) string) identity {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = nameOf(tool)
	}
	slices.Sort(names)
	return identity{name, strings.Join(slices.Compact(names), "\x00")}
}
