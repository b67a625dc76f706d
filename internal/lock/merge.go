package lock

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Draft is a lock that is being changed. What is not changed stays as it was
// written, with the keys that this release does not know. The zero value is empty.
type Draft struct {
	keys      map[string]any
	approvals []*approval
}

type approval struct {
	Server
	// written is its text in the old lock, and nil once it is approved anew.
	written json.RawMessage
	// known is the part that this release understands, but for the terms, in one spelling.
	known []byte
	// offers are the names of its tools, prompts and resources, sorted.
	offers []string
}

// A Status says what became of a server's approval.
type Status string

// The statuses.
const (
	New       Status = "new"
	Renewed   Status = "renewed"
	Unchanged Status = "unchanged"
	Kept      Status = "kept"
	Dropped   Status = "dropped"
)

// A Change is what became of one server.
type Change struct {
	// Name is what Drop takes: "name", or "name#2" for the second of that name.
	Name   string
	Status Status
	Tools  []string
	Terms
}

// Edit reads a lock in order to change it.
func Edit(source *model.File) (*Draft, error) {
	file, err := Parse(source)
	if err != nil {
		return nil, err
	}
	var keys map[string]json.RawMessage
	var written []json.RawMessage
	if json.Unmarshal([]byte(source.Data), &keys) != nil || json.Unmarshal(keys["servers"], &written) != nil || len(written) != len(file.Servers) {
		return nil, fmt.Errorf("%s: damaged lock: it has no list of servers", source.Path)
	}
	draft := &Draft{keys: map[string]any{}}
	for key, value := range keys {
		draft.keys[key] = value
	}
	for i, server := range file.Servers {
		old, err := newApproval(server)
		if err != nil {
			return nil, err
		}
		old.written, draft.approvals = written[i], append(draft.approvals, old)
	}
	return draft, nil
}

func newApproval(server Server) (*approval, error) {
	state := server
	state.Terms = Terms{}
	known, err := Indent(state)
	return &approval{Server: server, known: known, offers: names(slices.Concat(server.Tools, server.Prompts, server.Resources))}, err
}

func names(entries []Entry) []string {
	list := make([]string, len(entries))
	for i, entry := range entries {
		list[i] = entry.Name
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Marshal returns the lock as it is written to disk.
func (d *Draft) Marshal() ([]byte, error) {
	servers := make([]any, len(d.approvals))
	for i, a := range d.approvals {
		if servers[i] = a.Server; a.written != nil {
			servers[i] = a.written
		}
	}
	keys := map[string]any{}
	maps.Copy(keys, d.keys)
	keys["lock_version"], keys["servers"] = Version, servers
	return Indent(keys)
}

// changes describes every approval as kept.
func (d *Draft) changes() []Change {
	total, seen := map[string]int{}, map[string]int{}
	for _, a := range d.approvals {
		total[a.Name]++
	}
	changes := make([]Change, len(d.approvals))
	for i, a := range d.approvals {
		changes[i] = Change{a.Name, Kept, names(a.Tools), a.Terms}
		if seen[a.Name]++; total[a.Name] > 1 {
			changes[i].Name = fmt.Sprintf("%s#%d", a.Name, seen[a.Name])
		}
	}
	return changes
}

// Drop takes out one approval for each name.
func (d *Draft) Drop(servers []string) (dropped []Change, err error) {
	all := d.changes()
	for _, name := range servers {
		if !slices.ContainsFunc(all, func(c Change) bool { return c.Name == name }) {
			return nil, d.unknown(name)
		}
	}
	var left []*approval
	for i, change := range all {
		if slices.Contains(servers, change.Name) {
			change.Status = Dropped
			dropped = append(dropped, change)
		} else {
			left = append(left, d.approvals[i])
		}
	}
	d.approvals = left
	return dropped, nil
}

func (d *Draft) unknown(name string) error {
	var all, namesakes []string
	for i, change := range d.changes() {
		all = append(all, "`"+change.Name+"`")
		if d.approvals[i].Name == name {
			namesakes = append(namesakes, fmt.Sprintf("`%s` (%s)", change.Name, cmp.Or(strings.Join(change.Tools, ", "), d.approvals[i].origin(), "no tools")))
		}
	}
	if namesakes != nil {
		return fmt.Errorf("the lock has several servers called `%s`; name one of %s", name, strings.Join(namesakes, ", "))
	}
	return fmt.Errorf("the lock has no server `%s` to drop; it has %s", name, cmp.Or(strings.Join(all, ", "), "none"))
}

// Approve puts each server in the place of its earlier approval, or adds it. It
// returns a change for each of them, in their order, and then those that were kept.
// Each takes over the terms of the earlier one, as amend changes them.
func (d *Draft) Approve(servers []Server, amend func(*Terms)) ([]Change, error) {
	fresh := make([]*approval, len(servers))
	for i, server := range servers {
		var err error
		if fresh[i], err = newApproval(server); err != nil {
			return nil, err
		}
	}
	earlier := predecessors(d.approvals, fresh)
	for _, a := range fresh {
		if old := earlier[a]; old != nil {
			a.Terms = old.Terms
		}
		amend(&a.Terms)
	}
	d.place(fresh, earlier)

	changes, kept := make([]Change, len(fresh)), []Change(nil)
	for i, change := range d.changes() {
		a := d.approvals[i]
		switch old := earlier[a]; {
		case a.written != nil:
			kept = append(kept, change)
			continue
		case old == nil:
			change.Status = New
		case isIdentical(old, a) && old.Terms == a.Terms:
			change.Status = Unchanged
		default:
			change.Status = Renewed
		}
		changes[slices.Index(fresh, a)] = change
	}
	return slices.Concat(changes, kept), nil
}

// place sorts the fresh approvals in. Pair takes namesakes in order, so they
// keep their places among the kept, and the order that they were given in.
func (d *Draft) place(fresh []*approval, earlier map[*approval]*approval) {
	namesakes := map[string][]*approval{}
	for _, a := range fresh {
		namesakes[a.Name] = append(namesakes[a.Name], a)
		if i := slices.Index(d.approvals, earlier[a]); i >= 0 {
			d.approvals[i] = a
		} else {
			d.approvals = append(d.approvals, a)
		}
	}
	slices.SortStableFunc(d.approvals, func(a, b *approval) int { return strings.Compare(a.Name, b.Name) })
	for i, a := range d.approvals {
		if a.written == nil {
			d.approvals[i], namesakes[a.Name] = namesakes[a.Name][0], namesakes[a.Name][1:]
		}
	}
}

// release matches the version or date in the name of a server that is called after its file or folder.
var release = regexp.MustCompile(`\d+(\.\d+)+|\d{4}-\d\d-\d\d`)

// predecessors returns the earlier approval of each fresh one that has one.
//
// It is stricter than Pair. A wrong pair there shows as drift, and here it
// would destroy another server's approval, so what is in doubt stays unpaired.
func predecessors(old, fresh []*approval) map[*approval]*approval {
	type family struct{ old, fresh []*approval }
	families := map[string]family{}
	for _, a := range slices.Concat(old, fresh) {
		name := release.ReplaceAllString(a.Name, "0")
		f := families[name]
		if a.written != nil {
			f.old = append(f.old, a)
		} else {
			f.fresh = append(f.fresh, a)
		}
		families[name] = f
	}
	earlier := map[*approval]*approval{}
	for _, f := range families {
		for _, matches := range likenesses {
			for _, a := range slices.Clone(f.fresh) {
				candidates := filter(f.old, func(old *approval) bool { return !old.excludes(&a.Server) && matches(old, a) })
				if len(candidates) == 0 {
					continue
				}
				// Where several fit, any will do only if nothing changes, or if all are being replaced.
				rivals := filter(f.fresh, func(rival *approval) bool { return matches(candidates[0], rival) })
				if len(candidates) > len(rivals) && !isIdentical(candidates[0], a) {
					continue
				}
				earlier[a] = candidates[0]
				f.old = filter(f.old, func(old *approval) bool { return old != earlier[a] })
				f.fresh = filter(f.fresh, func(other *approval) bool { return other != a })
			}
		}
	}
	return earlier
}

func filter(list []*approval, keep func(*approval) bool) []*approval {
	return slices.DeleteFunc(slices.Clone(list), func(a *approval) bool { return !keep(a) })
}

// likenesses are the signs that two approvals, whose names differ at most in a
// release, are of one server. The surest comes first.
var likenesses = []func(old, fresh *approval) bool{
	isIdentical,
	func(old, fresh *approval) bool { return old.Name == fresh.Name && old.hasArchiveOf(&fresh.Server) },
	func(old, fresh *approval) bool { return isOfOnePackage(old, fresh) && old.hasVersionOf(&fresh.Server) },
	isOfOnePackage,
	func(old, fresh *approval) bool {
		return old.Name == fresh.Name && old.origin() == fresh.origin() && (len(old.offers) == 0 || slices.Equal(old.offers, fresh.offers))
	},
	func(old, fresh *approval) bool {
		// Without tools, a config's entry still differs from the source of the same name.
		sameKind := len(old.offers) > 0 || (old.Launches == nil) == (fresh.Launches == nil)
		return old.Name == fresh.Name && sameKind && slices.Equal(old.offers, fresh.offers)
	},
	func(old, fresh *approval) bool { return old.Name == fresh.Name && sharesOffers(old, fresh) },
	sharesOffers,
}

func isIdentical(old, fresh *approval) bool { return bytes.Equal(old.known, fresh.known) }

// isOfOnePackage holds only in a register, where the package is what is approved.
func isOfOnePackage(old, fresh *approval) bool {
	return old.Archive != nil && old.Package != nil && old.Name == fresh.Name && old.release().Is(fresh.release())
}

// sharesOffers wants half of the shorter list, since unrelated servers have a "search" in common.
func sharesOffers(old, fresh *approval) bool {
	shared := 0
	for _, name := range old.offers {
		if _, found := slices.BinarySearch(fresh.offers, name); found {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(old.offers), len(fresh.offers))
}

// origin names what its launches start, without releases and settings.
func (a *approval) origin() string {
	started := make([]string, len(a.Launches))
	for i, launch := range a.Launches {
		started[i] = cmp.Or(launch.Package, launch.URL, launch.Command)
	}
	return strings.Join(started, ", ")
}
