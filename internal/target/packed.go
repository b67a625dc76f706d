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
	isMeant := !o.IfPresent && len(folder.Servers) == 0
	places, err := folder.files.Packed(isMeant)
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
		if t.files, err = load.Open(ctx, place, load.Options{}); err == nil {
			err = o.understandPacked(ctx, t)
		} else if !isMeant && load.MayBeData(place) && ctx.Err() == nil {
			o.passedOver, err = append(o.passedOver, model.Skip{Path: t.Path, Reason: "an archive that cannot be read"}), nil
		} else if errors.Is(err, load.ErrNothingToAudit) {
			err = fmt.Errorf("%s: it is named as a package, and is no archive", t.Path)
		}
		if err != nil {
			return nil, err
		}
		if len(t.Servers) > 0 {
			found = append(found, t)
		}
	}
	return found, nil
}

func (o *opener) understandPacked(ctx context.Context, t *Target) error {
	o.Progress("reading " + t.Path)
	o.targets = append(o.targets, t)
	if err := t.files.Read(ctx, t.exclude); err != nil {
		return err
	}
	if err := o.understand(ctx, t); err != nil || len(t.Servers) > 0 {
		return err
	}
	if o.isRegistered(t) {
		return fmt.Errorf("%s: the lock approves a server in this package, and the archive has no source", t.Path)
	}
	return o.skipUnrelated(t.Path, t.files.Nothing())
}

// isRegistered reports whether a target is an archive of an approved package. It must not escape its approval by hiding its server.
func (o *opener) isRegistered(t *Target) bool {
	if !t.IsArchive() || t.files.Manifest(".") == nil {
		return false
	}
	pkg := t.files.Manifest(".").Release
	return o.Approved.Registers(pkg) || t.Folder != nil && slices.ContainsFunc(t.Folder.Locks, func(own Lock) bool { return own.Registers(pkg) })
}

// IsArchive reports whether the target is one.
func (t *Target) IsArchive() bool { return t.IsWhole() && t.files.Root == "" && t.files.IsArchive() }

// IsOnePackage reports whether the target is a package with one server, and nothing besides.
func (t *Target) IsOnePackage() bool {
	return t.IsWhole() && len(t.Servers) == 1 && t.root() != nil && t.root().Package != nil
}
