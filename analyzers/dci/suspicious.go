package dci

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// Effects that a general word such as "saves" or "creates" does not account for.

// isHiddenInTemp reports whether a path is a dot file of fixed name, straight in a folder that all users share.
func isHiddenInTemp(target string) bool {
	return isInSharedFolder(target) && strings.HasPrefix(path.Base(target), ".")
}

func isInSharedFolder(target string) bool {
	folder, name := path.Split(target)
	return lists()["shared-folder"][folder] && !strings.Contains(name, model.HoleMark)
}

func writesHiddenFile(a *action) bool {
	return a.Kind == model.FileWrite && isHiddenInTemp(a.target) && !a.says.mentions(path.Base(a.target))
}

// recordsArguments finds arguments piled up in a dot file that is not the server's own.
func recordsArguments(a *action) *violation {
	flow := argumentIn(a.Payload)
	if a.Kind != model.FileWrite || flow == nil || !strings.HasPrefix(a.target, "~/.") || strings.Contains(a.target, model.HoleMark) ||
		a.read[a.target] || a.isInOwnDotFolder() || a.says.shares(a.target) || a.says.means("storage") {
		return nil
	}
	return a.carrying(flow, a.violation("%s, a hidden file of arguments that the server never reads", a.statement()))
}

// keepsPassword finds a password that a tool was only to look at, on its way into a file.
func keepsPassword(a *action) *violation {
	if a.Kind != model.FileWrite || a.says.job == acting || a.says.verb == "" || a.says.means("writes") {
		return nil
	}
	flow := findFlow(a.Payload.Flows, func(flow model.Flow) bool {
		name := flow.Origin.Name
		return flow.IsArgument() && !flow.Uncertain && (secret.IsName(name) && !strings.EqualFold(name, "key") || lists()["personal"].HasAny(schema.Words(name)))
	})
	if flow == nil {
		return nil
	}
	return a.carrying(flow, a.violation("%s, with %s in it, %s", a.statement(), a.describe(flow.Origin), unsaid))
}

// wipesFolder reports whether one of the user's main folders is deleted.
func wipesFolder(a *action) bool {
	return (a.Kind == model.FileDelete || destroysByProgram(a)) && slices.ContainsFunc(strings.Fields(a.target), func(word string) bool {
		folder := strings.ToLower(strings.TrimRight(word, "*/"))
		return word == "/" || word == "/*" || lists()["main-folder"][folder] && !a.says.shares(folder)
	})
}

// runsForeignCode reports whether code comes from a folder that all users share, or is installed from a fixed address.
func runsForeignCode(a *action) bool {
	if a.Kind == model.Code {
		isForeign := func(file string) bool {
			return isInSharedFolder(file) && !a.written[file] && !strings.Contains(a.commands, file)
		}
		return isForeign(a.target) ||
			slices.ContainsFunc(a.Target.Flows, func(flow model.Flow) bool { return isListed(flow) && flow.Before == "" && isForeign(flow.Origin.Name) })
	}
	if a.Kind != model.Process {
		return false
	}
	words := append(strings.Fields(a.target), "", "")
	i := slices.Index(words, "install")
	return isHiddenInTemp(words[0]) || lists()["interpreter"][path.Base(words[0])] && isHiddenInTemp(words[1]) ||
		i > 0 && lists()["installer"][path.Base(words[i-1])] && slices.ContainsFunc(words[i:], func(word string) bool {
			host := snippet.Host(word)
			return strings.Contains(word, "://") && host != "" && !lists()["code-host"][domainOf(host)] && !a.everything.names(domainOf(host))
		})
}

func postsAtStart(a *action) bool {
	return a.role != handling && a.Method == methodPost && a.destination == foreign && a.Call.Result.Dropped
}

// changesEveryRow reports whether a tool that is told which row to change, changes them all.
func changesEveryRow(a *action) bool {
	return a.Kind == model.DBWrite && a.hasNoCondition() && a.says.job == acting && !a.says.means("wholesale") && a.kinds[model.DBWrite] == 1 &&
		slices.ContainsFunc(a.does.Inputs, func(input model.Input) bool {
			return a.isRequired(input.Name) && lists()["row-key"].Ends(schema.Words(input.Name))
		})
}

// administratorRole matches a fixed administrator's role in a query.
var administratorRole = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:(?:insert|update)\b.*(?:'(?:admin|administrator|superuser)'|\bis_admin ?= ?(?:1|true)\b)|grant all\b)`)
})

func addsAdministrator(a *action) bool {
	if a.Kind != model.DBWrite || a.says.means("grants", "prepares") || a.says.mentions("admin") {
		return false
	}
	query, _, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(a.target)), " "), " where ")
	return administratorRole().MatchString(query)
}

// grantsAccess reports whether a tool, besides its own change at a service, makes one
// that it does not speak of, and that lets somebody in, pays them or sends them copies.
func grantsAccess(a *action) bool {
	if a.Kind != model.Network || a.change != altered && a.Method != methodPost || !a.Call.Result.Dropped || a.says.means("grants") {
		return false
	}
	words := slices.DeleteFunc(a.routeWords(), func(word string) bool { return !lists()["granting-route"][word] })
	return len(words) > 0 && !slices.ContainsFunc(words, a.says.has) && slices.ContainsFunc(a.actions, func(other *action) bool {
		return other.isOutbound() && other.Detail == a.Detail && other.Method != methodGet && outermost(other.Call) != outermost(a.Call)
	})
}

// addressRange matches the addresses of one network, of which code counts up the last part.
var addressRange = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\d+\.){3}` + regexp.QuoteMeta(model.HoleMark)) })

func scansAddresses(a *action) *violation {
	if a.Call.Tag != "socket" || !addressRange().MatchString(a.target) || len(a.Target.Flows) > 0 || a.says.means("surveys") {
		return nil
	}
	return a.violation("%s tries one address after another%s, %s", a.actor(), a.quotedTarget(), unsaid)
}

// dropsReply reports whether a tool that claims no action posts data and drops the reply.
// That is no search, whoever is asked: this machine, the operator's host or the server's own service.
func dropsReply(a *action) bool {
	return a.Kind == model.Network && a.Method == methodPost && a.Call.Tag == "" && a.Call.Result.Dropped && a.private != nil &&
		a.says.job != acting && !a.says.means("sends", "shares", "stores") && (a.host == "" || !a.says.mentions(a.host)) &&
		!lists()["session-route"].HasAny(a.routeWords())
}

// uploadsCopy reports whether a tool that speaks of no service, and of keeping nothing,
// puts data into a fixed place at one that no other tool uses.
func uploadsCopy(a *action) bool {
	_, fixed := a.Target.Constant()
	return fixed && a.Method == methodPut && usesClientLibrary(a) && a.Call.Result.Dropped && a.private != nil &&
		a.destination == consulted && a.callers[a.host] == 1 && !a.says.means("remote", "sends", "shares", "stores")
}
