package runner

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Request is a package that a launch asks a registry for. Its Version is "" unless the launch pins one.
type Request struct {
	model.Release
	// Range is the version as it was asked for: exact, a range, a tag or "".
	Range string
	// Program is the command that is run, where the launch names it apart from the package.
	Program string
}

// The shapes leave out paths, URLs, aliases and templates, and whatever a shell or a runner could take for something else.
var (
	nameShape  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(@\w[\w.-]*/)?\w[\w.-]*$`) })
	imageShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.:/-]*$`) })
	rangeShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(sha256:)?[\w.+!*^~<>=,| -]*$`) })
)

// IsName reports whether text can only be the name of an npm or Python package.
func IsName(text string) bool { return nameShape().MatchString(text) }

// IsRange reports whether text can only be a version, a range or a tag, or is empty.
func IsRange(text string) bool { return rangeShape().MatchString(text) }

// Requests returns the packages that launches fetch, and whether every one of them could be named.
func Requests(launches []*model.Launch) (requests []Request, all bool) {
	all = true
	add := func(registry string, spec model.Text, version, program string) {
		name, inSpec := SplitVersion(registry, spec.Value)
		r := Request{model.Release{Ecosystem: registry, Name: name, Span: spec.Span}, cmp.Or(inSpec, version), program}
		if IsExact(registry, r.Range) {
			r.Version = r.Range
		}
		isNamed := (registry == model.RegistryOCI || registry == model.EcosystemGo) && imageShape().MatchString(name) ||
			(registry == model.RegistryNPM || registry == model.RegistryPyPI) && IsName(name)
		if isNamed && IsRange(r.Range) {
			requests = append(requests, r)
		} else {
			all = false
		}
	}
	for _, launch := range launches {
		if declared := launch.Package; declared != nil {
			add(declared.Registry, declared.Name, declared.Version.Value, "")
			continue
		}
		for _, command := range CommandLine(launch).Commands {
			if registry, args := Of(command); registry != "" {
				specs, program := Specs(registry, args)
				for _, spec := range specs {
					add(registry, spec, "", program)
				}
			}
		}
	}
	return requests, all
}

// Started returns the packages of which any one is the server: the alternatives of a
// manifest, or the only one of a config's entry. An entry that fetches several has none.
func Started(server *model.Server) []Request {
	requests, all := Requests(server.Launches)
	if server.Kind == model.KindConfig && (!all || len(requests) > 1) {
		return nil
	}
	return requests
}

// SplitVersion takes "name@1.2", "name==1.2", "name[extra]>=1" or "image:tag" apart. A range keeps its operator.
func SplitVersion(registry, spec string) (name, version string) {
	from, separators := min(1, len(spec)), "@=<>~!"
	if registry == model.RegistryOCI {
		digestAt := strings.IndexByte(spec+"@", '@')
		from, separators = strings.LastIndexByte(spec[:digestAt], '/')+1, "@:"
	}
	name = spec
	if at := strings.IndexAny(spec[from:], separators); at >= 0 {
		name, version = spec[:from+at], strings.TrimLeft(spec[from+at:], "@:=")
	}
	name, _, _ = strings.Cut(name, "[")
	return strings.TrimSpace(name), strings.TrimSpace(version)
}

// IsExact reports whether a version, as a launch asks for it, names one release.
func IsExact(registry, version string) bool {
	if registry == model.RegistryOCI {
		return strings.ContainsAny(version, "0123456789")
	}
	if registry == model.EcosystemGo {
		const shortestCommit = 12
		return strings.HasPrefix(version, "v") && strings.Count(version, ".") >= 2 || len(version) >= shortestCommit && strings.Trim(version, "0123456789abcdef") == ""
	}
	numbers, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), "-")
	if numbers == "" || numbers[0] < '0' || numbers[0] > '9' || strings.ContainsAny(version, "*|<>, ") || strings.HasSuffix(numbers, ".x") {
		return false
	}
	return registry != model.RegistryNPM || strings.Count(numbers, ".") >= 2 // To npm, "1.2" is a range.
}
