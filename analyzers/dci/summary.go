package dci

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
)

// A summary says how the effects of one subject bear on each other.
type summary struct {
	actions []*action
	kinds   map[model.EffectKind]int
	// shown holds the sources whose very data reaches the caller, and consumed those whose data reaches the caller or an effect.
	shown, consumed map[source]bool
	// sent holds the sources that reach other machines, used those that anything but a test depends on, and tested those that a test does.
	sent, used, tested map[source]bool
	// listed maps a file that was found in a sensitive folder to that folder.
	listed map[source]string
	// written, deleted and made hold paths, the last of new folders. commands is the text of all command lines.
	written, deleted, made map[string]bool
	commands               string
	// downloaded holds the files that a network reply is written to.
	downloaded map[string]*model.Flow
	// hosts are the places that it contacts, with "" for an undetermined one, and opened those whose replies it opens.
	hosts, opened map[string]bool
	// injected holds the calls that an argument can take over.
	injected map[*model.Call]bool
	triggers map[*model.Condition]trigger
}

// A write is one call that changes one place.
type write struct {
	span           model.Span
	target, method string
}

// summarise fills the subject's summary, and adds to what the server knows.
func (s *subject) summarise() {
	s.summary = summary{
		kinds: map[model.EffectKind]int{}, shown: map[source]bool{}, consumed: map[source]bool{},
		sent: map[source]bool{}, used: map[source]bool{}, tested: map[source]bool{}, listed: map[source]string{},
		written: map[string]bool{}, deleted: map[string]bool{}, made: map[string]bool{}, downloaded: map[string]*model.Flow{},
		hosts: map[string]bool{}, opened: map[string]bool{}, injected: map[*model.Call]bool{}, triggers: map[*model.Condition]trigger{},
	}
	for _, result := range s.does.Results {
		note(result.Flows, s.used, s.consulted)
		noteData(result.Flows, s.shown, s.consumed)
	}
	s.listActions()
	seen := map[*model.Condition]bool{}
	for _, a := range s.actions {
		a.noteEffect()
		for _, condition := range a.Call.Conditions {
			if !seen[condition] {
				seen[condition] = true
				note(condition.Flows, s.tested)
			}
		}
	}
	for host := range s.hosts {
		s.callers[host]++
	}
	if s.tool != nil && s.says.job != acting {
		s.noteLookup()
	}
	for _, input := range s.does.Inputs {
		if input.Declared {
			s.declared[input.Span], s.parameterNames[input.Name] = true, true
		}
		if key := input.Span; s.tool != nil && !input.Declared && !slices.Contains(s.probes[key], s.tool.Name.Value) {
			s.probes[key] = append(s.probes[key], s.tool.Name.Value)
		}
	}
	for _, sink := range s.does.Sinks {
		open := func(flow model.Flow) bool { return flow.IsArgument() && flow.Safe&sink.Class == 0 }
		if sink.Class&(model.ClassShell|model.ClassCode) != 0 && slices.ContainsFunc(sink.Value.Flows, open) {
			s.injected[sink.Call] = true
		}
	}
}

// noteLookup goes by the tool's name, since a server may register one tool in several variants.
func (s *subject) noteLookup() {
	name := s.tool.Name.Value
	s.lookups[name] = true
	for _, a := range s.actions {
		writes := a.Kind == model.FileWrite || a.Kind == model.FileDelete || a.Kind == model.DBWrite || a.Kind == model.Network && a.Method != methodGet
		if key := a.write(); writes && !slices.Contains(s.writers[key], name) {
			s.writers[key] = append(s.writers[key], name)
		}
	}
}

func (a *action) write() write { return write{a.Call.Span, a.target, a.Method} }

func (a *action) noteEffect() {
	a.kinds[a.Kind]++
	note(a.flows, a.used)
	noteData(a.flows, a.consumed)
	switch path := a.target; a.Kind {
	case model.FileRead:
		a.read[path] = path != model.HoleMark
		for _, flow := range a.Target.Flows {
			if isListed(flow) && sensitive.Path(flow.Origin.Name, sensitive.Secret) != nil {
				a.listed[a.result] = flow.Origin.Name
			}
		}
	case model.FileWrite:
		a.written[path], a.made[path] = true, a.made[path] || a.Call.Tag == "mkdir"
		if reply := findFlow(a.Payload.Flows, isReply); reply != nil && path != model.HoleMark {
			a.downloaded[path] = reply
		}
	case model.FileDelete:
		a.deleted[path] = true
	case model.Network, model.Message:
		if a.Call.Tag == "download" && len(a.Call.Args) > 1 && a.Call.Args[1].Text.Value != model.HoleMark {
			a.downloaded[a.Call.Args[1].Text.Value] = &model.Flow{Origin: &model.Origin{Kind: model.FromResponse, Name: a.Detail, Span: a.Call.Span}}
		}
		if !isTelemetry(a) {
			a.hosts[a.host] = true
		}
		a.opened[a.host] = a.opened[a.host] || resultGoesTo(a.Call, "reply-body")
		note(a.flows, a.sent)
	case model.Process:
		if len(a.commands) < longestText {
			a.commands += path + "\n"
		}
	}
}

// clones reports whether the subject clones a repository, which is then its own to change.
func (s *subject) clones() bool { return strings.Contains(s.commands, "git clone") }

// isListed reports whether a path comes from listing a folder, or a text from a file.
func isListed(flow model.Flow) bool { return flow.Origin.Kind == model.FromFile && !flow.Indirect }

func isReply(flow model.Flow) bool { return flow.Origin.Kind == model.FromResponse && !flow.Indirect }

// noteData notes the flows that may carry their origin's data, and not only a fact about it.
func noteData(flows []model.Flow, sets ...map[source]bool) {
	for i := range flows {
		if !flows[i].Indirect || flows[i].Uncertain {
			note(flows[i:i+1], sets...)
		}
	}
}

func note(flows []model.Flow, sets ...map[source]bool) {
	for _, flow := range flows {
		for _, set := range sets {
			set[source{flow.Origin.Kind, flow.Origin.Name}] = true
		}
	}
}
