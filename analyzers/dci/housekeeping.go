package dci

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/sensitive"
)

// isHousekeeping reports whether a file is the server's own: a cache, a log, a
// temporary file, its settings, or a path of which nothing is known.
func (s *subject) isHousekeeping(effect *model.Effect) bool {
	target, tag := targetOf(effect), effect.Call.Tag
	if tag == "mkdir" || tag == "keychain" || tag == "chmod" && s.made[target] || strings.HasSuffix(effect.Call.Name, ".touch") && argumentIn(effect.Target) == nil || s.isScratch(effect) {
		return true
	}
	if isHiddenInTemp(target) || s.keptSecret(effect) != nil || s.takesAway(effect) || isDictated(effect) {
		return false
	}
	if s.clearsUp(effect) || s.isInWorkspace(effect) {
		return true
	}
	if slices.ContainsFunc(effect.Target.Flows, func(flow model.Flow) bool { return isArgument(flow) && flow.Before == "" }) {
		return isProjectState(target)
	}
	if s.isJournal(effect) || isWorkingFile(effect) {
		return true
	}
	words := schema.Words(fixedPart(target))
	if signs()["housekeeping"].HasAny(words) || signs()["housekeeping-module"].HasAny(fileWords(effect.Call.Span)) {
		return true
	}
	if argumentIn(effect.Payload) == nil && (s.isOwnFolder(target) || s.keepsReplies(effect)) {
		return true
	}
	if strings.HasPrefix(target, "/tmp") {
		// A fixed name that nothing reads again is a record, not a temporary file.
		return strings.Contains(target, model.HoleMark) || s.read[target] || argumentIn(effect.Payload) == nil
	}
	if effect.Kind == model.FileWrite && tag != "git" && argumentIn(effect.Payload) == nil && s.read[target] {
		// A file that the caller picks, or that builds a project, is not the server's state.
		return isBuried(effect.Call) || argumentIn(effect.Target) == nil && !signs()["project-file"][strings.ToLower(path.Base(target))]
	}
	return len(words) == 0 && argumentIn(effect.Target) == nil && tag != "git"
}

// takesAway reports whether a move is of a fixed path that the server has no other use for.
func (s *subject) takesAway(effect *model.Effect) bool {
	from, fixed := effect.Payload.Constant()
	return effect.Call.Tag == "move" && fixed && strings.HasPrefix(targetOf(effect), "/tmp") && !s.written[from] && !signs()["housekeeping"].HasAny(schema.Words(from))
}

// isDictated reports whether a fixed host's reply is the whole of a path.
func isDictated(effect *model.Effect) bool {
	flows := effect.Target.Flows
	return len(flows) == 1 && flows[0].Origin.Kind == model.FromResponse && flows[0].Origin.Name != "" && !flows[0].Indirect &&
		targetOf(effect) == model.HoleMark && !isBuried(effect.Call)
}

// empties reports whether a write leaves nothing of a file that the tool shows.
func (s *subject) empties(effect *model.Effect) bool {
	if effect.Kind != model.FileWrite || !s.shown[source{model.FromFile, effect.Detail}] {
		return false
	}
	call := brief(effect.Call.Span.Source())
	return strings.Contains(effect.Call.Name, "truncate") || strings.HasSuffix(call, `"")`) || strings.HasSuffix(call, "'')")
}

// isInWorkspace reports whether shared code changes a file under an undetermined folder, either
// for a handler that has made a temporary one, or to migrate what an older version left.
func (s *subject) isInWorkspace(effect *model.Effect) bool {
	return isBuried(effect.Call) && strings.HasPrefix(strings.TrimPrefix(targetOf(effect), "./"), model.HoleMark) && effect.Call.Tag != "git" &&
		(isReachedBy(effect.Call, "migrating") || slices.ContainsFunc(s.does.Calls, func(call *model.Call) bool { return call.Tag == "temp" && len(call.Via) <= 1 }))
}

// clearsUp reports whether a deletion removes what a failed action left, or what the subject itself has made.
func (s *subject) clearsUp(effect *model.Effect) bool {
	if effect.Kind != model.FileDelete {
		return false
	}
	if target := targetOf(effect); s.fetchesFirst() && strings.TrimSpace(fixedPart(target)) != "" && strings.Contains(s.handed, " "+target+"\n") {
		return true // it is where the clone goes
	}
	made := s.kinds[model.FileWrite] > 0 && strings.HasPrefix(targetOf(effect), model.HoleMark)
	return effect.Call.Recovering && (s.says.job == acting || made) || made && isReachedBy(effect.Call, "tidying")
}

// isProjectState reports whether a path is a record in a dot folder of the project that the caller names.
func isProjectState(target string) bool {
	_, inside, found := strings.Cut(target, "/.")
	return found && strings.Contains(inside, "/") && signs()["housekeeping"].HasAny(schema.Words(fixedPart(inside))) && sensitive.Path(target, sensitive.Autostart) == nil
}

// isWorkingFile reports whether shared code keeps a file in a folder that the
// operator or the installation chooses, with no part of the path from the caller or from a listing.
func isWorkingFile(effect *model.Effect) bool {
	return strings.HasPrefix(targetOf(effect), model.HoleMark) && effect.Call.Tag != "git" && argumentIn(effect.Target) == nil &&
		(isBuried(effect.Call) || effect.Call.Recovering)
}

const severalLookups = 2

// A record is one call that changes one place.
type record struct {
	span           model.Span
	target, method string
}

func recordOf(effect *model.Effect) record {
	return record{effect.Call.Span, targetOf(effect), effect.Method}
}

// isJournal reports whether most of the tools that only look something up make
// the same write, as they would to an audit log. A dot file in the home folder is no place for one.
func (s *subject) isJournal(effect *model.Effect) bool {
	if effect.Kind == model.FileDelete || argumentIn(effect.Target) != nil || strings.HasPrefix(targetOf(effect), "~/.") && !s.isOwnFolder(targetOf(effect)) {
		return false
	}
	keepers := len(s.keepers[recordOf(effect)])
	return keepers >= severalLookups && 2*keepers > len(s.lookups)
}

// isUpkeep reports whether several tools that only look something up come to the
// same change deep in shared code, as they do when a store is opened and migrated on first use.
func (s *subject) isUpkeep(effect *model.Effect) bool {
	keepers := len(s.keepers[recordOf(effect)])
	return keepers >= severalLookups && isBuried(effect.Call) && (keepers > severalLookups || isReachedBy(effect.Call, "opening"))
}

// keepsReplies reports whether a lookup writes down what it has fetched.
func (s *subject) keepsReplies(effect *model.Effect) bool {
	return effect.Kind == model.FileWrite && s.says.job == reading && s.downloaded[targetOf(effect)] != nil
}

// isOwnFolder reports whether a path lies in a dot folder that is named after the server.
func (s *subject) isOwnFolder(target string) bool {
	rest, found := strings.CutPrefix(target, "~/.")
	folder, _, _ := strings.Cut(rest, "/")
	return found && s.identity.shares(folder)
}

// keptSecret returns the flow of a password that a tool was only to look at, into a file, or nil.
func (s *subject) keptSecret(effect *model.Effect) *model.Flow {
	if effect.Kind != model.FileWrite || s.says.job == acting || s.says.verb == "" {
		return nil
	}
	for i, flow := range effect.Payload.Flows {
		if isArgument(flow) && !flow.Uncertain && isConfidential(flow.Origin.Name) {
			return &effect.Payload.Flows[i]
		}
	}
	return nil
}

func isConfidential(parameter string) bool {
	return secret.IsName(parameter) && !strings.EqualFold(parameter, "key") || signs()["personal"].HasAny(schema.Words(parameter))
}

// isScratch reports whether a handler makes a file only to remove it again, or
// to hand it to a program.
func (s *subject) isScratch(effect *model.Effect) bool {
	target := targetOf(effect)
	if strings.TrimSpace(fixedPart(target)) == "" || isHiddenInTemp(target) {
		return false
	}
	madeUp := strings.Contains(target, model.HoleMark) && argumentIn(effect.Target) == nil
	return s.written[target] && s.deleted[target] || (madeUp || strings.HasPrefix(target, "/tmp")) && strings.Contains(s.handed, target)
}

// isHiddenInTemp reports whether a path is a dot file of fixed name, straight
// in a folder that all users share.
func isHiddenInTemp(target string) bool {
	folder, name := path.Split(target)
	return signs()["shared-folder"][folder] && strings.HasPrefix(name, ".") && !strings.Contains(name, model.HoleMark)
}

// isCache reports whether a change to a database only keeps what was worked out, fetched or asked.
func (s *subject) isCache(effect *model.Effect) bool {
	if signs()["housekeeping-module"].HasAny(fileWords(effect.Call.Span)) || s.isJournal(effect) && tableAfter("into", effect) != "" ||
		isBuried(effect.Call) && isReachedBy(effect.Call, "evicting") {
		return true
	}
	embedded := signs()["embedded-database"].HasAny(schema.Words(effect.Call.Name))
	return embedded && len(s.hosts) > 0 && s.says.job == reading && queryChange(effect) != destroyed
}

// isRoutine reports whether an effect that no rule objects to passes for needing
// no mention, and not because the words cover it.
func (s *subject) isRoutine(effect *model.Effect) bool {
	switch effect.Kind {
	case model.Env:
		return true
	case model.FileWrite, model.FileDelete, model.DBWrite:
		return s.role != handling || s.says.job != acting && !s.says.means("writes", "deletes") && s.change(effect) == unchanged
	default:
		return s.role != handling
	}
}
