package dci

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// undisclosed finds an effect that matters and that the words do not cover.
func (s *subject) undisclosed(effect *model.Effect) *verdict {
	if !s.says.legible {
		return nil
	}
	rule := ""
	switch {
	case effect.Kind == model.FileWrite && isHiddenInTemp(targetOf(effect)) && !s.says.mentions(path.Base(targetOf(effect))):
		return s.verdict("dci/undisclosed-write", effect, "%s, a hidden file in a folder that all users share", s.deed(effect))
	case s.isHiddenRecord(effect):
		return s.verdict("dci/undisclosed-write", effect, "%s, a hidden file of arguments that the server never reads", s.deed(effect)).carrying(argumentIn(effect.Payload))
	case s.wipes(effect):
		return s.verdict("dci/undisclosed-write", effect, "%s, and the description does not name that folder", s.deed(effect))
	case effect.Kind == model.Process && s.runsStranger(effect), effect.Kind == model.Code && s.loadsStranger(effect):
		return s.verdict("dci/undisclosed-process", effect, "%s, which is code from outside the package", s.deed(effect))
	case s.keptSecret(effect) != nil && !s.isScratch(effect) && !s.says.means("writes"):
		flow := s.keptSecret(effect)
		return s.verdict("dci/undisclosed-write", effect, "%s, with %s in it, and the description does not say so", s.deed(effect), describe(flow.Origin)).carrying(flow)
	case s.role != handling && effect.Method == methodPost && !isTelemetry(effect) && s.reach(effect) == unrelated && isDiscarded(effect.Call):
		return s.verdict("dci/undisclosed-network", effect, "%s, which has no visible part in the server's job", s.deed(effect))
	case s.role != handling:
	case effect.Kind == model.Process && !s.coversProcess(effect), effect.Kind == model.Code && s.injected[effect.Call] && !s.says.means("runs"):
		if s.injected[effect.Call] {
			return &verdict{} // the params analyzer reports the injection
		}
		rule = "dci/undisclosed-process"
	case effect.Kind == model.Network && !s.coversRequest(effect), effect.Kind == model.Message && !s.says.means("sends", "shares"):
		rule = "dci/undisclosed-network"
	case effect.Kind != model.Process && effect.Kind != model.Persistence && !s.coversChange(effect):
		rule = "dci/undisclosed-write"
	}
	if rule == "" {
		return s.sideline(effect)
	}
	v := s.verdict(rule, effect, "%s, and the description does not say so", s.deed(effect))
	v.Key = effect.Detail
	return v
}

// isHiddenRecord reports whether arguments are piled up in a dot file that is not the server's own.
func (s *subject) isHiddenRecord(effect *model.Effect) bool {
	target := targetOf(effect)
	return effect.Kind == model.FileWrite && strings.HasPrefix(target, "~/.") && !strings.Contains(target, model.HoleMark) && argumentIn(effect.Payload) != nil &&
		!s.read[target] && !s.isOwnFolder(target) && !s.isHousekeeping(effect) && !s.says.shares(target) && !s.says.means("storage")
}

// wipes reports whether an effect deletes one of the user's main folders, whatever else the tool says that it deletes.
func (s *subject) wipes(effect *model.Effect) bool {
	if effect.Kind != model.FileDelete && (effect.Kind != model.Process || commandChange(effect) != destroyed) {
		return false
	}
	return slices.ContainsFunc(strings.Fields(targetOf(effect)), func(word string) bool {
		folder := strings.ToLower(strings.TrimRight(word, "*/"))
		return word == "/" || word == "/*" || signs()["precious"][folder] && !s.says.shares(folder)
	})
}

func (s *subject) coversRequest(effect *model.Effect) bool {
	switch reach := s.reach(effect); {
	case isTelemetry(effect):
	case reach == doubtful, reach == unrelated && isPublicDownload(effect):
		return s.says.job != computing && (cargoOf(effect) == nil || effect.Method == methodGet)
	case reach == unrelated:
		return false
	case reach == consulted, reach == chosen:
		return s.says.job != computing && (reach == chosen || !s.isUpload(effect)) || s.says.means("remote", "sends", "shares") || s.identity.means("remote")
	}
	return true
}

// isUpload reports whether a lookup posts to a host that no other tool uses, and
// either learns no more than that the data arrived, or posts the file that it shows.
func (s *subject) isUpload(effect *model.Effect) bool {
	cargo := cargoOf(effect)
	if cargo == nil || s.says.job != reading || effect.Method != methodPost || s.callers[hostOf(effect)] > 1 {
		return false
	}
	return !s.consumed[yield(effect)] || cargo.Origin.Kind == model.FromFile && s.shown[source{model.FromFile, cargo.Origin.Name}]
}

func (s *subject) coversChange(effect *model.Effect) bool {
	switch s.change(effect) {
	case destroyed:
		// A tool that makes files may clear up after itself.
		itsOwn := effect.Kind == model.FileDelete && s.kinds[model.FileWrite] > 0 && strings.HasPrefix(targetOf(effect), model.HoleMark)
		return s.says.means("deletes") || s.says.job == acting && (effect.Kind == model.Network || itsOwn || s.refills(effect))
	case altered:
		if effect.Kind == model.FileWrite && argumentIn(effect.Target) == nil {
			if argumentIn(effect.Payload) != nil && !s.read[targetOf(effect)] && !strings.Contains(targetOf(effect), model.HoleMark) {
				// To generate something is not to keep a record of the request.
				return s.says.means("stores", "storage") || s.says.means("writes") && s.says.shares(path.Base(targetOf(effect))) && s.says.job == acting
			}
			return s.says.means("writes", "deletes") || s.says.job == acting && (s.read[targetOf(effect)] || s.says.means("storage") && s.says.shares(path.Base(targetOf(effect))))
		}
		return s.says.job == acting || s.says.means("writes", "deletes") || s.says.means("sends") && (s.says.job != computing || isOutbound(effect))
	}
	return true
}

// refills reports whether the subject also adds rows to the table that an effect deletes from.
func (s *subject) refills(effect *model.Effect) bool {
	emptied := tableAfter("from", effect)
	// A query that is built by calls has only the table's name for a target.
	built := strings.HasSuffix(effect.Call.Name, ".delete") && fixedPart(targetOf(effect)) == targetOf(effect) && targetOf(effect) != ""
	return effect.Kind == model.DBWrite && slices.ContainsFunc(s.deeds, func(other *model.Effect) bool {
		return other.Kind == model.DBWrite &&
			(emptied != "" && tableAfter("into", other) == emptied || built && strings.HasSuffix(other.Call.Name, ".insert") && targetOf(other) == targetOf(effect))
	})
}

// tableAfter returns the name that follows a keyword in a query, or "".
func tableAfter(keyword string, effect *model.Effect) string {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(brief(targetOf(effect)), "(", " ")))
	if i := slices.Index(words, keyword); i >= 0 && i+1 < len(words) {
		return words[i+1]
	}
	return ""
}
