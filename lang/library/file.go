package library

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// transformFile gives what a handler reads from an archive or a folder.
func transformFile(m *eval.Machine, name string, site *value.Site) *Value {
	switch {
	case !m.InHandler():
		return nil
	case name == "archive":
		return openArchive(m, site, site.Name.Row())
	}
	return listFolder(m, site, site.Name.Row())
}

// listFolder returns the path objects in a folder. Those that a pattern finds are as free as the pattern.
func listFolder(m *eval.Machine, site *value.Site, row *calls.Row) *Value {
	folder := value.AsText(site.Recv.Or(value.Any))
	name := value.Derive(value.AString, 0, yielded(m, site, row, folder.Render().Value)).Copy()
	// An absolute pattern is an error, but ".." is followed.
	pattern := value.Assure(value.AsText(site.Arg(0)), value.Assurance{Lacks: value.LeadingSlash})
	if start := pattern.Pieces()[0]; start.HasArgument() || value.EndsWithSeparator(start) {
		m.Ledger.Sink(&ledger.Recording{Site: site, Row: row}, model.ClassPath, pattern)
		name.Taints = value.MergeTaints(value.Derive(value.Anything, value.Uncertain, pattern).Taints, name.Taints)
	}
	found := m.NewList(site.Span, AsPathObject(m, name))
	found.Obj.Inexact = true
	return found
}

// foundNames returns the arguments that the names in a listing stand for. Whoever chooses a folder can
// choose one with hostile names in it, and the match of a pattern has the pattern's own text.
func foundNames(m *eval.Machine, site *value.Site, row *calls.Row) []*value.Taint {
	chosen, marks := valueAt(m, site, row.Holds), value.Marks(0)
	if chosen == nil {
		chosen, marks = valueAt(m, site, row.Target), value.Uncertain
	}
	if chosen == nil || !chosen.HasArgument() {
		return nil
	}
	names := value.Cut(value.WithView(value.Derive(value.AString, marks, chosen), value.Fragment), "#found")
	names = value.Assure(names, value.Assurance{Safe: model.AllClasses &^ (model.ClassShell | model.ClassSQL | model.ClassCode)})
	return slices.DeleteFunc(slices.Clone(names.Taints), func(t *value.Taint) bool { return !t.Direct() })
}

// recordBareName records a folder that is removed with all in it, by a name that can be "..".
func recordBareName(m *eval.Machine, r *ledger.Recording, path *Value) {
	if !mayBe(m, true, r, r.Row.Recursive) {
		return
	}
	for _, choice := range path.Choices() {
		pieces := choice.Pieces()
		last := len(pieces) - 1
		if last == 0 || !value.EndsWithSeparator(pieces[last-1]) {
			continue
		}
		for _, t := range pieces[last].Taints {
			if t.Direct() && guard.MayBeParent(m.Prover().Proved(t).Assurance) {
				name := value.Tainted(value.AString, []*value.Taint{{Source: value.WholeOf(t.Source), View: t.View, Marks: t.Marks, Trail: t.Trail}})
				r.BareName = true
				m.Ledger.Sink(r, model.ClassPath, value.Splice(append(slices.Clone(pieces[:last]), name)...))
				r.BareName = false
			}
		}
	}
}

// openArchive returns an archive that an argument chooses, or nil for any other.
func openArchive(m *eval.Machine, site *value.Site, row *calls.Row) *Value {
	source := valueAt(m, site, row.Target)
	names := entryNames(value.DeepTaints(source))
	if len(names) == 0 {
		return nil
	}
	archive := Result(site)
	read := value.Shadows(archive.Taints)
	if row.Yields != "" {
		read = yielded(m, site, row, source.Render().Value).Taints
	}
	archive.Taints = value.MergeTaints(names, read)
	callBack(m, site, value.Derive(value.Anything, 0, archive))
	return archive
}

// entryNames returns the names in an archive that some arguments choose. What comes
// from the archive stands for them, and matters only as a path that is written to.
func entryNames(archive []*value.Taint) (names []*value.Taint) {
	for _, t := range archive {
		if t.Source.Origin != nil && t.Direct() && !isEntry(t) && t.Safe&model.ClassArchive == 0 {
			source, _ := t.Source.Child(value.EntryKey)
			names = append(names, &value.Taint{Source: source, View: value.Derived, Assurance: value.Assurance{Safe: model.AllClasses &^ model.ClassPath}, Trail: t.Trail})
		}
	}
	return names
}

func isEntry(t *value.Taint) bool { return value.WholeOf(t.Source).Key() == value.EntryKey }

// withoutEntries returns a path with the names from an archive taken for harmless. Where
// the call writes to it, and such a name can lead outside, that is recorded as an extraction.
func withoutEntries(m *eval.Machine, r *ledger.Recording, path *Value) *Value {
	if !slices.ContainsFunc(path.Taints, isEntry) {
		return path
	}
	names := path.Retaint(func(t *value.Taint) *value.Taint {
		if !isEntry(t) {
			return t.Shadow()
		}
		return t
	})
	writes := r.Row.Effect == string(model.FileWrite) && r.Row.Tag != "mkdir" || r.Row.Mode != nil && opensForWriting(valueAt(m, r.Site, r.Row.Mode))
	if writes && slices.ContainsFunc(m.Ledger.ExportSink(names, false).Flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromArgument && !flow.Indirect && flow.Safe&model.ClassPath == 0
	}) {
		m.Ledger.Sink(r, model.ClassArchive, names.Retaint(func(t *value.Taint) *value.Taint {
			return &value.Taint{Source: t.Source, View: t.View, Marks: t.Marks, Trail: t.Trail}
		}))
	}
	return path.Retaint(func(t *value.Taint) *value.Taint {
		if isEntry(t) {
			return t.Shadow()
		}
		return t
	})
}

// extracted returns the archive that a call unpacks, or nil if the name of each entry has been confined.
func extracted(m *eval.Machine, site *value.Site, archive *Value) *Value {
	if slices.ContainsFunc(archive.Taints, func(t *value.Taint) bool {
		safe, _ := guard.Judge(m.Prover().Proved(t), "", "", false)
		return isEntry(t) && safe&model.ClassPath != 0
	}) {
		return nil
	}
	if archive != site.Recv {
		return archive
	}
	return valueAt(m, site, openedFrom)
}

// openedFrom is where the call that opened an archive has its name or its stream.
var openedFrom = calls.Positions{{{Earlier: true, Keyword: "name"}, {Earlier: true, Keyword: "fileobj"}, {Earlier: true}}}
