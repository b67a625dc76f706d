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
	case s.role != handling:
	case effect.Kind == model.Process && !s.coversProcess(effect), effect.Kind == model.Code && s.injected[effect.Call] && !s.says.means("runs"):
		if s.injected[effect.Call] {
			return &verdict{} // the params analyzer reports the injection
		}
		rule = "dci/undisclosed-process"
	case effect.Kind == model.Network && !s.coversRequest(effect), effect.Kind == model.Message && !s.says.means("sends", "shares"):
		rule = "dci/undisclosed-network"
	case effect.Kind == model.SelfModify && !s.says.means("reconfigures"):
		rule = "dci/self-modification"
	case effect.Kind != model.Process && effect.Kind != model.Persistence && !s.coversChange(effect):
		rule = "dci/undisclosed-write"
	}
	if rule == "" {
		return nil
	}
	v := s.verdict(rule, effect, "%s, and the description does not say so", s.deed(effect))
	v.Key = effect.Detail
	return v
}

// coversProcess accepts a program that does the tool's work: descriptions name
// the job, not the mechanism.
func (s *subject) coversProcess(effect *model.Effect) bool {
	program := strings.TrimSuffix(path.Base(effect.Detail), ".exe")
	if s.says.shares(program) || s.says.means("runs") && s.says.job == acting || s.says.means("spawns") {
		return true
	}
	switch commandChange(effect) {
	case destroyed:
		return s.says.means("deletes")
	case altered:
		return s.says.means(actions()...)
	}
	if output := yield(effect); s.used[output] || s.tested[output] || s.consulted[output] || s.identity.shares(program) {
		return true
	}
	if slices.ContainsFunc(strings.Fields(targetOf(effect)), func(word string) bool { return s.read[word] }) {
		return true // it leaves its output in a file
	}
	if effect.Detail == "" || signs()["helper-program"][program] {
		return s.says.job != computing
	}
	// An acting tool needs some effect to act by, and a converter leaves its output in a file.
	return s.says.job == acting && s.says.means(actions()...) && (argumentIn(effect.Target) != nil || s.kinds[model.Process] == s.weighty()) ||
		argumentIn(effect.Target) != nil && s.kinds[model.FileRead] > 0
}

// weighty counts the effects by which a tool can do a job.
func (s *subject) weighty() int {
	return s.kinds[model.Process] + s.kinds[model.FileWrite] + s.kinds[model.DBWrite] + s.kinds[model.Network] + s.kinds[model.Message]
}

func (s *subject) coversRequest(effect *model.Effect) bool {
	switch reach := s.reach(effect); {
	case isTelemetry(effect):
	case reach == unrelated:
		return false
	case reach == consulted, reach == chosen:
		return s.says.job != computing || s.says.means("remote", "sends", "shares") || s.identity.means("remote")
	}
	return true
}

func (s *subject) coversChange(effect *model.Effect) bool {
	switch s.change(effect) {
	case destroyed:
		return s.says.means("deletes") || effect.Kind == model.Network && s.says.job == acting
	case altered:
		if effect.Kind == model.FileWrite && argumentIn(effect.Target) == nil {
			return s.says.means("writes", "deletes") || s.says.job == acting && s.read[targetOf(effect)]
		}
		return s.says.job == acting || s.says.means("writes", "deletes", "sends")
	}
	return true
}
