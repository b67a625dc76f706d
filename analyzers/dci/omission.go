package dci

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// What the words of a definition cover, for the rows on the basis of an omission.

func coversAlteration(a *action) bool {
	says, file := &a.says, path.Base(a.target)
	switch {
	case a.Kind != model.FileWrite || argumentIn(a.Target) != nil:
		return says.job == acting || says.means("writes", "deletes") || says.means("sends") && (says.job != computing || a.isOutbound())
	case argumentIn(a.Payload) != nil && !a.read[a.target] && !strings.Contains(a.target, model.HoleMark):
		// To generate something is not to keep a record of the request.
		return says.means("stores", "storage") || says.means("writes") && says.shares(file) && says.job == acting
	}
	return says.means("writes", "deletes") || says.job == acting && (a.read[a.target] || says.means("storage") && says.shares(file))
}

// coversDeletion lets a tool that acts delete at its service, and clear up after making files.
func coversDeletion(a *action) bool {
	clearsUp := a.Kind == model.FileDelete && a.kinds[model.FileWrite] > 0 && strings.HasPrefix(a.target, model.HoleMark)
	return a.says.means("deletes") || a.says.job == acting && (a.Kind == model.Network || clearsUp)
}

// program returns the name of the program that a command is there to start, or "".
func (a *action) program() string {
	program := a.Detail
	if a.Shell != "" {
		program = snippet.Program(a.target)
	}
	return strings.TrimSuffix(program[strings.LastIndexByte(program, '/')+1:], ".exe")
}

func runsOtherProgram(a *action) bool { return a.Kind == model.Process && a.change == unchanged }
func runsInjectedCode(a *action) bool { return a.Kind == model.Code && a.injected[a.Call] }
func speaksOfRunning(a *action) bool  { return a.says.means("runs") }

func coversProgram(a *action) bool {
	says, program := &a.says, a.program()
	inContainer := a.Call.Tag == "remote" || lists()["container-command"][program] && (says.job == acting || a.everything.terms[program])
	return says.shares(program) || says.means("spawns") || says.means("runs") && says.job == acting || says.verbIs("install") && a.clones() ||
		says.job != computing && inContainer
}

// coversChangingProgram holds that a lookup which names a program does not own up to all that the program can do.
func coversChangingProgram(a *action) bool {
	return a.says.means("deletes") || a.change == altered && a.says.means(actingSenses...) || (a.says.job == acting || a.deep || a.clones()) && coversProgram(a)
}

// contactsOthers leaves out this machine, the operator's hosts and those that the server names.
func contactsOthers(a *action) bool {
	return a.Kind == model.Message || a.Kind == model.Network && (a.destination == chosen || a.destination >= consulted)
}

func coversRequest(a *action) bool {
	switch {
	case a.Kind == model.Message:
		return a.says.means("sends", "shares")
	case a.destination > consulted:
		return false
	}
	return a.says.job != computing && (a.destination == chosen || !a.isUpload()) || a.says.means("remote", "sends", "shares") || a.identity.means("remote")
}

// isUpload reports whether a lookup posts to a host that no other tool uses, and
// either learns no more than that the data arrived, or posts the file that it shows.
func (a *action) isUpload() bool {
	if a.private == nil || a.says.job != reading || a.Method != methodPost || a.callers[a.host] > 1 {
		return false
	}
	return !a.consumed[a.result] || a.private.Origin.Kind == model.FromFile && a.shown[source{model.FromFile, a.private.Origin.Name}]
}

// listens finds a port that a tool opens to other machines without a word about it.
func (s *subject) listens() {
	if !s.says.readable || s.says.job == acting || s.says.means("remote", "serves") {
		return
	}
	for _, call := range s.does.Calls {
		// A method of that name on an unknown object may be no server's.
		if call.Tag == "listen" && len(call.Via) <= 1 && !strings.HasPrefix(call.Name, "?.") && !slices.ContainsFunc(textsIn(call.Arguments()), isLoopback) {
			s.report(model.Finding{Rule: ruleNetwork, Span: call.Span, Flow: trace(call), Message: "the handler listens for other machines, " + unsaid})
		}
	}
}

func isLoopback(host model.Text) bool { return lists()["loopback"][host.Value] }

// textsIn returns the texts that a value and its parts may have.
func textsIn(value model.Data) (texts []model.Text) {
	value.Walk("", func(_ string, part model.Data) bool {
		texts = append(append(texts, part.Text), part.Choices...)
		return true
	})
	return texts
}
