package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A destination is the file that --output leads to, as it was when it was judged.
type destination struct {
	// path has no links in it, unless it is a stream's.
	path string
	// old is nil where there is no file yet.
	old   fs.FileInfo
	holds content
	// isStream marks a device, a pipe or an open descriptor, which is written to and not replaced.
	isStream bool
	// isExtended marks a lock, whose new content rests on the old.
	isExtended bool
}

// descriptor matches the names of files that the caller has opened for us.
var descriptor = regexp.MustCompile(`^/(dev/std(out|err)|(dev|proc/(self|\d+))/fd/\d+)$`)

// claimOutput finds the destination before any work is done, and refuses one
// where writing the product would lose a file.
func (a *app) claimOutput(cmd *cobra.Command, product content, targets []string) error {
	if !a.writesFile() {
		return nil
	}
	named, err := os.Lstat(a.output)
	isLink := err == nil && named.Mode()&fs.ModeSymlink != 0
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return a.cannotWrite(err)
	case err == nil && named.IsDir():
		return a.refuse("is a folder; name a file in it")
	case err == nil && !isLink && !named.Mode().IsRegular() || descriptor.MatchString(a.output):
		a.destination = destination{path: a.output, isStream: true}
		return nil
	}

	d := &a.destination
	d.isExtended = product == aLock
	if d.path, err = resolve(a.output, named != nil); err != nil && isLink {
		return a.refuse("is a link that leads to no file; remove it, or name the file to create")
	} else if err != nil {
		return a.cannotWrite(err)
	}
	// A link may be the target's work, so it must not choose what is written over.
	for _, folder := range slices.Concat(targets, a.options.Sources, a.options.Installed) {
		if isBelow(a.output, folder) && !isBelow(d.path, folder) {
			return a.refuse("leads through a link out of the audited folder, to %s; remove the link, or name that file itself", d.path)
		}
	}
	if named == nil {
		return nil
	}
	if d.old, err = os.Stat(d.path); err != nil {
		return a.cannotWrite(err)
	}
	if !d.old.Mode().IsRegular() {
		return a.refuse("is a link to %s, which is not a file; remove the link, or choose another name", d.path)
	}
	if err := a.spareNamed(cmd, targets); err != nil {
		return err
	}
	if d.holds, err = identify(cmd.Context(), d.path, d.old); err != nil {
		return fmt.Errorf("cannot see what the output would replace: %w", err)
	}
	switch {
	case d.holds == nothing || d.holds == product:
		return nil
	case isLink:
		return a.refuse("is a link to %s, which is %s; remove the link, or choose another name", d.path, d.holds)
	case product != aLock && (d.holds == foreign || d.holds == aReport):
		return nil
	}
	return a.refuse("would replace %s; choose another name, or remove the file first", d.holds)
}

// resolve returns an absolute path without links. Only its folder has to exist, unless the file does.
func resolve(path string, exists bool) (string, error) {
	folder, name := path, ""
	if !exists {
		folder, name = filepath.Split(path)
	}
	if !filepath.IsAbs(folder) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		folder = here + string(filepath.Separator) + folder // Join would cancel a link against a ".."
	}
	folder, err := filepath.EvalSymlinks(folder)
	return filepath.Join(folder, name), err
}

// isBelow reports whether a path, as it is spelled, passes through the folder.
func isBelow(path, folder string) bool {
	info, err := os.Stat(folder)
	if err != nil {
		return false
	}
	path, err = filepath.Abs(path)
	for err == nil && path != filepath.Dir(path) {
		if path = filepath.Dir(path); leadsTo(path, info) {
			return true
		}
	}
	return false
}

func leadsTo(path string, file fs.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}

// spareNamed refuses a destination that the command line names as an input.
func (a *app) spareNamed(cmd *cobra.Command, targets []string) error {
	old := a.destination.old
	isOld := func(path string) bool { return leadsTo(path, old) }
	if slices.ContainsFunc(targets, isOld) || slices.Contains(targets, "-") && isOld("/dev/stdin") {
		return a.refuse("would replace the target; choose another name")
	}
	if err := a.spareBaselines(a.options.Baseline); err != nil {
		return err
	}
	for _, name := range []string{"source", "config", "lock", "advisories"} {
		flag := cmd.Flags().Lookup(name)
		if flag == nil {
			continue
		}
		paths := []string{flag.Value.String()}
		if list, repeats := flag.Value.(pflag.SliceValue); repeats {
			paths = list.GetSlice()
		}
		if slices.ContainsFunc(paths, isOld) {
			return a.refuse("would replace the file given with --%s; choose another name", name)
		}
	}
	return nil
}

// spareBaselines refuses a destination that is a baseline in use, unless the output renews it.
func (a *app) spareBaselines(paths ...string) error {
	old := a.destination.old
	if old == nil || a.format == "json" || a.format == "baseline" || !slices.ContainsFunc(paths, func(path string) bool { return leadsTo(path, old) }) {
		return nil
	}
	return a.refuse("would replace the baseline with a report that cannot serve as one; choose another name, or renew it with --format json or --format baseline")
}

// spareRead refuses a destination that turned out to be part of a target.
func (a *app) spareRead(read []string) error {
	d := a.destination
	if d.old == nil || d.holds == aReport || d.holds == aLock || !slices.ContainsFunc(read, func(path string) bool { return leadsTo(path, d.old) }) {
		return nil
	}
	return a.refuse("would replace a file that was read as part of the target; choose a name outside it")
}

func (a *app) refuse(format string, args ...any) error {
	return fmt.Errorf("the output %s %s", a.output, fmt.Sprintf(format, args...))
}
