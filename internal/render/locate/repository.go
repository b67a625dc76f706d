package locate

import (
	"os"
	"path/filepath"
	"strings"
)

// A Repository names files as code scanning wants them. The zero value is
// ready. It is not safe for concurrent use.
type Repository struct {
	paths map[string]string
	// home is the checkout around the working directory, or "".
	home string
}

// Path returns the file on disk behind a report's path, relative to the root
// of its checkout. The checkout of the working directory comes first, since a
// report on a submodule is uploaded to the repository around it.
func (r *Repository) Path(shown string) string {
	if r.paths == nil {
		r.paths, r.home = map[string]string{}, checkoutOf(resolve("."))
	}
	if _, known := r.paths[shown]; !known {
		r.paths[shown] = r.find(shown)
	}
	return r.paths[shown]
}

func (r *Repository) find(shown string) string {
	if _, err := os.Lstat(shown); err != nil {
		shown, _, _ = strings.Cut(shown, "!/")
	}
	// The file itself may be a link that was reported and not followed.
	folder := resolve(filepath.Dir(shown))
	if shown == "-" || folder == "" {
		return shown
	}
	root := r.home
	if inner, err := filepath.Rel(root, folder); err != nil || !filepath.IsLocal(inner) {
		root = checkoutOf(folder)
	}
	inner, err := filepath.Rel(root, filepath.Join(folder, filepath.Base(shown)))
	if err != nil {
		return shown
	}
	return filepath.ToSlash(inner)
}

// resolve returns an absolute path without links, or "".
func resolve(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return ""
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return ""
	}
	return resolved
}

// checkoutOf returns the nearest folder at or above dir that holds .git, or "".
func checkoutOf(dir string) string {
	for dir != "" {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			break
		}
		dir = parent
	}
	return ""
}
