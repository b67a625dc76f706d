package mcpaudit

import (
	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// heedFiles obeys a trusted target's own configuration and lock, and otherwise says that they are there.
func (a *audit) heedFiles(t *target) error {
	file, err := a.ownFile(t, config.DefaultName, a.options.Config)
	if file != nil {
		var own config.Config
		own, err = config.Parse(file)
		t.config, t.read = t.config.Merge(own), append(t.read, file)
	}
	if err != nil {
		return err
	}
	file, err = a.ownFile(t, lock.DefaultName, a.options.Lock)
	if file != nil && a.approved == nil {
		t.approved, err = lock.Parse(file)
		t.read = append(t.read, file)
	}
	return err
}

// ownFile returns the target's file of that name, if it is to be obeyed and is not the one that the reviewer gave.
func (a *audit) ownFile(t *target, name, given string) (*model.File, error) {
	file, err := t.Own(name)
	switch {
	case file == nil || given != "" && shownPath(given) == file.Path:
		return nil, nil
	case !a.options.TrustTarget:
		t.unheeded(model.Span{File: &model.File{Path: file.Path}}, "`"+name+"` was found and not obeyed")
		return nil, nil
	case err != nil:
		return nil, err
	}
	return file, nil
}

// heedComments does the same for the ignores in the files that were read.
func (a *audit) heedComments(t *target) {
	for _, file := range t.read {
		t.comments = append(t.comments, config.Comments(file)...)
	}
	if !a.options.TrustTarget {
		for _, comment := range t.comments {
			t.unheeded(comment.Span, "this ignore was found and not obeyed")
		}
		t.comments = nil
	}
	if len(t.findings) > 0 {
		a.note("Found and not obeyed without --trust-target: %s of the target's own, the first in %s.",
			count(len(t.findings), "setting"), t.findings[0].Span.File.Path)
	}
}

func (t *target) unheeded(span model.Span, message string) {
	t.findings = append(t.findings, model.Finding{Rule: "policy/untrusted-settings", Span: span, Message: message})
}
