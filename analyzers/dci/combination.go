package dci

import (
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// The three powers that together let a stranger's text carry off private data.
const (
	private = iota
	untrusted
	wayOut
	powerCount
)

// A holder is the first tool that has a power.
type holder struct {
	server *model.Server
	tool   *model.Tool
}

type powers [powerCount]holder

func (p *powers) complete() bool {
	return !slices.ContainsFunc(p[:], func(h holder) bool { return h.tool == nil })
}

// combinations reports a server that has all three powers, or that supplies
// the way out which completes them among its peers.
func combinations(pass *analysis.Pass) {
	if len(pass.Server.Tools) == 0 || len(pass.Server.Tools) == 1 && len(pass.Peers) == 0 {
		return
	}
	var held powers
	held.take(pass.Server)
	rule := "dci/dangerous-combination"
	if !held.complete() && held[wayOut].tool != nil {
		rule = "dci/cross-server-combination"
		for _, peer := range pass.Peers {
			held.take(peer)
		}
	}
	if !held.complete() {
		return
	}
	// Where source shows the message being sent, the auth rules judge the check before it.
	if sender := held[wayOut].tool.Handler; sender != nil && rule == "dci/dangerous-combination" &&
		slices.ContainsFunc(sender.Effects, func(effect *model.Effect) bool { return effect.Kind == model.Message }) {
		return
	}
	finding := model.Finding{Rule: rule, Span: held[wayOut].tool.Name.Span, Confidence: model.MediumConfidence}
	var names [powerCount]string
	for power, h := range held {
		if names[power] = h.tool.Name.Value; h.server != pass.Server {
			names[power] = h.server.Name + "::" + names[power]
		} else if !slices.Contains(finding.Tools, names[power]) {
			finding.Tools = append(finding.Tools, names[power])
		}
	}
	finding.Message = fmt.Sprintf("%s reads private data, %s brings in text that others wrote, and %s can send data out", names[private], names[untrusted], names[wayOut])
	pass.Report(finding)
}

// take fills the powers that are still missing from a server's tools.
func (p *powers) take(server *model.Server) {
	for _, tool := range server.Tools {
		if p.complete() {
			return
		}
		for power, has := range powersOf(tool) {
			if has && p[power].tool == nil {
				p[power] = holder{server, tool}
			}
		}
	}
}

// powersOf goes by a tool's name, and by its effects where there is source.
func powersOf(tool *model.Tool) (has [powerCount]bool) {
	words := schema.Words(tool.Name.Value)
	verb, job := leadingVerb(words)
	browses := lists()["browsing"].HasAny(words)
	has[private] = job == reading && lists()["private"].HasAny(words)
	has[untrusted] = browses || job == reading && lists()["untrusted"].HasAny(words)
	has[wayOut] = browses || slices.Contains(senses()[verb], "sends") || verb != "" && job == acting && lists()["public"].HasAny(words)
	if tool.Handler == nil {
		return has
	}
	for _, effect := range tool.Handler.Effects {
		switch effect.Kind {
		case model.DBRead, model.FileRead:
			has[private] = has[private] || argumentIn(effect.Target) != nil
		case model.Message:
			has[wayOut] = true
		case model.Network:
			if slices.ContainsFunc(effect.Target.Flows, choosesHost) {
				has[untrusted], has[wayOut] = true, true
			}
		}
	}
	return has
}

// BringsOutsideText reports whether a tool's name or its requests show that it returns text which others wrote.
func BringsOutsideText(tool *model.Tool) bool { return powersOf(tool)[untrusted] }

// ContactsAnyHost reports whether an argument chooses the host of one of a tool's requests.
func ContactsAnyHost(tool *model.Tool) bool {
	return tool.Handler != nil && slices.ContainsFunc(tool.Handler.Effects, func(effect *model.Effect) bool {
		return effect.Kind == model.Network && effect.Detail == "" &&
			slices.ContainsFunc(effect.Target.Flows, func(flow model.Flow) bool { return choosesHost(flow) && !flow.Uncertain })
	})
}
