package launch

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
)

// declaredPackage checks the package of a manifest.
func (c checker) declaredPackage(declared *model.Package) {
	for _, source := range declared.Sources {
		for _, a := range addressesIn(source) {
			if c.address(a, false); a.cleartext && !a.isLocal() {
				message := "the package is fetched from " + a.host + " without TLS, so anyone on the way can replace its code"
				c.pass.Report(model.Finding{Rule: "launch/cleartext", Span: a.span, Message: message, AtLeast: model.Medium})
			}
		}
	}
	if declared.Registry == model.RegistryBundle {
		if hash := declared.Hash.Value; !isHex(hash, 64) && !isTemplate(hash) {
			c.report("launch/missing-hash", declared.Name.Span, "the bundle has no valid fileSha256, so whatever this address serves is installed")
		}
		return
	}
	name, version := runner.SplitVersion(declared.Registry, declared.Name.Value)
	span := declared.Name.Span
	if version == "" && declared.Version.Value != "" {
		version, span = declared.Version.Value, declared.Version.Span
	}
	c.pinned(declared.Registry, name, version, span)
	c.imitation(declared.Registry, name, declared.Name.Span)
}

// namedPackage checks a package as a command line spells it.
func (c checker) namedPackage(registry string, spec model.Text) {
	text := spec.Value
	switch {
	case text == "" || strings.ContainsAny(text[:1], `./~\$%<{`) || strings.HasPrefix(text, "file:") || strings.Contains(text, `:\`):
	case strings.Contains(text, "://") || strings.HasPrefix(text, "github:"):
		if !isHex(text[strings.LastIndexAny(text, "@#=")+1:], 40) {
			c.report("launch/unpinned-package", spec.Span, "%s is fetched at no fixed commit, so what runs can change after this review", c.brief(text))
		}
	default:
		name, version := runner.SplitVersion(registry, text)
		c.pinned(registry, name, version, spec.Span)
		c.imitation(registry, name, spec.Span)
	}
}

func (c checker) pinned(registry, name, version string, span model.Span) {
	if isTemplate(name) || isTemplate(version) || runner.IsExact(registry, version) {
		return
	}
	problem := "has no version"
	if version != "" {
		problem = fmt.Sprintf("has the moving version %q", c.brief(version))
	}
	c.report("launch/unpinned-package", span, "%s %s, so what runs can change after this review", c.brief(name), problem)
}

// isTemplate reports whether text is still to be filled in, by a release job or by the user.
func isTemplate(text string) bool {
	return strings.ContainsAny(text, "${") || strings.Contains(text, "<") && strings.HasSuffix(text, ">") && !strings.Contains(text, "=")
}

func isHex(text string, least int) bool {
	return len(text) >= least && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

var popular = sync.OnceValue(func() map[string][]string {
	names := map[string][]string{}
	for _, registry := range []string{model.RegistryNPM, model.RegistryPyPI, model.RegistryOCI} {
		names[registry] = slices.Sorted(maps.Keys(known()[registry]))
	}
	return names
})

// imitation reports a name that is one slip away from a well-known one. Within
// a real publisher's scope nobody else can publish, so a slip there is harmless.
func (c checker) imitation(registry, name string, span model.Span) {
	name = strings.TrimPrefix(strings.ToLower(name), "docker.io/")
	if registry == model.RegistryPyPI {
		name = strings.ReplaceAll(name, "_", "-")
	}
	scope, rest := splitScope(name)
	genuine := popular()[registry]
	isGenuine := func(known string) bool {
		knownScope, _ := splitScope(known)
		return known == name || scope != "" && scope == knownScope || registry == model.RegistryPyPI && strings.ReplaceAll(known, ".", "-") == name
	}
	if slices.ContainsFunc(genuine, isGenuine) {
		return
	}
	for _, known := range genuine {
		knownScope, knownRest := splitScope(known)
		switch {
		case scope != "" && rest == knownRest && (isOneSlip(scope, knownScope) || bare(scope) == bare(knownScope)):
			c.report("launch/lookalike-publisher", span, "%s is not published by %s, but is one slip away from %s", name, knownScope, known)
		case bare(name) == bare(known) || scope == "" && knownScope == "" && isOneSlip(name, known):
			c.report("launch/lookalike-package", span, "%s is one slip away from the well-known %s", name, known)
		default:
			continue
		}
		return
	}
}

func splitScope(name string) (scope, rest string) {
	slash := strings.LastIndexByte(name, '/')
	return name[:max(slash, 0)], name[slash+1:]
}

// bare drops the punctuation that a reader does not notice, and reads "rn" as "m".
func bare(name string) string {
	const longestName = 214 // npm's limit
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune("@/-_.", c) {
			return -1
		}
		return c
	}, strings.ReplaceAll(name[:min(len(name), longestName)], "rn", "m"))
}

// isOneSlip reports whether one character was added, dropped or changed, or two were swapped.
func isOneSlip(a, b string) bool {
	return len(a) <= len(b)+utf8.UTFMax && len(b) <= len(a)+utf8.UTFMax && edlib.OSADamerauLevenshteinDistance(a, b) == 1
}
