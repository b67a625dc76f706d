package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A makeRule is one rule of a Makefile, with its variables as they are written.
type makeRule struct {
	targets, prerequisites []string
	recipe                 []model.Text
}

var (
	makeLine = regexp.MustCompile(`(?:.*\\\r?\n)*.*`)
	// makeHead matches "targets: prerequisites; recipe", and no assignment.
	makeHead = regexp.MustCompile(`(?s)^([^\t#:=][^#:=]*)::?([^#=;]*)(?:;(.*)|#.*)?$`)
	// makeShell matches what make runs as it reads the file.
	makeShell = regexp.MustCompile(`(?s)^[^#]*?(?:\$[({]shell\s(.*)[)}]|^[\w ]+!=(.*))`)
)

// parseMakefile returns the rules, and the commands that run whatever the goal is.
func parseMakefile(file *model.File) (rules []makeRule, always []model.Text) {
	for _, at := range makeLine.FindAllStringIndex(file.Data, -1) {
		line := strings.TrimSuffix(file.Data[at[0]:at[1]], "\r")
		command := func(start, end int) model.Text {
			start = end - len(strings.TrimLeft(line[start:end], "\t @+-"))
			return model.Verbatim(model.Span{File: file, Start: at[0] + start, End: at[0] + end})
		}
		if strings.HasPrefix(line, "\t") && len(rules) > 0 {
			last := &rules[len(rules)-1]
			last.recipe = append(last.recipe, command(0, len(line)))
		} else if shell := makeShell.FindStringSubmatchIndex(line); shell != nil {
			always = append(always, command(max(shell[2], shell[4]), max(shell[3], shell[5])))
		} else if head := makeHead.FindStringSubmatchIndex(line); head != nil {
			rule := makeRule{targets: strings.Fields(line[:head[3]]), prerequisites: strings.Fields(line[head[4]:head[5]])}
			if head[6] >= 0 {
				rule.recipe = append(rule.recipe, command(head[6], head[7]))
			}
			rules = append(rules, rule)
		}
	}
	return rules, always
}

// recipesFor returns the commands that make may run for some words of its command line. Where
// none of them names a rule, the goal is the first. A rule whose target is computed may be any.
func recipesFor(rules []makeRule, words []string) (commands []model.Text) {
	const computed = "%"
	byTarget := map[string][]int{}
	for i, rule := range rules {
		for _, target := range rule.targets {
			if strings.ContainsAny(target, "$%") {
				target = computed
			}
			byTarget[target] = append(byTarget[target], i)
		}
	}
	goals := append(slices.Clone(words), computed)
	if !slices.ContainsFunc(words, func(word string) bool { return byTarget[word] != nil }) {
		goals = append(goals, ".DEFAULT")
		if first := slices.IndexFunc(rules, func(rule makeRule) bool { return len(rule.targets) > 0 && rule.targets[0][0] != '.' }); first >= 0 {
			goals = append(goals, rules[first].targets[0])
		}
	}
	taken := map[int]bool{}
	for next := 0; next < len(goals); next++ {
		for _, i := range byTarget[goals[next]] {
			if !taken[i] {
				taken[i], goals, commands = true, append(goals, rules[i].prerequisites...), append(commands, rules[i].recipe...)
			}
		}
		delete(byTarget, goals[next])
	}
	return commands
}

// followMake follows make, with these words after it, into the recipes that it runs.
func (t *trail) followMake(words []string) {
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	if i := slices.IndexFunc(words, func(word string) bool { return word == "-f" || word == "--file" }); i >= 0 && i+1 < len(words) {
		names = words[i+1 : i+2]
	}
	dirs := t.dirs
	defer func() { t.dirs = dirs }()
	for _, dir := range dirs {
		for _, name := range names {
			if name = path.Join(dir, name); !t.Has(name) {
				continue
			}
			file := t.Read(name)
			if file == nil {
				t.gaps = append(t.gaps, t.Gap(model.GapUnreadFile, name, "it cannot be read, so the commands of the build are unknown"))
				continue
			}
			// A recipe may call make again, so each reading is paid for.
			if !t.spend(1 + len(file.Data)/64) {
				return
			}
			rules, always := parseMakefile(file)
			for _, command := range slices.Concat(always, recipesFor(rules, words)) {
				t.dirs = []string{dir}
				t.script(command)
			}
		}
	}
}
