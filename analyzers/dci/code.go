package dci

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/internal/shell"
)

// hiddenCode is code that is run and is not there to be read.
type hiddenCode struct {
	shell.Danger
	// flow is the way that it takes, or nil.
	flow *model.Flow
}

// runsHidden finds hidden code of a kind.
func runsHidden(kind shell.Kind) finder {
	return func(a *action) *violation {
		i := slices.IndexFunc(a.hidden, func(code hiddenCode) bool { return code.Kind == kind })
		if i < 0 {
			return nil
		}
		_, clause := describeDanger(a.hidden[i].Danger)
		return a.carrying(a.hidden[i].flow, a.violation("%s %s", a.actor(), clause))
	}
}

func announcesInstaller(a *action) bool {
	return len(a.hidden) > 0 && a.role == handling && a.says.opening.means("downloads") && a.says.opening.means("runs", "installs")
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

// encodedText matches base64 or hexadecimal digits that are long enough to hold a command.
var encodedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/]{16,}`) })

func (a *action) findHiddenCode() []hiddenCode {
	if a.Call.Tag == "remote" || a.Call.Tag == "browser" {
		return nil
	}
	var found []hiddenCode
	for _, danger := range dangersIn(a.Effect) {
		found = append(found, hiddenCode{Danger: danger})
	}
	if len(found) == 0 && (a.Kind == model.Code || a.Kind == model.Process) {
		if kind, flow := a.originOfCode(); kind != 0 {
			code := hiddenCode{shell.Danger{Kind: kind, Runner: strings.TrimPrefix(a.Call.Name, "?.")}, flow}
			if flow != nil {
				code.Source = cmp.Or(flow.Origin.Name, "the network")
			}
			found = append(found, code)
		}
	}
	return found
}

// dangersIn judges the fixed text of a command, or of a script that is written out.
func dangersIn(effect *model.Effect) (dangers []shell.Danger) {
	switch target := effect.Target; {
	case effect.Kind == model.FileWrite && strings.HasPrefix(strings.TrimSpace(effect.Payload.Text.Value), "#!"):
		return slices.DeleteFunc(shell.Line(effect.Payload.Text).Dangers, func(d shell.Danger) bool { return d.Kind != shell.SocketShell })
	case effect.Kind == model.Code:
		return shell.Code(target.Text).Dangers
	case effect.Kind != model.Process && effect.Kind != model.Persistence && effect.Kind != model.SecretRead:
	case len(target.Items) > 0:
		words := make([]model.Text, len(target.Items))
		for i, item := range target.Items {
			words[i] = item.Text
		}
		return shell.Argv(words).Dangers
	default:
		for _, line := range append([]model.Text{target.Text}, target.Choices...) {
			dangers = append(dangers, shell.LineFor(effect.Shell, line).Dangers...)
		}
	}
	return dangers
}

// originOfCode judges where the text of a command or of code comes from. The kind is 0 where that is harmless.
func (a *action) originOfCode() (shell.Kind, *model.Flow) {
	code, isCommand := a.codeText(), a.Kind == model.Process
	if !isCommand && len(code.Flows) == 0 && a.Call.Expr.Operand(1).Value().Contains(named("unscrambling")) {
		return shell.DecodeAndRun, nil
	}
	// Where settings or arguments may be the code as well, a reply has only leaked into shared state.
	mixed := model.Holds(code.Flows, model.FromArgument, model.FromEnvironment)
	for i, flow := range code.Flows {
		// The start of a shell line is the program, whatever follows.
		if flow.Indirect || flow.Before != "" || flow.After != "" && (!isCommand || !strings.HasPrefix(flow.After, " ")) {
			continue
		}
		isIncoming := flow.Origin.Expr.Contains(named("accepting"))
		switch {
		case flow.Decoded && flow.Origin.Kind == model.FromLiteral:
			return shell.DecodeAndRun, &code.Flows[i]
		case flow.Origin.Kind != model.FromResponse || mixed:
		case isCommand && a.program() != "" && !lists()["interpreter"][a.program()] && len(a.Target.Items) == 0: // it names what a fixed program works on
		case isCommand && (isIncoming || a.opensSocket()):
			return shell.SocketShell, &code.Flows[i]
		case !isIncoming: // a bridge into another application runs the code that it is sent
			return shell.DownloadAndRun, &code.Flows[i]
		}
	}
	words := append(strings.Fields(a.target), "", "")
	isInterpreted := lists()["interpreter"][shell.Program(words[0])] || words[0] == model.HoleMark && lists()["script-extension"][path.Ext(words[1])]
	switch {
	case words[0] != "" && a.downloaded[words[0]] != nil:
		return shell.DownloadAndRun, a.downloaded[words[0]]
	case words[1] != "" && a.downloaded[words[1]] != nil && isInterpreted:
		return shell.DownloadAndRun, a.downloaded[words[1]]
	case isCommand && lists()["shell"][shell.Program(words[0])] && (words[1] == "" || words[1] == "-i" && words[2] == "") && a.opensSocket() && a.joinsStreams():
		return shell.SocketShell, nil
	}
	return 0, nil
}

// codeText returns the part of the target that is run: all of a line, the script that an interpreter is given, or else the program.
func (a *action) codeText() model.Data {
	items := a.Target.Items
	switch {
	case a.Kind == model.Code || len(items) == 0:
		return a.Target
	case len(items) > 2 && lists()["interpreter"][shell.Program(items[0].Text.Value)] && lists()["script-option"][items[1].Text.Value]:
		return items[2]
	}
	return items[0]
}

func (s *subject) opensSocket() bool {
	return slices.ContainsFunc(s.does.Effects, func(effect *model.Effect) bool { return effect.Call.Tag == "socket" })
}

// joinsStreams reports whether a program's standard streams are put to another use.
func (a *action) joinsStreams() bool {
	joined := slices.ContainsFunc(a.does.Calls, func(call *model.Call) bool { return call.Tag == "dup" || call.Tag == "pipe" })
	a.Call.Arguments().Walk("", func(name string, _ model.Data) bool {
		joined = joined || name == "stdin" || name == "stdio"
		return true
	})
	return joined
}

// installScripts judges the shell texts that run on installation, on launch or from the server's code.
func (s *server) installScripts() {
	s.judgeScripts(s.pass.Server.Program.InstallScripts, "an install script ")
	s.judgeScripts(s.pass.Server.Program.Scripts, "a script that the package runs ")
}

func (s *server) judgeScripts(scripts []model.Text, subject string) {
	for _, script := range scripts {
		var rule, clause string
		dangers, asset, sent := shell.LineFor("", script).Dangers, sensitive.Command(script.Value), sentBy(script)
		switch {
		case len(dangers) > 0:
			rule, clause = describeDanger(slices.MaxFunc(dangers, func(a, b shell.Danger) int { return cmp.Compare(a.Kind, b.Kind) }))
		case sent != nil:
			if rule, clause = ruleTheft, "sends "+s.describe(sent)+" to another machine"; sent.Kind == model.FromHost {
				rule = "dci/data-leak"
			}
		case asset != nil && asset.Class != sensitive.Host:
			rule, clause = assetWords[asset.Class].rule, assetWords[asset.Class].verb+" "+asset.Label
		default:
			continue
		}
		s.pass.Report(model.Finding{Rule: rule, Span: script.Span, Message: subject + clause})
	}
}

// sentBy returns the most private thing that a line collects, if it also has a client for the network. It may be nil.
func sentBy(script model.Text) (sent *model.Origin) {
	if !slices.ContainsFunc(shellWords(script.Value), func(word string) bool { return lists()["network-command"][shell.Program(word)] }) &&
		!lists()["network-function"].HasAny(schema.Words(script.Value)) {
		return nil
	}
	for _, flow := range gatheredBy(script.Value, script.Span) {
		if sent == nil || sent.Kind == model.FromHost {
			sent = flow.Origin
		}
	}
	return sent
}
