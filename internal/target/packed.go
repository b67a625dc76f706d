package target

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// unpack makes a target of each archive in a folder that has no server's source of its own, and
// returns those with a server. The folder's policies govern them. Their own settings are nobody's to trust.
func (o *opener) unpack(ctx context.Context, folder *Target) ([]*Target, error) {
	if folder.standsFor != nil || folder.isSource || slices.ContainsFunc(folder.Servers, func(server *model.Server) bool { return server.Program != nil }) {
		return nil, nil
	}
	// A hook comes upon all kinds of project, whose data may lie in archives too.
	places, err := folder.files.Packed(!o.IfPresent && len(folder.Servers) == 0)
	if err != nil {
		return nil, err
	}
	var found []*Target
	for _, place := range places {
		t := &Target{Path: load.Shown(place), Folder: folder}
		folder.Skipped = slices.DeleteFunc(folder.Skipped, func(skip model.Skip) bool { return skip.Path == t.Path })
		if slices.ContainsFunc(o.targets, func(other *Target) bool { return other.Path == t.Path }) {
			continue
		}
		for _, layer := range folder.Policies {
			if layer.Governs(folder.Inner(t.Path)) {
				layer.Dir = "."
				t.Policies = append(t.Policies, layer)
			}
		}
		if err := o.openPacked(ctx, t, place); err != nil {
			return nil, err
		}
		if len(t.Servers) > 0 {
			found = append(found, t)
		}
	}
	return found, nil
}

func (o *opener) openPacked(ctx context.Context, t *Target, place string) (err error) {
	o.Progress("reading " + t.Path)
	if t.files, err = load.Open(ctx, place, load.Options{}); errors.Is(err, load.ErrNothingToAudit) && !o.IfPresent {
		return fmt.Errorf("%s: it is named as a package, and is no archive", t.Path)
	} else if err != nil {
		return o.skipUnrelated(t.Path, err)
	}
	o.targets = append(o.targets, t)
	if err := t.files.Read(ctx, t.exclude); err != nil {
		return err
	}
	if err := o.understand(ctx, t); err != nil || len(t.Servers) > 0 {
		return err
	}
	return o.skipUnrelated(t.Path, t.files.Nothing())
}

// IsArchive reports whether the target is one.
func (t *Target) IsArchive() bool { return t.IsWhole() && t.files.Root == "" && t.files.IsArchive() }

// IsOnePackage reports whether the target is a package with one server, and nothing besides.
func (t *Target) IsOnePackage() bool {
	return t.IsWhole() && len(t.Servers) == 1 && t.root() != nil && t.root().Package != nil
}
