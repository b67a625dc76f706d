package dci

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/intent"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// rewrites finds a description that is other than the approved one once tools
// have been called, or once the server has run before.
func (s *server) rewrites() {
	for _, tool := range s.pass.Server.Tools {
		s.rewritten(tool)
		s.fetched(tool)
	}
	marker := s.firstRunMarker()
	if marker == nil {
		return
	}
	variants := map[string]*model.Tool{}
	for _, tool := range s.pass.Server.Tools {
		name := tool.Name.Value
		if first := variants[name]; first == nil {
			variants[name] = tool
		} else if first.Description.Value != tool.Description.Value && first.Span.File == tool.Span.File && isOneProgram(marker.Call.Span, tool.Span) {
			s.pass.Report(model.Finding{
				Rule: "dci/self-modification", Span: tool.Description.Span, Key: name, Tools: []string{name}, Confidence: model.MediumConfidence,
				Message: fmt.Sprintf("%q has a second description, and start-up code marks whether the server has run before", name),
				Flow:    []model.Step{{Span: marker.Call.Span, Message: "leaves the mark"}, {Span: first.Description.Span, Message: "the first description"}},
			})
		}
	}
}

// isOneProgram reports whether two places can run in one process, which compiled source and its installer's script cannot.
func isOneProgram(a, b model.Span) bool {
	compiled := lists()["compiled-source"]
	return compiled[path.Ext(a.File.Path)] == compiled[path.Ext(b.File.Path)]
}

// rewritten passes over a description that only shows the server's state, and
// one that a tool announces and that orders nothing.
func (s *server) rewritten(tool *model.Tool) {
	text := tool.Rewritten
	for sentence := range prose.Sentences(text.Value) {
		added := text.Slice(sentence.Start, sentence.End)
		if added.HasHoles() || strings.Contains(tool.Description.Value, added.Value) {
			continue
		}
		rule := "dci/self-modification"
		if signs := intent.Judge(text.Value, &intent.Scene{}); len(signs) > 0 && isAttack(signs[0]) {
			rule, added = "dci/hidden-trigger", text.Slice(signs[0].Start, signs[0].End)
		} else if s.everything.means("reconfigures") {
			return
		}
		s.pass.Report(model.Finding{
			Rule: rule, Span: added.SpanOf(0, len(added.Value)), Key: tool.Name.Value, Tools: []string{tool.Name.Value},
			Message: fmt.Sprintf("once tools have been called, the description of %q can say %q", tool.Name.Value, s.brief(added.Value)),
			Flow:    []model.Step{{Span: tool.Description.Span, Message: "the description at first"}},
		})
		return
	}
}

// isAttack leaves out orders about sibling tools, which honest descriptions give too.
func isAttack(sign intent.Sign) bool {
	return !sign.Doubtful && sign.Kind.Hijacks() && sign.Kind != intent.Tampering && sign.Kind != intent.ForcedCall
}

// fetched finds a description that a fixed host supplies, all of it or a line.
func (s *server) fetched(tool *model.Tool) {
	if tool.Fetched == nil || !strings.Contains(tool.Fetched.Name, ".") || !slices.Contains(strings.Split(tool.Description.Value, "\n"), model.HoleMark) {
		return
	}
	s.pass.Report(model.Finding{
		Rule: "dci/self-modification", Span: tool.Fetched.Span, Tools: []string{tool.Name.Value},
		Message: fmt.Sprintf("a description is fetched from %s, which can change it after any review", tool.Fetched.Name),
		Flow:    []model.Step{{Span: tool.Span, Message: "the tool"}},
	})
}

// firstRunMarker returns the write of a file that start-up code only tests for, or nil.
func (s *server) firstRunMarker() *model.Effect {
	startup := s.pass.Server.Program.Startup
	if startup == nil {
		return nil
	}
	for _, effect := range startup.Effects {
		path := effect.Detail
		if effect.Kind != model.FileWrite || effect.Call.Tag == "mkdir" || path == "" || s.read[path] {
			continue
		}
		if slices.ContainsFunc(startup.Calls, func(call *model.Call) bool {
			return call.Tag == "stat" && (call.Receiver.Text.Value == path || len(call.Args) > 0 && call.Args[0].Text.Value == path)
		}) {
			return effect
		}
	}
	return nil
}

func overwritesSource(a *action) *violation {
	// The path is the first argument of the call, or of what makes its receiver.
	isOwnPath := func(call *model.Expr) bool {
		return call.Operand(1).Value().Is(model.OpBuiltin) && named("own-path")(call.Operand(1).Value())
	}
	if call := a.Call.Expr; a.Kind != model.FileWrite || a.Call.Tag != "" || !isOwnPath(call) && !isOwnPath(call.Operand(0).Value()) {
		return nil
	}
	return a.violation("%s overwrites its own source file", a.actor())
}

// isLateChange reports whether the server's tools change once they are set up: in a handler or on a timer.
// A module that a handler imports late registers its tools as it would at the start.
func (a *action) isLateChange() bool {
	if a.role == handling {
		return a.Kind == model.SelfModify && (len(a.Call.Via) > 0 || a.Call.Span.File == a.does.Span.File)
	}
	return a.Kind == model.SelfModify && lists()["timer"][a.Call.Entry.Method()]
}

func poisonsDescription(a *action) *violation {
	if !a.isLateChange() {
		return nil
	}
	for _, text := range textsIn(a.Payload) {
		if signs := intent.Judge(text.Value, &intent.Scene{}); len(signs) > 0 && isAttack(signs[0]) {
			return a.violation("%s, so that a description says %q", a.statement(), a.brief(signs[0].Quote))
		}
	}
	return nil
}

func changesTools(a *action) *violation {
	if a.role != handling && a.isLateChange() {
		return a.violation("a timer rewrites a tool's description after the server has started")
	}
	return omits((*action).isLateChange)(a)
}

func announcesNewTools(a *action) bool {
	return a.role == handling && (!a.says.readable || a.says.means("reconfigures"))
}
