package mcpaudit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
)

// A TaughtRow is one that a policy has under "libraries".
type TaughtRow struct {
	Language string   `json:"language"`
	Row      string   `json:"row"`
	Location Location `json:"location"`
}

// An UnknownLibrary is one whose functions were handed a caller's argument, and have no row.
type UnknownLibrary struct {
	Name string `json:"name"`
	// Calls counts the places in the source.
	Calls int `json:"calls"`
	// Functions are named as a row would name them, the most used first.
	Functions []string `json:"functions"`
}

// noteIdleRows tells of the taught rows that do not count, since their author takes the library for known.
func (a *audit) noteIdleRows() {
	noted := map[model.Span]bool{}
	for _, t := range a.targets { // A folder of packages comes before them, and has all their rows.
		heeded := t.Policies.Libraries()
		for _, layer := range t.Policies {
			for _, row := range layer.Libraries {
				if noted[row.Span] {
					continue
				}
				noted[row.Span] = true
				i := slices.IndexFunc(heeded, func(other model.LibraryRow) bool { return other.Span == row.Span })
				if i < 0 {
					a.note("The rows of %s do not count: an earlier policy allows no `opaque` effect, so it alone may teach.", layer.File.Path)
					break
				}
				rivals := slices.DeleteFunc(slices.Clone(heeded), func(other model.LibraryRow) bool { return !t.Policies[other.Rank-1].Governs(layer.Dir) })
				if names := calls.Overruled(heeded[i], rivals); len(names) > 0 {
					a.note("A row of %s does not count for `%s`: mcpaudit or an earlier policy has one.", layer.File.Path, strings.Join(names, "`, `"))
				}
			}
		}
	}
	a.notes = slices.Compact(a.notes)
}

// taughtRows lists those of every policy that was obeyed.
func (d *describer) taughtRows(rows []model.LibraryRow) []TaughtRow {
	return convert(rows, func(row model.LibraryRow) TaughtRow {
		return TaughtRow{row.Language, d.secrets.Redact(row.Text), d.location(row.Span)}
	})
}

// unknownLibraries returns those that took the most arguments, the first of them first.
func (d *describer) unknownLibraries(servers []*model.Server) []UnknownLibrary {
	const mostListed = 20
	uses, seen := map[string]map[string]int{}, map[model.Span]bool{}
	for _, server := range servers {
		for _, behavior := range server.Behaviors() {
			for _, effect := range behavior.Effects {
				if effect.Kind != model.Opaque || effect.Detail == "" || seen[effect.Call.Span] {
					continue
				}
				if seen[effect.Call.Span] = true; uses[effect.Detail] == nil {
					uses[effect.Detail] = map[string]int{}
				}
				uses[effect.Detail][effect.Call.Name]++
			}
		}
	}
	libraries := []UnknownLibrary{}
	for name, functions := range uses {
		library := UnknownLibrary{Name: d.secrets.Redact(name)}
		for function, n := range functions {
			library.Calls, library.Functions = library.Calls+n, append(library.Functions, function)
		}
		slices.SortFunc(library.Functions, func(a, b string) int { return cmp.Or(functions[b]-functions[a], strings.Compare(a, b)) })
		library.Functions = convert(library.Functions[:min(len(library.Functions), mostListed)], d.secrets.Redact)
		libraries = append(libraries, library)
	}
	slices.SortFunc(libraries, func(a, b UnknownLibrary) int {
		return cmp.Or(b.Calls-a.Calls, strings.Compare(a.Name, b.Name), slices.Compare(a.Functions, b.Functions))
	})
	return libraries[:min(len(libraries), mostListed)]
}
