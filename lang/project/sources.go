package project

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// sortFiles divides a package's source files into starting points, build
// output and the rest. The entries and install files are known by now.
func (p *Project) sortFiles(pkg *Package) {
	pkg.Entries, pkg.InstallFiles = Unique(pkg.Entries), Unique(pkg.InstallFiles)
	// The other source that a build names is what it compiles, and is audited as the server's.
	pkg.BuildFiles = slices.DeleteFunc(Unique(pkg.BuildFiles), func(file string) bool {
		return !p.FolderAt(file).Auxiliary && p.SkipOf(file).Reason == "" && p.interpreted[file] == nil || slices.Contains(pkg.Entries, file)
	})
	pkg.InstallScripts = uniqueTexts(nil, pkg.InstallScripts)
	pkg.Scripts = uniqueTexts(pkg.InstallScripts, pkg.Scripts)
	pkg.Gaps = Unique(pkg.Gaps)
	named := set{}
	for _, file := range slices.Concat(pkg.Entries, pkg.InstallFiles, pkg.BuildFiles) {
		named[file] = true
	}
	files := slices.DeleteFunc(slices.Clone(pkg.Files), func(file string) bool { return !p.IsSource(file) })
	authored := p.authoredLanguages(files)
	for _, file := range files {
		d := p.dialectOf(file)
		output := d.BuildOutput(file)
		if output != "" && authored[d.Name] {
			pkg.Built[file] = true
		}
		switch skip := p.SkipOf(file); {
		case named[file]:
		case pkg.Built[file]:
			p.Skipped = append(p.Skipped, model.Skip{Path: output, Reason: "build output"})
			if skip.Reason == "" || skip.Reason == BrowserAssets {
				pkg.Dormant = append(pkg.Dormant, file)
			}
		case skip.Reason != "":
			p.Skipped = append(p.Skipped, skip)
			if (skip.Reason == BrowserAssets || p.isTopScript(file)) && !p.FolderAt(file).Auxiliary && !p.Tree.IsDependency {
				pkg.Dormant = append(pkg.Dormant, file)
			}
		default:
			pkg.Sources = append(pkg.Sources, file)
			if p.FolderAt(file).Auxiliary {
				pkg.Auxiliary[file] = true
			}
		}
	}
	built := slices.DeleteFunc(slices.Clone(pkg.Entries), func(file string) bool { return !pkg.Built[file] })
	pkg.Entries = append(slices.DeleteFunc(pkg.Entries, func(file string) bool { return pkg.Built[file] }), built...)
}

// authoredLanguages returns the languages in which the files hold what a build is made from.
func (p *Project) authoredLanguages(files []string) map[ir.Language]bool {
	authored := map[ir.Language]bool{}
	for _, file := range files {
		if d := p.dialectOf(file); !authored[d.Name] && !p.FolderAt(file).Auxiliary && d.BuildOutput(file) == "" && p.SkipOf(file).Reason == "" {
			authored[d.Name] = d.IsAuthored(file)
		}
	}
	return authored
}

// isTopScript reports whether a file is skipped only for the name that it has at the top of a package, where it ships with the rest.
func (p *Project) isTopScript(file string) bool {
	f := p.FolderAt(file)
	return f.Skip == nil && f.IsPackage() && reasonFor(layout().topFiles, file) != ""
}

// SkipOf says why a file is no starting point. The Reason is "" where it is one.
func (p *Project) SkipOf(file string) model.Skip {
	f := p.FolderAt(file)
	if f.Skip != nil {
		return *f.Skip
	}
	reason := reasonFor(layout().files, file)
	switch {
	case reason == "tests" && f.holdsTools() && !strings.Contains(TrimExtension(path.Base(file)), "."):
		reason = "" // tools/test_connection.py is a tool.
	case reason == "" && f.IsPackage():
		reason = reasonFor(layout().topFiles, file)
	}
	if d := p.dialectOf(file); reason == "" && d != nil {
		reason = d.SkipReason(file)
	}
	return model.Skip{Path: file, Reason: reason}
}

// Unique drops repeats and keeps the order.
func Unique[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// uniqueTexts drops repeats, and the texts that are known.
func uniqueTexts(known, texts []model.Text) []model.Text {
	seen := map[model.Span]bool{}
	for _, text := range known {
		seen[text.Span] = true
	}
	return slices.DeleteFunc(texts, func(text model.Text) bool {
		repeated := seen[text.Span]
		seen[text.Span] = true
		return repeated
	})
}
