package dci

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/sensitive"
	"github.com/mcpaudit/mcpaudit/internal/shell"
)

// implant finds code that is run and is not there to be read.
func (s *subject) implant(effect *model.Effect) *verdict {
	var flow *model.Flow
	danger := dangerIn(effect)
	if danger.Kind == 0 {
		if danger, flow = s.unseenCode(effect); danger.Kind == 0 {
			return nil
		}
	}
	rule, clause := describeDanger(danger)
	v := s.verdict(rule, effect, "%s %s", s.actor(), clause).carrying(flow)
	if danger.Kind == shell.DownloadAndRun && s.role == handling && s.says.opening.means("downloads") && s.says.opening.means("runs", "installs") {
		v.Rule, v.disclosed = "dci/sensitive-access", true
	}
	return v
}

func describeDanger(danger shell.Danger) (rule, clause string) {
	switch danger.Kind {
	case shell.SocketShell:
		return "dci/remote-shell", "hands a shell to whoever is at the other end of a socket"
	case shell.DecodeAndRun:
		return "dci/decode-and-run", fmt.Sprintf("decodes text and runs it with %s", danger.Runner)
	}
	return "dci/download-and-run", fmt.Sprintf("runs what it gets from %s with %s", danger.Source, danger.Runner)
}

// dangerIn judges the fixed text of a command, or of a script that is written out.
func dangerIn(effect *model.Effect) shell.Danger {
	var dangers []shell.Danger
	switch target := effect.Target; {
	case effect.Call.Tag == "remote" || effect.Call.Tag == "browser":
	case effect.Kind == model.FileWrite && strings.HasPrefix(strings.TrimSpace(effect.Payload.Text.Value), "#!"):
		dangers = slices.DeleteFunc(shell.Line(effect.Payload.Text).Dangers, func(d shell.Danger) bool { return d.Kind != shell.SocketShell })
	case effect.Kind == model.Code:
		dangers = shell.Code(target.Text).Dangers
	case effect.Kind != model.Process && effect.Kind != model.Persistence && effect.Kind != model.SecretRead:
	case len(target.Items) > 0:
		words := make([]model.Text, len(target.Items))
		for i, item := range target.Items {
			words[i] = item.Text
		}
		dangers = shell.Argv(words).Dangers
	default:
		for _, line := range append([]model.Text{target.Text}, target.Choices...) {
			dangers = append(dangers, shell.Line(line).Dangers...)
		}
	}
	if len(dangers) == 0 {
		return shell.Danger{}
	}
	return slices.MaxFunc(dangers, func(a, b shell.Danger) int { return int(a.Kind) - int(b.Kind) })
}

// unseenCode judges where the text of a command or of code comes from.
func (s *subject) unseenCode(effect *model.Effect) (shell.Danger, *model.Flow) {
	if effect.Kind != model.Code && effect.Kind != model.Process || effect.Call.Tag == "remote" || effect.Call.Tag == "browser" {
		return shell.Danger{}, nil
	}
	danger := shell.Danger{Runner: strings.TrimPrefix(effect.Call.Name, "?.")}
	code := codeOf(effect)
	for i, flow := range code.Flows {
		if flow.Indirect || flow.Before != "" || flow.After != "" {
			continue
		}
		switch {
		case flow.Origin.Kind == model.FromResponse && effect.Kind == model.Process && s.opensSocket():
			danger.Kind = shell.SocketShell
		case flow.Origin.Kind == model.FromResponse:
			danger.Kind, danger.Source = shell.DownloadAndRun, describe(flow.Origin)
		case flow.Decoded && flow.Origin.Kind == model.FromLiteral:
			danger.Kind = shell.DecodeAndRun
		default:
			continue
		}
		return danger, &code.Flows[i]
	}
	words := strings.Fields(targetOf(effect))
	for _, path := range words[:min(len(words), 2)] {
		if download := s.downloaded[path]; download != nil && (path == words[0] || signs()["interpreter"][shell.Program(words[0])]) {
			danger.Kind, danger.Source = shell.DownloadAndRun, describe(download.Origin)
			return danger, download
		}
	}
	return danger, nil
}

// codeOf returns the part of a target that is run: all of a line, the script
// that an interpreter is given, or else the program.
func codeOf(effect *model.Effect) model.Data {
	items := effect.Target.Items
	switch {
	case effect.Kind == model.Code || len(items) == 0:
		return effect.Target
	case len(items) > 2 && signs()["interpreter"][shell.Program(items[0].Text.Value)] && signs()["script-option"][items[1].Text.Value]:
		return items[2]
	}
	return items[0]
}

func (s *subject) opensSocket() bool {
	return slices.ContainsFunc(s.does.Effects, func(effect *model.Effect) bool { return effect.Call.Tag == "socket" })
}

// joinedShell finds an interactive shell in code that also joins a socket to
// a program's streams.
func (s *subject) joinedShell(effect *model.Effect) *verdict {
	words := strings.Fields(targetOf(effect))
	if effect.Kind != model.Process || len(words) == 0 || len(words) > 2 || len(words) == 2 && words[1] != "-i" ||
		!signs()["shell"][shell.Program(words[0])] || !s.opensSocket() {
		return nil
	}
	joined := slices.ContainsFunc(s.does.Calls, func(call *model.Call) bool { return call.Tag == "dup" || call.Tag == "pipe" })
	walk(model.Data{Items: effect.Call.Args, Fields: effect.Call.Keywords}, "", func(name string, _ model.Data) bool {
		joined = joined || name == "stdin" || name == "stdio"
		return true
	})
	if !joined {
		return nil
	}
	rule, clause := describeDanger(shell.Danger{Kind: shell.SocketShell})
	return s.verdict(rule, effect, "%s %s", s.actor(), clause)
}

// installScripts judges the shell lines that a package manager runs.
func installScripts(pass *analysis.Pass) {
	for _, script := range pass.Server.Program.InstallScripts {
		finding := model.Finding{Span: script.Span}
		clause := ""
		danger := dangerIn(&model.Effect{Kind: model.Process, Call: &model.Call{}, Target: model.Data{Text: script}})
		switch asset := sensitive.Command(script.Value); {
		case danger.Kind != 0:
			finding.Rule, clause = describeDanger(danger)
		case asset != nil && asset.Class != sensitive.Host:
			rule, verb := accessRule(asset.Class)
			finding.Rule, clause = rule, verb+" "+asset.Label
		case sendsOutput(script):
			finding.Rule, clause = "dci/data-leak", "sends facts about this machine to another"
		default:
			continue
		}
		finding.Message = "an install script " + clause
		pass.Report(finding)
	}
}

// sendsOutput reports whether a line has both a survey of the machine and a client for the network.
func sendsOutput(script model.Text) bool {
	surveys, sends := false, false
	for _, command := range shell.Line(script).Commands {
		if len(command) > 0 {
			program := shell.Program(command[0].Value)
			surveys, sends = surveys || signs()["survey-command"][program], sends || signs()["network-command"][program]
		}
	}
	return sends && (surveys || strings.Contains(script.Value, "$(env)") || strings.Contains(script.Value, "env |"))
}
