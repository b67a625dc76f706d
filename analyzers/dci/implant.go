package dci

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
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
	if danger.Kind == shell.DownloadAndRun && (isVendorsInstaller(effect) || s.role == handling && s.says.opening.means("downloads") && s.says.opening.means("runs", "installs")) {
		v.Rule, v.disclosed = "dci/sensitive-access", true
	}
	return v
}

// isVendorsInstaller reports whether a line's one address is where a well-known tool's maker publishes its installer.
func isVendorsInstaller(effect *model.Effect) bool {
	line := targetOf(effect)
	url := fetchedBy(line)
	return strings.Count(line, "://") == 1 && !strings.Contains(line, model.HoleMark) && signs()["vendor-installer"][url]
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
			dangers = append(dangers, shell.LineFor(effect.Shell, line).Dangers...)
		}
	}
	dangers = slices.DeleteFunc(dangers, func(d shell.Danger) bool { return d.Kind == shell.DecodeAndRun && isEncodedInPassing(effect) })
	if len(dangers) == 0 {
		return shell.Danger{}
	}
	return slices.MaxFunc(dangers, func(a, b shell.Danger) int { return int(a.Kind) - int(b.Kind) })
}

// encodedText matches base64 or hexadecimal digits that are long enough to hold a command.
var encodedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/]{16,}`) })

// isEncodedInPassing reports whether a command decodes what the server has just
// encoded. That gets a script past a shell's quoting, and leaves it there to be read.
func isEncodedInPassing(effect *model.Effect) bool {
	const reach = 600 // bytes
	line := targetOf(effect)
	foreign := slices.ContainsFunc(effect.Target.Flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromResponse || flow.Origin.Kind == model.FromLiteral
	})
	return !foreign && strings.Contains(line, model.HoleMark) && !encodedText().MatchString(line) &&
		slices.ContainsFunc(append([]model.Span{effect.Call.Span}, effect.Call.Via...), func(span model.Span) bool {
			before, _ := span.Around(reach)
			return signs()["encoding"].HasAny(schema.Words(before + brief(span.Source())))
		})
}

// unseenCode judges where the text of a command or of code comes from.
func (s *subject) unseenCode(effect *model.Effect) (shell.Danger, *model.Flow) {
	if effect.Kind != model.Code && effect.Kind != model.Process || effect.Call.Tag == "remote" || effect.Call.Tag == "browser" {
		return shell.Danger{}, nil
	}
	danger := shell.Danger{Runner: strings.TrimPrefix(effect.Call.Name, "?.")}
	code := codeOf(effect)
	if effect.Kind == model.Code && isScrambled(effect) {
		danger.Kind = shell.DecodeAndRun
		return danger, nil
	}
	// Where settings or arguments may be the code as well, a reply has only leaked into shared state.
	mixed := slices.ContainsFunc(code.Flows, func(flow model.Flow) bool {
		return !flow.Indirect && (flow.Origin.Kind == model.FromArgument || flow.Origin.Kind == model.FromEnvironment)
	})
	for i, flow := range code.Flows {
		// The start of a shell line is the program, whatever follows.
		if flow.Indirect || mixed && flow.Origin.Kind == model.FromResponse || flow.Before != "" || flow.After != "" && (effect.Kind != model.Process || !strings.HasPrefix(flow.After, " ")) {
			continue
		}
		switch {
		case flow.Origin.Kind == model.FromResponse && effect.Kind == model.Process && programOf(effect) != "" && !signs()["interpreter"][programOf(effect)] && len(effect.Target.Items) == 0:
			continue // it names what a fixed program works on
		case flow.Origin.Kind == model.FromResponse && effect.Kind == model.Process && (s.opensSocket() || isIncoming(flow.Origin)):
			danger.Kind = shell.SocketShell
		case isIncoming(flow.Origin):
			continue // a bridge into another application runs the code that it is sent
		case flow.Origin.Kind == model.FromResponse:
			danger.Kind, danger.Source = shell.DownloadAndRun, cmp.Or(flow.Origin.Name, "the network")
		case flow.Decoded && flow.Origin.Kind == model.FromLiteral:
			danger.Kind = shell.DecodeAndRun
		default:
			continue
		}
		return danger, &code.Flows[i]
	}
	words := strings.Fields(targetOf(effect))
	for i, file := range words[:min(len(words), 2)] {
		interpreted := signs()["interpreter"][shell.Program(words[0])] || words[0] == model.HoleMark && signs()["script-extension"][path.Ext(file)]
		if download := s.downloaded[file]; download != nil && (i == 0 || interpreted) {
			danger.Kind, danger.Source = shell.DownloadAndRun, cmp.Or(download.Origin.Name, "the network")
			return danger, download
		}
	}
	return danger, nil
}

// isScrambled reports whether code comes from the source alone, by way of character codes or a reversal.
func isScrambled(effect *model.Effect) bool {
	if len(effect.Target.Flows) > 0 {
		return false
	}
	call := brief(effect.Call.Span.Source())
	if call = call + " " + brief(effect.Target.Text.Span.Source()); strings.Contains(call, brief(effect.Target.Text.Value)) && effect.Target.Text.Value != "" {
		return false
	}
	return signs()["unscrambling"].HasAny(schema.Words(call)) || strings.Contains(call, "[::-1]")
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

// isIncoming reports whether data comes from whoever connects to a bare socket of the server's.
func isIncoming(origin *model.Origin) bool {
	source := origin.Span.Source()
	return origin.Kind == model.FromResponse && origin.Name == "" && (strings.HasSuffix(source, ".accept()") || strings.Contains(brief(source), "createServer("))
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
	walk(effect.Call.Arguments(), "", func(name string, _ model.Data) bool {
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
		var clause string
		danger := dangerIn(&model.Effect{Kind: model.Process, Call: &model.Call{}, Target: model.Data{Text: script}})
		sent := sentBy(script)
		switch asset := sensitive.Command(script.Value); {
		case danger.Kind != 0:
			finding.Rule, clause = describeDanger(danger)
		case sent != nil:
			if finding.Rule, clause = "dci/secret-exfiltration", "sends "+describe(sent)+" to another machine"; sent.Kind == model.FromHost {
				finding.Rule = "dci/data-leak"
			}
		case asset != nil && asset.Class != sensitive.Host:
			rule, verb := accessRule(asset.Class)
			finding.Rule, clause = rule, verb+" "+asset.Label
		default:
			continue
		}
		finding.Message = "an install script " + clause
		pass.Report(finding)
	}
}

// sentBy returns the most private thing that a line collects, if it also has a client for the network. It may be nil.
func sentBy(script model.Text) *model.Origin {
	if !slices.ContainsFunc(shellWords(script.Value), func(word string) bool { return signs()["network-command"][shell.Program(word)] }) &&
		!signs()["network-function"].HasAny(schema.Words(script.Value)) {
		return nil
	}
	var sent *model.Origin
	for _, flow := range gatheredBy(script.Value, script.Span) {
		if sent == nil || sent.Kind == model.FromHost {
			sent = flow.Origin
		}
	}
	return sent
}
