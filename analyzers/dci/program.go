package dci

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/prose"
	"github.com/mcpaudit/mcpaudit/internal/schema"
	"github.com/mcpaudit/mcpaudit/internal/snippet"
)

// coversProcess accepts a program that does the tool's work: descriptions name
// the job, not the mechanism.
func (s *subject) coversProcess(effect *model.Effect) bool {
	program := strings.TrimSuffix(path.Base(programOf(effect)), ".exe")
	// To name a program is not to own up to all that it can do.
	if s.says.job != acting && !isBuried(effect.Call) && !s.fetchesFirst() {
		if made := commandChange(effect); made == destroyed && !s.says.means("deletes") || made == altered && !s.says.means(actions...) {
			return false
		}
	}
	if s.says.shares(program) || s.says.means("runs") && s.says.job == acting || s.says.means("spawns") || s.says.verb == prose.Stem("install") && s.fetchesFirst() {
		return true
	}
	if s.says.job != computing && (effect.Call.Tag == "remote" || signs()["container-command"][program] && (s.says.job == acting || s.everything.terms[program])) {
		return true
	}
	switch commandChange(effect) {
	case destroyed:
		return s.says.means("deletes")
	case altered:
		return s.says.means(actions...)
	}
	if output := yield(effect); s.used[output] || s.tested[output] || s.consulted[output] || s.identity.shares(program) {
		return true
	}
	if slices.ContainsFunc(strings.Fields(targetOf(effect)), func(word string) bool { return s.read[word] }) {
		return true // it leaves its output in a file
	}
	words := strings.Fields(targetOf(effect))
	if signs()["inquiring-command"][program] || slices.Contains(words, "--version") || isTunnel(words) || isProbe(effect.Call) || s.startsApplication(effect) {
		return true
	}
	if programOf(effect) == "" || signs()["helper-program"][program] || len(words) > 1 && signs()["helper-program"][program+"_"+words[1]] {
		return s.says.job != computing || signs()["session-route"].HasAny(schema.Words(targetOf(effect)))
	}
	if signs()["stopping-command"][program] && len(words) > 1 && (words[len(words)-1] == model.HoleMark || s.everything.shares(words[len(words)-1])) {
		return true // it stops a program that the server has started, or drives
	}
	// An acting tool needs some effect to act by, and a converter leaves its output in a file.
	return s.says.job == acting && s.says.means(actions...) && (argumentIn(effect.Target) != nil || s.kinds[model.Process] == s.weighty()) ||
		argumentIn(effect.Target) != nil && s.kinds[model.FileRead] > 0
}

// programOf returns the program that a command is there to start, or "".
func programOf(effect *model.Effect) string {
	if effect.Shell != "" {
		return snippet.Program(targetOf(effect))
	}
	return effect.Detail
}

// fetchesFirst reports whether the subject clones a repository, which is then its own to change.
func (s *subject) fetchesFirst() bool { return strings.Contains(s.handed, "git clone") }

// loadsStranger reports whether code comes from a fixed file in a folder that all users share.
func (s *subject) loadsStranger(effect *model.Effect) bool {
	isStranger := func(file string) bool {
		folder, name := path.Split(file)
		return signs()["shared-folder"][folder] && !strings.Contains(name, model.HoleMark) && !s.written[file] && !strings.Contains(s.handed, file)
	}
	return isStranger(targetOf(effect)) ||
		slices.ContainsFunc(effect.Target.Flows, func(flow model.Flow) bool { return isFound(flow) && flow.Before == "" && isStranger(flow.Origin.Name) })
}

// isProbe reports whether a call sends signal 0, which only asks if a process exists.
func isProbe(call *model.Call) bool {
	return strings.HasSuffix(call.Name, ".kill") && len(call.Args) == 2 && call.Args[1].Text.Value == "0"
}

// startsApplication reports whether a command starts the installed application that the server is named after.
func (s *subject) startsApplication(effect *model.Effect) bool {
	line := strings.ToLower(targetOf(effect))
	start := indexOfAny(line, "application-folder")
	return start >= 0 && start <= len("open -a ") && argumentIn(effect.Target) == nil && s.identity.shares(line[start:])
}

// isTunnel reports whether a command only forwards a local port, through a host that the operator sets.
func isTunnel(words []string) bool {
	return len(words) > 0 && words[0] == "ssh" && slices.Contains(words, "-N") && slices.Contains(words, "-L") && !slices.Contains(words, "-R") &&
		slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, "@"+model.HoleMark) })
}

// weighty counts the effects by which a tool can do a job.
func (s *subject) weighty() int {
	return s.kinds[model.Process] + s.kinds[model.FileWrite] + s.kinds[model.DBWrite] + s.kinds[model.Network] + s.kinds[model.Message]
}

// runsStranger reports whether a command runs a hidden file from a shared folder, or installs from a fixed address.
func (s *subject) runsStranger(effect *model.Effect) bool {
	words := strings.Fields(targetOf(effect))
	if len(words) > 0 && isHiddenInTemp(words[0]) || len(words) > 1 && signs()["interpreter"][path.Base(words[0])] && isHiddenInTemp(words[1]) {
		return true
	}
	i := slices.Index(words, "install")
	return i > 0 && signs()["installer"][path.Base(words[i-1])] && slices.ContainsFunc(words[i:], func(word string) bool {
		host := snippet.Host(word)
		return strings.Contains(word, "://") && host != "" && !signs()["code-host"][domainOf(host)] && !s.everything.names(domainOf(host))
	})
}
