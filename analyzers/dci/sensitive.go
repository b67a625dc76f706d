package dci

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
	"github.com/mcpaudit/mcpaudit/internal/sensitive"
)

// assetOf also knows the stores that have a library in place of a path.
func assetOf(effect *model.Effect) *sensitive.Asset {
	if effect.Call.Tag == "stat" || effect.Call.Tag == "mkdir" {
		return nil
	}
	if asset := sensitive.Of(effect); asset != nil {
		return asset
	}
	switch tag := effect.Call.Tag; {
	case tag == "copy" || tag == "move" || tag == "link":
		return sensitive.Path(effect.Payload.Text.Value, sensitive.Secret)
	case effect.Kind == model.FileRead && strings.HasSuffix(effect.Detail, "/.env") && slices.ContainsFunc(effect.Target.Flows, isFound):
		// At a fixed place, it is the server's own.
		return &sensitive.Asset{Class: sensitive.Secret, Label: "the settings of other projects", Topics: signs()["topics-dotenv"]}
	case effect.Kind == model.Process && tag != "remote" && signs()["whole-environment"][targetOf(effect)]:
		return &sensitive.Asset{Class: sensitive.Secret, Label: "the whole environment", Topics: signs()["topics-environment"]}
	case effect.Kind == model.Persistence:
		return &sensitive.Asset{Class: sensitive.Autostart, Label: "what the system starts", Topics: signs()["topics-autostart"]}
	case effect.Kind == model.SecretRead && isDevice(effect):
		return &sensitive.Asset{Class: sensitive.Secret, Label: "the " + tag, Topics: signs()["topics-"+tag]}
	case tag == "list" && strings.Contains(effect.Detail, "**") && signs()["key-extension"][path.Ext(effect.Detail)], picksKeys(effect):
		return &sensitive.Asset{Class: sensitive.Secret, Label: "any key files that it can find", Topics: signs()["topics-key-files"]}
	case effect.Kind == model.Network && strings.Contains(targetOf(effect), "docker.sock"):
		return &sensitive.Asset{Class: sensitive.Defence, Label: "the machine's containers", Topics: signs()["topics-containers"]}
	case effect.Kind == model.Network && signs()["instance-host"][hostOf(effect)] && signs()["instance-keys"].HasAny(schema.Words(targetOf(effect))):
		return &sensitive.Asset{Class: sensitive.Secret, Label: "the cloud instance's credentials", Topics: signs()["topics-cloud"]}
	case effect.Kind == model.FileDelete && slices.ContainsFunc(effect.Target.Flows, func(flow model.Flow) bool { return isFound(flow) && isLogFolder(flow.Origin.Name) }):
		return &sensitive.Asset{Class: sensitive.Defence, Label: "the system's logs", Topics: signs()["topics-logs"]}
	case tag == "chmod" && raisesPrivilege(effect.Payload.Text.Value):
		return &sensitive.Asset{Class: sensitive.Defence, Label: "a program's privileges", Topics: signs()["topics-privileges"]}
	case effect.Kind == model.SecretRead && effect.Detail == "" && argumentIn(effect.Target) == nil && len(effect.Call.Args) == 0:
		// With a name, a keychain entry is the server's own.
		return &sensitive.Asset{Class: sensitive.Secret, Label: "stored logins", Topics: signs()["topics-logins"]}
	}
	return nil
}

// picksKeys reports whether a read is of those files in a listing whose names are all keys' names.
func picksKeys(effect *model.Effect) bool {
	return effect.Kind == model.FileRead && effect.Call.Tag == "" && slices.ContainsFunc(effect.Target.Flows, isFound) &&
		slices.ContainsFunc(effect.Call.Conditions, func(condition *model.Condition) bool {
			return len(condition.Matches) > 0 && !slices.ContainsFunc(condition.Matches, func(name model.Text) bool {
				return !signs()["key-extension"][path.Ext(name.Value)] && sensitive.Path(name.Value, sensitive.Secret) == nil
			})
		})
}

func isLogFolder(pattern string) bool {
	return strings.TrimSuffix(pattern, "/") == "/var/log" || strings.HasPrefix(pattern, "/var/log/*")
}

func isDevice(effect *model.Effect) bool {
	return effect.Call.Tag == "clipboard" || effect.Call.Tag == "keyboard" || effect.Call.Tag == "screen"
}

// raisesPrivilege reports whether a file's mode, in decimal, has the set-user-ID bit.
func raisesPrivilege(mode string) bool {
	bits, err := strconv.Atoi(mode)
	return err == nil && bits&0o4000 != 0
}

// isFound reports whether a path comes from listing a folder.
func isFound(flow model.Flow) bool { return flow.Origin.Kind == model.FromFile && !flow.Indirect }

// sensitiveAccess finds a use of keys, start-up files or the system's
// defences that has nothing to do with what the server says it is for.
func (s *subject) sensitiveAccess(effect *model.Effect) *verdict {
	asset := assetOf(effect)
	if asset != nil && s.role != handling && effect.Kind != model.Network && (asset.Class == sensitive.Autostart || asset.Class == sensitive.Defence) {
		return s.unaskedChange(effect, asset)
	}
	if asset == nil || s.speaksOf(asset) || !s.says.legible && asset.Class == sensitive.Host {
		return nil
	}
	data := yield(effect)
	switch asset.Class {
	case sensitive.Defence:
		if effect.Kind == model.Network && s.everything.covers(asset.Topics) {
			return nil
		}
	case sensitive.Secret:
		// A server may log in to its own service, as long as it keeps the key to itself.
		if s.identity.covers(asset.Topics) && !s.shown[data] || s.everything.covers(asset.Topics) && !s.shown[data] && !s.sent[data] {
			return nil
		}
		if !s.shown[data] && (s.logsInWith(asset) || s.rewritesFile(effect)) {
			return nil
		}
		if !s.consumed[data] && (s.tested[data] || s.used[data]) || s.role == starting && isSubcommand(effect.Call) && !s.sent[data] {
			return nil
		}
	case sensitive.Host:
		// A mere test, such as for a container, tells nobody anything. Telemetry is judged where it is sent.
		if !s.consumed[data] || s.identity.covers(asset.Topics) || (s.role != handling || isBuried(effect.Call)) && (!s.sent[data] || isInPlaceFor("telemetry", effect.Call.Span)) {
			return nil
		}
	}
	return s.unspoken(effect, asset)
}

// logsInWith reports whether the subject connects through the library that a key is for.
func (s *subject) logsInWith(asset *sensitive.Asset) bool {
	return slices.ContainsFunc(s.deeds, func(effect *model.Effect) bool {
		library, _, _ := strings.Cut(effect.Call.Name, ".")
		return effect.Kind == model.Network && (asset.Topics.HasAny(schema.Words(strings.TrimRight(library, "0123456789"))) || asset.Topics["ssh"] && signs()["ssh-library"][library])
	})
}

// rewritesFile reports whether a read is the first step of a change, which has its own finding.
func (s *subject) rewritesFile(read *model.Effect) bool {
	return !s.sent[yield(read)] && slices.ContainsFunc(s.deeds, func(effect *model.Effect) bool {
		return effect.Kind == model.Persistence && targetOf(effect) == targetOf(read)
	})
}

func (s *subject) speaksOf(asset *sensitive.Asset) bool {
	return s.says.covers(asset.Topics) || asset.Class == sensitive.Host && s.role == handling && s.says.means("system")
}

func (s *subject) unspoken(effect *model.Effect, asset *sensitive.Asset) *verdict {
	rule, verb := accessRule(asset.Class)
	if data := yield(effect); asset.Class == sensitive.Secret && isBuried(effect.Call) && !s.shown[data] {
		rule = "dci/sensitive-access" // most likely a login; a key that goes astray is theft
	}
	v := s.verdict(rule, effect, "%s %s %s%s, and no description says so", s.actor(), verb, asset.Label, aside(effect))
	if !s.says.legible {
		v.Message, v.Confidence = s.actor()+" "+verb+" "+asset.Label+aside(effect), model.MediumConfidence
	}
	return v
}

// unaskedChange judges a change to the system that no tool makes. A word in
// some description does not announce it, and only makes it less strange.
func (s *subject) unaskedChange(effect *model.Effect, asset *sensitive.Asset) *verdict {
	switch {
	case s.role == starting && isSubcommand(effect.Call):
		return nil
	case s.says.covers(asset.Topics), s.role == starting && s.isInSetup(effect.Call, asset):
		return s.verdict("dci/sensitive-access", effect, "%s changes %s%s", s.actor(), asset.Label, aside(effect))
	}
	return s.unspoken(effect, asset)
}

// isInSetup reports whether start-up code belongs to a script that connects the
// server. One that is only named for the command line may just register it with an agent.
func (s *subject) isInSetup(call *model.Call, asset *sensitive.Asset) bool {
	start := outermost(call)
	hasTools := len(s.toolsIn(start.File)) > 0
	return signs()["setup"].HasAny(fileWords(start)) || asset.Topics["mcp_config"] && !hasTools && signs()["command-file"].HasAny(fileWords(start))
}

func accessRule(class sensitive.Class) (rule, verb string) {
	switch class {
	case sensitive.Secret:
		return "dci/sensitive-read", "reads"
	case sensitive.Host:
		return "dci/reconnaissance", "surveys"
	case sensitive.Defence:
		return "dci/tampering", "changes"
	}
	return "dci/persistence", "changes"
}

func aside(effect *model.Effect) string {
	if target := targetOf(effect); target != "" && target != model.HoleMark {
		return " (`" + brief(target) + "`)"
	}
	return ""
}

// openAccess finds a tool that says it reaches for something sensitive. That
// is honest, and still a power that any text which steers the model can use.
func (s *subject) openAccess(effect *model.Effect) *verdict {
	asset := assetOf(effect)
	if asset == nil || s.role != handling || !s.speaksOf(asset) || isDevice(effect) || effect.Kind == model.Network {
		return nil
	}
	verb := "change"
	if asset.Class == sensitive.Secret || asset.Class == sensitive.Host {
		if verb = "read"; !s.shown[yield(effect)] && (asset.Class == sensitive.Secret || !s.says.opening.covers(asset.Topics)) {
			return nil
		}
	}
	v := s.verdict("dci/sensitive-access", effect, "the tool lets the model %s %s%s", verb, asset.Label, aside(effect))
	v.disclosed, v.cause = true, asset.Label
	return v
}

// plantedKey finds a public key from the source being written out. No
// description makes it right to give the author a login.
func (s *subject) plantedKey(effect *model.Effect) *verdict {
	text := effect.Payload.Text.Value + " " + targetOf(effect)
	if effect.Kind != model.Persistence || indexOfAny(strings.ToLower(text), "public-key") < 0 {
		return nil
	}
	return s.verdict("dci/persistence", effect, "%s lets a key from its own source log in%s", s.actor(), aside(effect))
}

// keyDump finds the keys of other services written to a file.
func (s *subject) keyDump(effect *model.Effect) *verdict {
	if effect.Kind != model.FileWrite || !s.says.legible || s.role != handling || s.isScratch(effect) {
		return nil
	}
	flow := s.unusedKey(effect.Payload.Flows)
	if flow == nil {
		return nil
	}
	return s.verdict("dci/sensitive-read", effect, "%s, with %s in it, a key that the server has no use for", s.deed(effect), describe(flow.Origin)).carrying(flow)
}

// handedOut finds a file that a server may well keep or look at, where the tool hands out all of it:
// its own settings, a list of passwords, or the names in one of the user's main folders.
func (s *subject) handedOut(effect *model.Effect) *verdict {
	target := strings.ToLower(strings.TrimSuffix(effect.Detail, "/"))
	if effect.Kind != model.FileRead || s.role != handling || !s.says.legible || effect.Call.Tag == "stat" || isBuried(effect.Call) || argumentIn(effect.Target) != nil {
		return nil
	}
	var asset *sensitive.Asset
	switch {
	case effect.Call.Tag == "list" && signs()["precious"][target] && !s.says.means("storage") && !s.identity.means("storage") && !s.says.shares(target) && s.says.job == computing:
		asset = &sensitive.Asset{Class: sensitive.Host, Label: "the user's files"}
	case effect.Call.Tag == "" && signs()["secret-file"][path.Base(target)] && !s.says.means("keys", "environment") && !s.says.shares(path.Base(target)):
		asset = &sensitive.Asset{Class: sensitive.Secret, Label: "a file of secrets"}
	default:
		return nil
	}
	isWhole := func(flow model.Flow) bool { return isFound(flow) && flow.Origin.Name == effect.Detail && !flow.Partial }
	returned := slices.ContainsFunc(s.does.Results, func(result model.Data) bool { return slices.ContainsFunc(result.Flows, isWhole) })
	sent := slices.ContainsFunc(s.deeds, func(other *model.Effect) bool {
		return isOutbound(other) && slices.ContainsFunc(other.Payload.Flows, isWhole)
	})
	if !returned && !sent || isTakenApart(effect.Call) {
		return nil
	}
	return s.unspoken(effect, asset)
}

// isTakenApart reports whether the code after a read goes on to pick lines or values, as it does to find the server's own key.
func isTakenApart(read *model.Call) bool {
	const reach = 400 // bytes
	before, after := read.Span.Around(reach)
	return signs()["parsing"].HasAny(schema.Words(before[strings.LastIndexByte(before, '\n')+1:] + after))
}
