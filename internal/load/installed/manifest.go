package installed

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Manifest is what a package says of itself.
type Manifest struct {
	model.Release
	Requires []model.Requirement
	// Programs are the commands that it installs.
	Programs []string
	// About is its summary and its keywords.
	About string
}

// ManifestIn returns that of the package in a folder of a set, or nil. A name wins over
// none, since a Python project may keep a nameless package.json for its tooling.
func ManifestIn(set *files.Set, dir string) *Manifest {
	var nameless *Manifest
	for _, read := range []func(*files.Set, string) *Manifest{wheelManifest, sdistManifest, nodeManifest, projectManifest, requirementsManifest, goManifest} {
		manifest := read(set, dir)
		if manifest != nil && manifest.Name != "" {
			return manifest
		}
		nameless = cmp.Or(nameless, manifest)
	}
	return nameless
}

// legible returns what can be read of a file, or nil.
func legible(set *files.Set, name string) *model.File {
	if file, _ := set.Read(name); file.Data != "" {
		return file
	}
	return nil
}

// parsed returns a document, or nil. The study of the source reports a broken one.
func parsed(set *files.Set, name string) *model.Value {
	file := legible(set, name)
	if file == nil {
		return nil
	}
	value, _ := document.Parse(file)
	return value
}

func newManifest(ecosystem string, name model.Text, version string) *Manifest {
	return &Manifest{Release: model.Release{Ecosystem: ecosystem, Name: name.Value, Version: version, Span: name.Span}}
}

func nodeManifest(set *files.Set, dir string) *Manifest {
	root := parsed(set, path.Join(dir, "package.json"))
	if root == nil {
		return nil
	}
	m := newManifest(model.RegistryNPM, root.Get("name").AsText(), root.Get("version").Str())
	m.About = root.Get("description").Str() + " " + root.Get("mcpName").Str()
	for _, keyword := range root.Get("keywords").Elements() {
		m.About += " " + keyword.Str()
	}
	if root.Get("bin").Is(model.String) {
		m.Programs = []string{path.Base(m.Name)}
	}
	for _, program := range root.Get("bin").Fields() {
		m.Programs = append(m.Programs, program.Key.Value)
	}
	for _, group := range []string{"dependencies", "optionalDependencies", "peerDependencies"} {
		for _, member := range root.Get(group).Fields() {
			m.Requires = append(m.Requires, model.Requirement{Name: member.Key.Value, Range: member.Value.Str(), Optional: group != "dependencies", Span: member.Key.Span})
		}
	}
	return m
}

func projectManifest(set *files.Set, dir string) *Manifest {
	root := parsed(set, path.Join(dir, "pyproject.toml"))
	project := cmp.Or(root.Get("project"), root.Get("tool", "poetry"))
	if project == nil {
		return nil
	}
	m := newManifest(model.RegistryPyPI, project.Get("name").AsText(), project.Get("version").Str())
	m.About = project.Get("description").Str()
	for _, program := range project.Get("scripts").Fields() {
		m.Programs = append(m.Programs, program.Key.Value)
	}
	for _, line := range project.Get("dependencies").Elements() {
		m.require(line.AsText(), false)
	}
	for _, extra := range project.Get("optional-dependencies").Fields() {
		for _, line := range extra.Value.Elements() {
			m.require(line.AsText(), true)
		}
	}
	for _, member := range root.Get("tool", "poetry", "dependencies").Fields() {
		if member.Key.Value != "python" {
			m.require(model.Text{Value: member.Key.Value + " " + member.Value.Str() + member.Value.Get("version").Str(), Span: member.Key.Span}, false)
		}
	}
	return m
}

func requirementsManifest(set *files.Set, dir string) *Manifest {
	file := legible(set, path.Join(dir, "requirements.txt"))
	if file == nil {
		return nil
	}
	m := newManifest(model.RegistryPyPI, model.Text{}, "")
	for _, line := range lines(file) {
		m.require(line, false)
	}
	return m
}

// require records a line such as "httpx[http2]>=0.27; python_version>'3.9'".
func (m *Manifest) require(line model.Text, optional bool) {
	text, _, _ := strings.Cut(line.Value, " #")
	text, marker, _ := strings.Cut(text, ";")
	end := strings.IndexAny(text+" ", " [(<>=!~@")
	if name := text[:end]; name != "" && !strings.ContainsAny(name[:1], "-.#") {
		m.Requires = append(m.Requires, model.Requirement{
			Name: model.PackageKey(model.RegistryPyPI, name), Range: strings.Trim(text[end:], " \\()"), Optional: optional || marker != "", Span: line.Span,
		})
	}
}

// wheelManifest reads an unpacked wheel. A folder with several records is an installation, not a package.
func wheelManifest(set *files.Set, dir string) *Manifest {
	records := slices.DeleteFunc(recordsIn(set, dir), func(record string) bool { return !set.Has(path.Join(record, "METADATA")) })
	if len(records) == 1 {
		return recordManifest(set, records[0])
	}
	return nil
}

// recordsIn returns the .dist-info folders in a folder.
func recordsIn(set *files.Set, dir string) []string {
	return slices.DeleteFunc(set.List(dir), func(name string) bool { return path.Ext(name) != ".dist-info" })
}

func recordManifest(set *files.Set, record string) *Manifest {
	m := coreMetadata(legible(set, path.Join(record, "METADATA")))
	if entries := legible(set, path.Join(record, "entry_points.txt")); m != nil && entries != nil {
		for _, line := range lines(entries) {
			if program, _, isEntry := strings.Cut(line.Value, "="); isEntry {
				m.Programs = append(m.Programs, strings.TrimSpace(program))
			}
		}
	}
	return m
}

func sdistManifest(set *files.Set, dir string) *Manifest {
	m := coreMetadata(legible(set, path.Join(dir, "PKG-INFO")))
	if project := projectManifest(set, dir); m != nil && project != nil {
		m.Programs = project.Programs
	}
	return m
}

// coreMetadata reads the headers of a METADATA or PKG-INFO file, which may be nil.
func coreMetadata(file *model.File) *Manifest {
	if file == nil {
		return nil
	}
	m := newManifest(model.RegistryPyPI, model.Text{}, "")
	for _, line := range lines(file) {
		if line.Value == "" {
			break
		}
		key, value, _ := strings.Cut(line.Value, ":")
		switch value = strings.TrimSpace(value); strings.ToLower(key) {
		case "name":
			m.Name, m.Span = cmp.Or(m.Name, value), cmp.Or(m.Span, line.Span)
		case "version":
			m.Version = cmp.Or(m.Version, value)
		case "summary", "keywords":
			m.About += " " + value
		case "requires-dist":
			m.require(model.Text{Value: value, Span: line.Span}, false)
		}
	}
	return m
}

func goManifest(set *files.Set, dir string) *Manifest {
	file := legible(set, path.Join(dir, "go.mod"))
	if file == nil {
		return nil
	}
	// Only the folder of a module's ZIP says which release it is.
	_, version, _ := strings.Cut(path.Base(dir), "@")
	m, block := newManifest(model.EcosystemGo, model.Text{}, version), ""
	for _, line := range lines(file) {
		text, _, _ := strings.Cut(line.Value, "//")
		switch words := strings.Fields(block + " " + text); {
		case len(words) == 2 && words[1] == "(":
			block = words[0]
		case slices.Contains(words, ")"):
			block = ""
		case len(words) == 2 && words[0] == "module":
			m.Name, m.Span = strings.Trim(words[1], `"`), line.Span
		case len(words) == 3 && words[0] == "require":
			m.Requires = append(m.Requires, model.Requirement{Name: words[1], Range: words[2], Span: line.Span})
		}
	}
	return m
}

// lines returns a file's lines without their endings.
func lines(file *model.File) []model.Text {
	var all []model.Text
	start := 0
	for line := range strings.Lines(file.Data) {
		text := strings.TrimRight(line, "\r\n")
		all = append(all, model.Text{Value: text, Span: model.Span{File: file, Start: start, End: start + len(text)}})
		start += len(line)
	}
	return all
}
