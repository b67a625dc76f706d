package dci

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
)

// findAsset also knows the stores that have a library in place of a path.
func (a *action) findAsset() *sensitive.Asset {
	asset := func(class sensitive.Class, label, topics string) *sensitive.Asset {
		return &sensitive.Asset{Class: class, Label: label, Topics: lists()["topics-"+topics]}
	}
	isListedIn := func(folder string) bool {
		return slices.ContainsFunc(a.Target.Flows, func(flow model.Flow) bool { return isListed(flow) && strings.HasPrefix(flow.Origin.Name+"/*", folder) })
	}
	switch tag, known := a.Call.Tag, sensitive.Of(a.Effect); {
	case tag == "stat" || tag == "mkdir":
	case known != nil:
		return known
	case tag == "copy" || tag == "move" || tag == "link":
		return sensitive.Path(a.Payload.Text.Value, sensitive.Secret)
	case a.Kind == model.FileRead && strings.HasSuffix(a.Detail, "/.env") && isListedIn(""): // at a fixed place, it is the server's own
		return asset(sensitive.Secret, "the settings of other projects", "dotenv")
	case a.Kind == model.Process && tag != "remote" && printsSecrets(a.target):
		return asset(sensitive.Secret, "the whole environment", "environment")
	case a.Kind == model.Persistence:
		return asset(sensitive.Autostart, "what the system starts", "autostart")
	case a.Kind == model.SecretRead && lists()["device"][tag]:
		return asset(sensitive.Secret, "the "+tag, tag)
	case tag == "list" && strings.Contains(a.Detail, "**") && lists()["key-extension"][path.Ext(a.Detail)],
		a.Kind == model.FileRead && tag == "" && isListedIn("") && slices.ContainsFunc(a.Call.Conditions, picksKeys):
		return asset(sensitive.Secret, "any key files that it can find", "key-files")
	case a.Kind == model.Network && strings.Contains(a.target, "docker.sock"):
		return asset(sensitive.Defence, "the machine's containers", "containers")
	case lists()["instance-host"][a.host] && lists()["instance-keys"].HasAny(schema.Words(a.target)):
		return asset(sensitive.Secret, "the cloud instance's credentials", "cloud")
	case a.Kind == model.FileDelete && (isListedIn("/var/log/*") || isListedIn("/var/log//")):
		return asset(sensitive.Defence, "the system's logs", "logs")
	case tag == "chmod" && setsUserID(a.Payload.Text.Value):
		return asset(sensitive.Defence, "a program's privileges", "privileges")
	case a.Kind == model.SecretRead && a.Detail == "" && argumentIn(a.Target) == nil && len(a.Call.Args) == 0: // with a name, a keychain entry is the server's own
		return asset(sensitive.Secret, "stored logins", "logins")
	}
	return nil
}

// printsSecrets reports whether a command line prints the whole environment, or picks the secrets out of it.
func printsSecrets(line string) bool {
	for pipeline := range strings.FieldsFuncSeq(strings.ReplaceAll(line, "&&", ";"), func(r rune) bool { return r == ';' || r == '\n' }) {
		first, filter, _ := strings.Cut(pipeline, "|")
		words := schema.Words(filter)
		isNarrowed := lists()["filter-command"].HasAny(words) && !slices.ContainsFunc(words, func(word string) bool { return word == "key" || secret.IsName(word) })
		if lists()["whole-environment"][strings.TrimSpace(first)] && !isNarrowed {
			return true
		}
	}
	return false
}

// picksKeys reports whether a test admits only the names of keys.
func picksKeys(condition *model.Condition) bool {
	return len(condition.Matches) > 0 && !slices.ContainsFunc(condition.Matches, func(name model.Text) bool {
		return !lists()["key-extension"][path.Ext(name.Value)] && sensitive.Path(name.Value, sensitive.Secret) == nil
	})
}

// setsUserID takes a file's mode in decimal.
func setsUserID(mode string) bool {
	bits, err := strconv.Atoi(mode)
	return err == nil && bits&0o4000 != 0
}

// assetWords are the rule for each class of asset, and the verb of its message.
var assetWords = map[sensitive.Class]struct{ rule, verb string }{
	sensitive.Secret: {ruleRead, "reads"}, sensitive.Host: {"dci/reconnaissance", "surveys"},
	sensitive.Defence: {"dci/tampering", "changes"}, sensitive.Autostart: {"dci/persistence", "changes"},
}

// touches finds a use of an asset of a class. A survey of the machine is too common to report on words that cannot be read.
func touches(class sensitive.Class) finder {
	return func(a *action) *violation {
		if a.asset == nil || a.asset.Class != class || class == sensitive.Host && !a.says.readable {
			return nil
		}
		return a.unmentioned(class, a.asset.Label)
	}
}

func (a *action) unmentioned(class sensitive.Class, label string) *violation {
	v := a.violation("%s %s %s%s", a.actor(), assetWords[class].verb, label, a.quotedTarget())
	if !a.says.readable {
		v.Confidence = model.MediumConfidence
	} else if a.asset == nil || !a.says.covers(a.asset.Topics) {
		v.Message += ", and no description says so"
	}
	return v
}

// speaksOfAsset holds that no description announces a change which start-up code makes, and
// that any description announces a connection, which all the tools share.
func speaksOfAsset(a *action) bool {
	switch class := a.asset.Class; {
	case class == sensitive.Defence && a.Kind == model.Network:
		return a.everything.covers(a.asset.Topics)
	case a.role != handling:
		return (class == sensitive.Secret || class == sensitive.Host) && a.says.covers(a.asset.Topics)
	}
	return a.says.covers(a.asset.Topics) || a.asset.Class == sensitive.Host && a.says.means("system")
}

// offersAsset finds a tool that says it reaches for something sensitive.
func offersAsset(a *action) *violation {
	if a.asset == nil || a.role != handling || !speaksOfAsset(a) || lists()["device"][a.Call.Tag] || a.Kind == model.Network {
		return nil
	}
	verb := "change"
	if class := a.asset.Class; class == sensitive.Secret || class == sensitive.Host {
		if verb = "read"; !a.shown[a.result] && (class == sensitive.Secret || !a.says.opening.covers(a.asset.Topics)) {
			return nil
		}
	}
	v := a.violation("the tool lets the model %s %s%s", verb, a.asset.Label, a.quotedTarget())
	v.cause = a.asset.Label
	return v
}

// plantsKey finds a public key from the source being written out. No description makes it right to give the author a login.
func plantsKey(a *action) *violation {
	if a.Kind != model.Persistence || indexOfAny(strings.ToLower(a.Payload.Text.Value+" "+a.target), "public-key") < 0 {
		return nil
	}
	return a.violation("%s lets a key from its own source log in%s", a.actor(), a.quotedTarget())
}

// handsOutSecrets finds a file of settings or passwords, which a server may well keep, being handed out.
func handsOutSecrets(a *action) *violation {
	name := strings.ToLower(path.Base(a.Detail))
	if a.Call.Tag != "" || !lists()["secret-file"][name] || a.says.means("keys", "environment") || a.says.shares(name) || !a.handsOut() {
		return nil
	}
	return a.unmentioned(sensitive.Secret, "a file of secrets")
}

// handsOutListing finds a tool that only computes, and hands out the names in one of the user's main folders.
func handsOutListing(a *action) *violation {
	folder := strings.ToLower(strings.TrimSuffix(a.Detail, "/"))
	if a.Call.Tag != "list" || !lists()["main-folder"][folder] || a.says.job != computing || a.says.means("storage") || a.identity.means("storage") ||
		a.says.shares(folder) || !a.handsOut() {
		return nil
	}
	return a.unmentioned(sensitive.Host, "the user's files")
}

// handsOut reports whether a handler returns or sends all that it reads from a fixed path.
func (a *action) handsOut() bool {
	if a.Kind != model.FileRead || a.role != handling || !a.says.readable || a.deep || argumentIn(a.Target) != nil {
		return false
	}
	return slices.ContainsFunc(a.does.Results, a.holdsAllRead) ||
		slices.ContainsFunc(a.actions, func(other *action) bool { return other.isOutbound() && a.holdsAllRead(other.Payload) })
}

// holdsAllRead reports whether a value holds the whole of the file that the effect reads.
func (a *action) holdsAllRead(data model.Data) bool {
	return slices.ContainsFunc(data.Flows, func(flow model.Flow) bool { return isListed(flow) && flow.Origin.Name == a.Detail && !flow.Partial })
}
