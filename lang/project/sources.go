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
	pkg.Entries, pkg.InstallFiles = unique(pkg.Entries), unique(pkg.InstallFiles)
	named := set{}
	for _, file := range slices.Concat(pkg.Entries, pkg.InstallFiles) {
		named[file] = true
	}
	files := slices.DeleteFunc(slices.Clone(pkg.files), func(file string) bool { return !p.mayStart(file) })
	authored := p.authoredLanguages(files)
	for _, file := range files {
		language, _ := p.Language(file)
		output := p.buildOutput(file)
		if output != "" && authored[language] {
			pkg.Built[file] = true
		}
		switch skip := p.skipOf(file); {
		case named[file]:
		case pkg.Built[file]:
			p.Skipped = append(p.Skipped, model.Skip{Path: output, Reason: "build output"})
		case skip.Reason != "":
			p.Skipped = append(p.Skipped, skip)
		case language == ir.JavaScript && isPageScript(p.text(file)):
			p.Skipped = append(p.Skipped, model.Skip{Path: file, Reason: "browser assets"})
		default:
			pkg.Sources = append(pkg.Sources, file)
			if p.folderAt(file).auxiliary {
				pkg.Auxiliary[file] = true
			}
		}
	}
	built := slices.DeleteFunc(slices.Clone(pkg.Entries), func(file string) bool { return !pkg.Built[file] })
	pkg.Entries = append(slices.DeleteFunc(pkg.Entries, func(file string) bool { return pkg.Built[file] }), built...)
}

// isPageScript reports whether code is meant for a browser: it works on a page, and knows nothing of Node or of a server.
func isPageScript(text string) bool {
	hasAny := func(section string) bool {
		for word := range layout().sets[section] {
			if strings.Contains(text, word) {
				return true
			}
		}
		return false
	}
	return strings.Contains(text, "document.") && hasAny("page-words") && !hasAny("server-words")
}

// mayStart reports whether a file is source. Files without an extension are
// opened only in bin/, where scripts are kept.
func (p *Project) mayStart(file string) bool {
	return (path.Ext(file) != "" || path.Base(path.Dir(file)) == "bin") && p.isSource(file)
}

// authoredLanguages returns the languages in which the files hold what a build
// is made from. A published package often has a launcher or two beside its
// build, so plain JavaScript counts only under src/.
func (p *Project) authoredLanguages(files []string) map[ir.Language]bool {
	authored := map[ir.Language]bool{}
	for _, file := range files {
		f := p.folderAt(file)
		language, _ := p.Language(file)
		if authored[language] || f.auxiliary || p.buildOutput(file) != "" || p.skipOf(file).Reason != "" {
			continue
		}
		if language == ir.Python {
			authored[language] = file != path.Join(f.pkg.Dir, "setup.py")
		} else {
			_, inSource := within(path.Join(f.pkg.Dir, "src"), file)
			authored[language] = inSource || isTypeScript(file)
		}
	}
	return authored
}

// buildOutput returns the build folder that holds a file, the file itself
// where it was compiled in place, or "" where it is not compiled.
func (p *Project) buildOutput(file string) string {
	f := p.folderAt(file)
	if isTypeScript(file) && !isDeclaration(file) {
		return ""
	}
	if f.build != "" {
		return f.build
	}
	if config := f.tsconfig; config != nil && config.outDir != "" && config.outDir != f.pkg.Dir && config.outDir != "." {
		if _, ok := within(config.outDir, file); ok {
			return config.outDir
		}
	}
	if p.firstFile(trimExtension(file), typeScriptTwins(path.Ext(file))) != "" {
		return file
	}
	return ""
}

// skipOf says why a file is no starting point. The Reason is "" where it is one.
func (p *Project) skipOf(file string) model.Skip {
	f := p.folderAt(file)
	if f.skip != nil {
		return *f.skip
	}
	reason := reasonFor(layout().files, file)
	switch language, _ := p.Language(file); {
	case reason == "tests" && f.holdsTools() && !strings.Contains(trimExtension(path.Base(file)), "."):
		reason = "" // tools/test_connection.py is a tool.
	case reason == "" && strings.HasSuffix(file, ".min.js") && !strings.Contains(p.text(file), "tools/"):
		reason = "browser assets" // a bundled server would name tools/list
	case reason == "" && f.isPackage():
		reason = reasonFor(layout().topFiles, file)
	case reason == "" && f.browser && language == ir.JavaScript && !isTypeScript(file) && f.build == "":
		reason = "browser assets"
	}
	return model.Skip{Path: file, Reason: reason}
}

// unique drops repeats and keeps the order.
func unique(files []string) []string {
	seen := set{}
	return slices.DeleteFunc(files, func(file string) bool {
		repeated := seen[file]
		seen[file] = true
		return repeated
	})
}
