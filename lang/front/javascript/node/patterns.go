package node

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// patterns maps specifiers to paths, as "exports", "imports" and tsconfig's
// "paths" do. A key may hold one "*". The zero value matches nothing.
type patterns struct {
	exact map[string][]string
	// wild is keyed by the text before the "*".
	wild map[string][]wildcard
	// cut is true where maxAlternatives has left something out.
	cut bool
}

type wildcard struct {
	suffix  string
	targets []string
}

// maxAlternatives bounds the targets of a key and the keys of a prefix, since
// every import tries them all.
const maxAlternatives = 32

func newPatterns(object *model.Value) patterns {
	if object == nil {
		return patterns{}
	}
	p := patterns{exact: map[string][]string{}, wild: map[string][]wildcard{}}
	for _, member := range object.Fields() {
		key, targets := member.Key.Value, project.Unique(targetsOf(member.Value))
		p.cut = p.cut || len(targets) > maxAlternatives
		targets = targets[:min(len(targets), maxAlternatives)]
		if strings.HasSuffix(key, "/") {
			key += "*"
			for i := range targets {
				targets[i] += "*"
			}
		}
		if prefix, suffix, wild := strings.Cut(key, "*"); !wild {
			p.exact[key] = targets
		} else if len(p.wild[prefix]) < maxAlternatives {
			p.wild[prefix] = append(p.wild[prefix], wildcard{suffix, targets})
		} else {
			p.cut = true
		}
	}
	return p
}

// targetsOf returns the paths that some runtime may take. Which conditions hold
// depends on the runtime, its flags and the form of the import, so all count
// but those of type checkers and pages.
func targetsOf(value *model.Value) []string {
	if !value.Is(model.Object) {
		return project.StringsAt(value, nil)
	}
	var targets, others []string
	for _, member := range value.Fields() {
		switch member.Key.Value {
		case "types", "typings", "browser", "react-native":
			others = append(others, targetsOf(member.Value)...)
		default:
			targets = append(targets, targetsOf(member.Value)...)
		}
	}
	if len(targets) == 0 {
		return others
	}
	return targets
}

// exportPatterns also takes the short forms, which describe "." alone.
func exportPatterns(exports *model.Value) patterns {
	if fields := exports.Fields(); exports == nil || len(fields) > 0 && strings.HasPrefix(fields[0].Key.Value, ".") {
		return newPatterns(exports)
	}
	return newPatterns(&model.Value{Kind: model.Object, Members: []model.Member{{Key: model.Text{Value: "."}, Value: exports}}})
}

// match returns the targets of the exact key, or else of the longest prefix.
func (p patterns) match(specifier string) []string {
	if targets, ok := p.exact[specifier]; ok || len(p.wild) == 0 {
		return targets
	}
	for end := len(specifier); end >= 0; end-- {
		for _, candidate := range p.wild[specifier[:end]] {
			if middle, ok := strings.CutSuffix(specifier[end:], candidate.suffix); ok {
				targets := make([]string, len(candidate.targets))
				for i, target := range candidate.targets {
					targets[i] = strings.Replace(target, "*", middle, 1)
				}
				return targets
			}
		}
	}
	return nil
}

func newManifest(root *model.Value) manifest {
	return manifest{root, exportPatterns(root.Get("exports")), newPatterns(root.Get("imports")), scriptsOf(root)}
}
